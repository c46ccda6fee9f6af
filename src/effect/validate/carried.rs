//! Checks which emitter carries which.

use super::check::Check;
use crate::effect::limits::{MAX_CARRIER_SECONDS, MAX_GENERATIONS};
use crate::effect::{Effect, Emitter};

/// Returns whether the emitter is not carried, or has one carrier and no endless line of them.
pub(super) fn lineage(check: &mut Check, emitter: &Emitter, effect: &Effect) -> bool {
    if effect.carried(emitter).next().is_some() && emitter.lifetime.max > MAX_CARRIER_SECONDS {
        check.at("lifetime").fail(
            "is too long for particles that carry an emitter",
            format!("use at most {MAX_CARRIER_SECONDS} seconds"),
        );
    }
    let Some(name) = &emitter.carried_by else {
        return true;
    };
    if emitter.quota.is_some() {
        check.at("quota").idle("in a carried emitter", "give it to the carrier");
    }
    if emitter.rate_over_distance > 0.0 {
        check.at("rate_over_distance").idle("in a carried emitter", "use `rate`");
    }

    let namesakes = effect.emitters.iter().filter(|other| other.name == *name).count();
    let line = std::iter::successors(effect.carrier(emitter), |above| effect.carrier(above));
    let ancestors: Vec<_> = line.take(MAX_GENERATIONS).collect();
    let (cause, remedy) = if namesakes == 0 || name.is_empty() {
        (format!("is `{name}`, which is no emitter's name"), "give the carrier that `name`".into())
    } else if namesakes > 1 {
        (format!("is `{name}`, the name of {namesakes} emitters"), "rename all but one".into())
    } else if ancestors.iter().any(|&above| std::ptr::eq(above, emitter)) {
        (
            "makes the emitter carry itself".into(),
            "begin the chain with one that is not carried".into(),
        )
    } else if ancestors.len() == MAX_GENERATIONS {
        ("makes too long a chain".into(), format!("chain at most {MAX_GENERATIONS} emitters"))
    } else {
        return true;
    };
    check.at("carried_by").fail(cause, remedy);
    false
}
