//! A scene's instances, and how they move.

use motes::glam::DVec3;
use motes::{InstanceId, Placement, Result};

/// Seconds a frame.
pub(super) const STEP: f64 = 1.0 / 60.0;

struct Member {
    id: InstanceId,
    home: DVec3,
}

pub(super) struct Cast {
    /// Empty if none moves.
    moving: Vec<Member>,
}

impl Cast {
    /// `spawn` takes a placement and a seed.
    pub(super) fn new(
        positions: &[DVec3],
        moving: bool,
        mut spawn: impl FnMut(Placement, u32) -> Result<InstanceId>,
    ) -> Result<Self> {
        let members = (positions.iter().zip(0..))
            .map(|(&home, seed)| Ok(Member { id: spawn(Placement::at(home), seed)?, home }))
            .collect::<Result<_>>()?;
        Ok(Self { moving: if moving { members } else { Vec::new() } })
    }

    /// Where those that move are on a frame: on a curve, so that no two frames' moves are alike.
    pub(super) fn moves(&self, frame: u64) -> impl Iterator<Item = (InstanceId, Placement)> {
        let (sine, cosine) = (frame as f64 * STEP).sin_cos();
        let offset = DVec3::new(sine, 1.0 - cosine, 0.0) * 0.2;
        self.moving.iter().map(move |member| (member.id, Placement::at(member.home + offset)))
    }
}
