//! Stands in for the quotas of a system that emits emitters.
//!
//! No quota counts carried particles. So where OGRE's would bind, each emitter gets a part of it in
//! proportion to how many it would keep alive: as a quota of its own, or else as a lower rate.

use crate::effect::limits::MIN_RATE;
use crate::effect::{Emitter, Range};

/// `quota` is for the particles that end the chains, and `pool` for the copies of each emitter.
pub(super) fn share_out(chains: &mut [Vec<Emitter>], quota: u32, pool: u32) {
    // Carriers come first, since thinning them thins all that they carry.
    for link in 1..chains.iter().map(Vec::len).max().unwrap_or(0) {
        let mut carriers: Vec<_> = chains.iter_mut().filter(|chain| chain.len() > link).collect();
        carriers.sort_by(|a, b| a[link].name.cmp(&b[link].name));
        for rivals in carriers.chunk_by_mut(|a, b| a[link].name == b[link].name) {
            divide(pool, rivals.iter_mut().map(|chain| &mut chain[..link]).collect());
        }
    }
    divide(quota, chains.iter_mut().map(Vec::as_mut_slice).collect());
}

/// Fits the last emitters of some chains into `room` between them.
fn divide(room: u32, chains: Vec<&mut [Emitter]>) {
    let demand: f32 = chains.iter().map(|chain| kept_alive(chain)).sum();
    for chain in chains {
        let part = kept_alive(chain) / demand;
        match chain {
            [head] => head.quota = Some(((room as f32 * part).round() as u32).max(1)),
            [.., carried] if demand > room as f32 => thin(carried, room as f32 / demand),
            _ => {}
        }
    }
}

fn thin(emitter: &mut Emitter, share: f32) {
    if let Some(rate) = emitter.rate.as_mut().filter(|rate| **rate > 0.0) {
        *rate = (*rate * share).max(MIN_RATE);
    }
    for burst in &mut emitter.bursts {
        burst.count = (burst.count as f32 * share).ceil() as u32;
    }
}

/// How many particles of a chain's last emitter are alive on average, once it is in full flow.
fn kept_alive(chain: &[Emitter]) -> f32 {
    let head = &chain[0];
    let quota = head.quota.map_or(f32::INFINITY, |quota| quota as f32);
    let mut alive = births(head, mean(head.lifetime)).min(quota);
    // A head that stops for good has just the one generation.
    let renews = head.looping || head.duration.is_none();
    for pair in chain.windows(2) {
        let (ride, life) = (mean(pair[0].lifetime), mean(pair[1].lifetime));
        alive *= births(&pair[1], ride) * if renews { life / ride } else { (life / ride).min(1.0) };
    }
    alive
}

/// How many an emitter typically gives in its first `seconds`.
fn births(emitter: &Emitter, seconds: f32) -> f32 {
    let seconds = seconds - emitter.delay.min.midpoint(emitter.delay.max.min(seconds));
    if seconds <= 0.0 {
        return 0.0;
    }
    let on = emitter.duration.map_or(seconds, mean);
    let period = if emitter.looping { on + mean(emitter.loop_delay) } else { f32::INFINITY };
    let loops = (seconds / period).floor();
    let in_bursts: f32 = emitter.bursts.iter().map(|burst| burst.count as f32).sum();
    emitter.births_per_second() * (loops * on + on.min(seconds % period))
        + in_bursts * (loops + 1.0)
}

fn mean(range: Range) -> f32 {
    range.min.midpoint(range.max)
}
