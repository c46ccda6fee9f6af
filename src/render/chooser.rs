//! Picks the fastest way to draw a view, from what each has been measured to take on this device.

/// A way to draw the premultiplied batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Quads,
    /// The compute rasteriser, from sprites.
    Compute,
    /// The same, with the largest additive emitters splatted as they are evaluated.
    Direct,
}

/// Another method must promise this share of the time, so that noise changes nothing.
const WORTH_CHANGING: f32 = 0.9;
/// Scenes change, so a measurement looks twice as good after this many frames, and at most four
/// times. A close rival is thus tried again now and then, and a hopeless one never stalls a frame.
const HALVING_FRAMES: f32 = 600.0;
/// All is tried afresh once drawing has become this much cheaper.
const OTHER_SCENE: f32 = 4.0;

impl Method {
    /// Milliseconds on a card that suits it very well. A method is not tried until it might win.
    fn at_best(self, sprites: f32) -> f32 {
        let (fixed, nanoseconds) = match self {
            Self::Quads => (0.0, 0.25),
            Self::Compute => (0.15, 0.2),
            Self::Direct => (0.1, 0.05),
        };
        fixed + sprites * nanoseconds / 1e6
    }
}

/// One frame's use of a method.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trial {
    pub(super) method: Method,
    sprites: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    /// `None` while its first trial is in flight.
    milliseconds: Option<f32>,
    sprites: f32,
    /// Frames since it was last used.
    age: f32,
    /// What the chosen method took when this one was given up.
    beaten_by: f32,
}

#[derive(Debug, Default)]
pub(super) struct Chooser {
    records: [Option<Record>; 3],
    chosen: Option<Method>,
}

impl Chooser {
    /// `methods` is not empty.
    pub(super) fn choose(&mut self, methods: &[Method], sprites: u64) -> Trial {
        let sprites = sprites.max(1) as f32;
        let promise = |method: Method, hopeful| {
            let handicap = if self.chosen == Some(method) { WORTH_CHANGING } else { 1.0 };
            self.expected(method, sprites, hopeful) * handicap
        };
        let best = |hopeful| {
            methods
                .iter()
                .copied()
                .min_by(|&a, &b| promise(a, hopeful).total_cmp(&promise(b, hopeful)))
        };
        let method = best(true).unwrap_or(Method::Quads);
        self.chosen = best(false);

        self.records.iter_mut().flatten().for_each(|record| record.age += 1.0);
        self.records[method as usize].get_or_insert_default().age = 0.0;
        Trial { method, sprites }
    }

    fn expected(&self, method: Method, sprites: f32, hopeful: bool) -> f32 {
        let at_best = method.at_best(sprites);
        let Some(record) = self.records[method as usize] else {
            return if hopeful { at_best } else { 1e3 * at_best };
        };
        // Until its first trial comes back, it is kept only if nothing else has been measured.
        let Some(measured) = record.milliseconds else {
            let is_alone = self.records.iter().flatten().count() == 1;
            return if is_alone { 0.0 } else { f32::MAX };
        };
        // Quads cost in proportion to their number. Compute has fixed costs, so it may grow less.
        let growth = sprites / record.sprites;
        let growth = if method == Method::Quads { growth } else { growth.min(1.0) };
        let hope = if hopeful { 0.5f32.powf(record.age / HALVING_FRAMES).max(0.25) } else { 1.0 };
        (measured * growth * hope).max(at_best.min(measured))
    }

    /// For a trial that was never drawn, or whose time could not be read.
    pub(super) fn lose(&mut self, trial: Trial) {
        self.records[trial.method as usize].take_if(|record| record.milliseconds.is_none());
    }

    pub(super) fn learn(&mut self, trial: Trial, milliseconds: f32) {
        let record = self.records[trial.method as usize].get_or_insert_default();
        // Among neighbouring frames, one slow one is more likely a hiccup than news.
        let recent = record
            .milliseconds
            .filter(|_| record.beaten_by == 0.0)
            .map(|last| last * trial.sprites / record.sprites);
        let milliseconds = recent.map_or(milliseconds, |last| {
            milliseconds.min(last + 0.25 * (milliseconds - last).abs())
        });
        *record = Record {
            milliseconds: Some(milliseconds),
            sprites: trial.sprites,
            beaten_by: 0.0,
            ..*record
        };
        if self.chosen != Some(trial.method) {
            return;
        }
        for (_, slot) in
            self.records.iter_mut().enumerate().filter(|(index, _)| *index != trial.method as usize)
        {
            let Some(rival) = slot.as_mut().filter(|rival| rival.milliseconds.is_some()) else {
                continue;
            };
            if rival.beaten_by == 0.0 {
                rival.beaten_by = milliseconds;
            } else if milliseconds * OTHER_SCENE < rival.beaten_by {
                *slot = None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::Method::{Compute, Direct, Quads};
    use super::*;

    /// Plays frames whose results come back three frames late, and counts each method's uses.
    fn uses(chooser: &mut Chooser, frames: u32, sprites: u64, cost: [f32; 3]) -> [u32; 3] {
        let (mut in_flight, mut uses) = (VecDeque::new(), [0; 3]);
        for _ in 0..frames {
            let trial = chooser.choose(&[Quads, Compute, Direct], sprites);
            uses[trial.method as usize] += 1;
            in_flight.push_back(trial);
            if let Some(trial) = (in_flight.len() > 3).then(|| in_flight.pop_front()).flatten() {
                chooser.learn(trial, cost[trial.method as usize]);
            }
        }
        in_flight.into_iter().for_each(|trial| chooser.learn(trial, cost[trial.method as usize]));
        uses
    }

    #[test]
    fn a_strong_rasteriser_keeps_its_quads() {
        let cost = [0.4, 0.9, 0.6];
        let uses = uses(&mut Chooser::default(), 6000, 1_000_000, cost);
        let total: f32 = uses.iter().zip(cost).map(|(&uses, cost)| uses as f32 * cost).sum();
        assert!(total < 1.01 * 6000.0 * cost[0], "{uses:?}");
    }

    #[test]
    fn a_hopeless_method_is_tried_once_at_most() {
        assert_eq!(uses(&mut Chooser::default(), 6000, 1_000_000, [70.0, 2.0, 60.0])[0], 1);
        assert_eq!(uses(&mut Chooser::default(), 6000, 10_000_000, [70.0, 2.0, 1.0]), [0, 0, 6000]);
    }

    #[test]
    fn cheap_quads_never_try_compute() {
        assert_eq!(uses(&mut Chooser::default(), 6000, 50, [0.02, 0.2, 0.2]), [6000, 0, 0]);
    }

    #[test]
    fn the_choice_follows_the_scene_both_ways() {
        let chooser = &mut Chooser::default();
        uses(chooser, 100, 2000, [0.3, 0.6, 9.0]);
        assert!(uses(chooser, 100, 2000, [20.0, 3.0, 50.0])[1] > 85);
        assert!(uses(chooser, 100, 2000, [0.05, 0.3, 9.0])[0] > 85);
    }
}
