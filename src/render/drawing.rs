//! From a frame's particles to the host's targets: `prepare` and `draw` for each view.

use std::ops::Range;
use std::sync::Arc;

use slotmap::SlotMap;

use super::chooser::Method;
use super::half::HalfTarget;
use super::passes::{Passes, Share, Sight, Source};
use super::pipelines::{Role, Target};
use super::slot::ViewSlot;
use super::{PreparedView, TargetDesc, TargetId, View};
use crate::error::{Error, Result, require};
use crate::gpu::{Commands, Context, Frames};
use crate::program::Program;
use crate::world::Plan;

/// One of the host's targets.
struct HostTarget {
    whole: Target,
    half: Option<HalfTarget>,
}

impl HostTarget {
    fn both(&mut self) -> impl Iterator<Item = &mut Target> {
        [&mut self.whole].into_iter().chain(self.half.as_mut().map(|half| &mut half.target))
    }
}

pub(super) struct Drawing {
    targets: SlotMap<TargetId, HostTarget>,
    passes: Passes,
    slots: Vec<ViewSlot>,
    /// How many of `slots` the present frame has used.
    view_count: usize,
}

impl Drawing {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let passes = Passes::new(context)?;
        Ok(Self { targets: SlotMap::default(), passes, slots: Vec::new(), view_count: 0 })
    }

    pub(super) fn add_target<'a>(
        &mut self,
        frames: &mut Frames,
        desc: TargetDesc,
        programs: impl Iterator<Item = &'a Program> + Clone,
    ) -> Result<TargetId> {
        desc.check(frames.context())?;
        let half = desc.half_resolution.then(|| HalfTarget::new(frames, &desc)).transpose()?;
        let mut added = HostTarget { whole: Target::new(desc, Role::Host), half };
        for target in added.both() {
            self.passes.provide_for(frames.context(), &target.desc)?;
            target.cover(&self.passes.layouts(), frames, programs.clone())?;
        }
        Ok(self.targets.insert(added))
    }

    pub(super) fn remove_target(&mut self, frames: &mut Frames, target: TargetId) -> Result<()> {
        frames.retire(self.targets.remove(target).ok_or(Error::Stale("target"))?);
        Ok(())
    }

    pub(super) fn add_programs<'a>(
        &mut self,
        frames: &mut Frames,
        programs: impl Iterator<Item = &'a Program> + Clone,
    ) -> Result<()> {
        let layouts = self.passes.layouts();
        (self.targets.values_mut().flat_map(HostTarget::both))
            .try_for_each(|target| target.cover(&layouts, frames, programs.clone()))
    }

    pub(super) fn begin_frame(&mut self, commands: Commands, frames: &mut Frames) -> Result<()> {
        self.view_count = 0;
        self.passes.quads.upload(commands, frames)
    }

    pub(super) fn prepare(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        frame: u64,
        mut source: Source,
        view: &View,
    ) -> Result<PreparedView> {
        let target = self.targets.get(view.target).ok_or(Error::Stale("target"))?;
        let mut whole = Sight::new(&target.whole, view, &source, Share::All)?;
        let index = self.view_count;
        if index == self.slots.len() {
            self.slots.push(ViewSlot::new(frames.context())?);
        }
        let ViewSlot { buffers, images, prepared, enlarging, referee } = &mut self.slots[index];
        (*prepared, *enlarging) = (None, None);

        let sprites = source.plan.main_batch().map_or(0, |(_, batch)| batch.sprite_count);
        let screen = whole.record.screen;
        let halves =
            sprites > 0 && view.can_be_drawn_early() && screen.fits_half_size(frames.context());
        let mut halved = None;
        if let Some(half) = target.half.as_ref().filter(|_| halves) {
            let images = half.fit(frames, images, &screen)?;
            halved = Some((half.sight(images, view, &screen, &source)?, half, images));
            whole.share = Share::Others;
        }
        self.view_count += 1;

        let main = halved.as_ref().map_or(&whole, |(sight, ..)| sight);
        let methods = main.methods(frames.context(), &source);
        let (method, lap) = referee.choose(commands, frames, view.target, &methods, sprites);
        let passes = &mut self.passes;
        let record = || {
            let mut method = method;
            if let Some((sight, half, images)) = halved {
                *enlarging = Some(half.begin(commands, frames, passes, images, &whole)?);
                half.draw(commands, frames, (passes, &mut source), images, (sight, method))?;
                method = Method::Quads;
            }
            passes.record(commands, frames, &mut source, (whole, method), buffers)
        };
        *prepared = Some(match lap {
            Some(lap) => lap.time(commands, 0, record),
            None => record(),
        }?);
        Ok(PreparedView { frame, index, uses_compute: method != Method::Quads })
    }

    /// Draws one range, or all.
    pub(super) fn draw(
        &self,
        commands: Commands,
        plan: &Plan,
        view: &PreparedView,
        range: Option<usize>,
    ) -> Result<()> {
        let slot = &self.slots[view.index];
        let target = self.targets.get(slot.referee.target).ok_or(Error::Stale("target"))?;
        let prepared = slot.prepared.as_ref().ok_or(Error::Misuse("this view was not prepared"))?;
        let ranges: Range<_> =
            range.map_or(0..prepared.range_count, |range| range..range.saturating_add(1));
        require(
            ranges.end <= prepared.range_count,
            "a view has one range more than it has `splits`, numbered from 0",
        )?;
        let enlarge = || {
            if let Some((half, enlarging)) = target.half.as_ref().zip(slot.enlarging) {
                half.enlarge(commands, enlarging);
            }
        };
        let (quads, drawn) = (&self.passes.quads, (prepared, &slot.buffers));
        let record = || quads.record(commands, plan, &target.whole, drawn, ranges, enlarge);
        match slot.referee.lap_to_draw(view.frame) {
            Some(lap) => lap.time(commands, 1, record),
            None => record(),
        }
        Ok(())
    }
}
