//! From a frame's particles to the host's targets: `prepare` and `draw` for each view.

use std::ops::Range;
use std::sync::Arc;

use slotmap::SlotMap;

use super::bindings::{ViewBuffers, ViewResources};
use super::chooser::Method;
use super::looks::Looks;
use super::pipelines::{Layouts, Target};
use super::quads::{Prepared, Quads};
use super::raster::{Canvas, Rasteriser};
use super::simulation::Simulation;
use super::slot::ViewSlot;
use super::sort::Sorter;
use super::sprites::Sprites;
use super::view::ViewRecord;
use super::{PreparedView, Raster, TargetDesc, TargetId, View};
use crate::error::{Error, Result, require};
use crate::gpu::{Access, Buffer, Commands, Context, Frames};
use crate::layout::{Draw, SortPass, Sprite};
use crate::program::{BlendState, Program};
use crate::world::Plan;

/// What simulation has left.
pub(super) struct Source<'a> {
    pub(super) plan: &'a Plan,
    pub(super) looks: &'a Looks,
    pub(super) simulation: &'a Simulation,
    pub(super) sprites: &'a mut Sprites,
}

pub(super) struct Drawing {
    targets: SlotMap<TargetId, Target>,
    quads: Quads,
    sorter: Sorter,
    rasteriser: Option<Rasteriser>,
    slots: Vec<ViewSlot>,
    /// How many of `slots` the present frame has used.
    view_count: usize,
}

impl Drawing {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        Ok(Self {
            targets: SlotMap::default(),
            quads: Quads::new(context)?,
            sorter: Sorter::new(context)?,
            rasteriser: None,
            slots: Vec::new(),
            view_count: 0,
        })
    }

    pub(super) fn add_target<'a>(
        &mut self,
        frames: &mut Frames,
        desc: TargetDesc,
        programs: impl Iterator<Item = &'a Program> + Clone,
    ) -> Result<TargetId> {
        desc.check(frames.context())?;
        if desc.allows_compute() && self.rasteriser.is_none() {
            self.rasteriser = Rasteriser::new(frames.context())?;
        }
        let mut target = Target::new(desc);
        target.cover(&layouts(&self.quads, &self.rasteriser), frames, programs)?;
        Ok(self.targets.insert(target))
    }

    pub(super) fn remove_target(&mut self, frames: &mut Frames, target: TargetId) -> Result<()> {
        frames.retire(self.targets.remove(target).ok_or(Error::Stale("target"))?);
        Ok(())
    }

    pub(super) fn add_program(&mut self, frames: &mut Frames, program: &Program) -> Result<()> {
        let layouts = layouts(&self.quads, &self.rasteriser);
        self.targets
            .values_mut()
            .try_for_each(|target| target.cover(&layouts, frames, [program].into_iter()))
    }

    pub(super) fn begin_frame(&mut self, commands: Commands, frames: &mut Frames) -> Result<()> {
        self.view_count = 0;
        self.quads.upload(commands, frames)
    }

    pub(super) fn prepare(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        frame: u64,
        source: Source,
        view: &View,
    ) -> Result<PreparedView> {
        let target = self.targets.get(view.target).ok_or(Error::Stale("target"))?;
        let record = view.record(&target.desc, source.looks.atlas.texel_size())?;
        let (methods, sprites) = (
            methods(frames.context(), target, view, &record, &source),
            source.plan.main_batch().map_or(0, |(_, batch)| batch.sprite_count),
        );
        let index = self.view_count;
        if index == self.slots.len() {
            self.slots.push(ViewSlot::new(frames.context())?);
        }
        self.view_count += 1;

        let (method, lap) =
            self.slots[index].choose(commands, frames, view.target, &methods, sprites);
        let passes = || self.record_passes(commands, frames, source, (view, record), method);
        match lap {
            Some(lap) => lap.time(commands, 0, passes),
            None => passes(),
        }?;
        Ok(PreparedView { frame, index, uses_compute: method != Method::Quads })
    }

    fn record_passes(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        source: Source,
        (view, mut record): (&View, ViewRecord),
        method: Method,
    ) -> Result<()> {
        let Source { plan, looks, simulation, sprites } = source;
        // Write after read and write: an earlier view used the scratch, and perhaps the sprites.
        commands.barrier(Access::COMPUTE, Access::COPY | Access::COMPUTE);
        let sprite_count = match method {
            Method::Direct => sprites.make_spill(commands, frames, plan, &mut record.screen)?,
            _ => sprites.complete(commands, frames, simulation, plan, method == Method::Quads)?,
        };
        let in_compute = plan.main_batch().filter(|_| method != Method::Quads);
        let canvas = in_compute.map(|(index, batch)| {
            let pass = SortPass::first(
                index,
                batch,
                (sprite_count - batch.first_sprite) as u32,
                batch.ordered,
            );
            Canvas { plan, batch, pass, screen: &record.screen }
        });
        let as_quads = plan
            .busy_batches()
            .filter(|(_, batch)| canvas.is_none() || batch.state != BlendState::MAIN);
        let as_quads = as_quads.map(|(index, batch)| {
            SortPass::first(
                index,
                batch,
                batch.sprite_count as u32,
                batch.ordered || !view.splits.is_empty(),
            )
        });

        let (slot, range_count) = (&mut self.slots[self.view_count - 1], view.splits.len() + 1);
        let compute =
            canvas.zip(self.rasteriser.as_ref().zip(self.targets[view.target].raster.as_ref()));
        let mut scratch_words =
            as_quads.clone().map(|pass| pass.scratch_words()).max().unwrap_or(0);
        if let Some((canvas, (rasteriser, _))) = &compute {
            scratch_words = scratch_words
                .max(canvas.pass.scratch_words())
                .max(rasteriser.scratch_words(canvas));
            Rasteriser::clear(commands, frames, &mut slot.buffers, canvas)?;
        }
        self.sorter.scratch.reserve::<u32>(frames, scratch_words)?;
        slot.buffers.order.reserve::<u32>(frames, sprite_count)?;
        slot.buffers.draws.reserve::<Draw>(frames, (plan.batches.len() * range_count) as u64)?;
        commands.update(&slot.buffers.record, &[record]);

        let resources = resources(&self.quads, looks, sprites, &slot.buffers, view);
        let sorting = self.sorter.begin(commands, frames, &resources, &slot.buffers)?;
        // Read and write after write: the passes use the view's record, and what was cleared.
        commands.barrier(Access::COPY, Access::COMPUTE | Access::DRAW);
        as_quads.for_each(|pass| sorting.prepare_quads(pass));
        if let Some((canvas, (rasteriser, pipelines))) = &compute {
            let set = rasteriser.make_set(frames, simulation, &resources, &self.sorter)?;
            rasteriser.splat(commands, set, pipelines, &sorting, canvas);
            rasteriser.composite(commands, set, pipelines, &slot.buffers, canvas);
        }
        // Read after write: drawing reads the order, the pixels and its own arguments.
        commands.barrier(Access::COMPUTE, Access::DRAW);
        slot.prepared = Some(Prepared {
            set: self.quads.make_set(frames, &resources)?,
            range_count,
            merges: compute.is_some(),
        });
        Ok(())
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
        let target = self.targets.get(slot.target).ok_or(Error::Stale("target"))?;
        let prepared = slot.prepared.as_ref().ok_or(Error::Misuse("this view was not prepared"))?;
        let ranges: Range<_> =
            range.map_or(0..prepared.range_count, |range| range..range.saturating_add(1));
        require(
            ranges.end <= prepared.range_count,
            "a view has one range more than it has `splits`, numbered from 0",
        )?;
        let record =
            || self.quads.record(commands, plan, target, (prepared, &slot.buffers), ranges);
        match slot.lap_to_draw(view.frame) {
            Some(lap) => lap.time(commands, 1, record),
            None => record(),
        }
        Ok(())
    }
}

fn layouts<'a>(quads: &'a Quads, rasteriser: &'a Option<Rasteriser>) -> Layouts<'a> {
    Layouts {
        quads: &quads.layout,
        raster: rasteriser.as_ref().map(|rasteriser| &rasteriser.layout),
    }
}

/// The ways in which this view can be drawn, the safest first.
fn methods(
    context: &Context,
    target: &Target,
    view: &View,
    record: &ViewRecord,
    source: &Source,
) -> Vec<Method> {
    let plan = source.plan;
    let (Some(raster), Some((_, batch))) = (&target.raster, plan.main_batch()) else {
        return vec![Method::Quads];
    };
    if !view.suits_compute() || !record.screen.fits_compute(context) {
        return vec![Method::Quads];
    }
    let mut direct = plan.direct_variants();
    let is_direct = plan.direct_sprites > 0
        && !batch.ordered
        && !source.sprites.is_pinned()
        && direct.all(|variant| raster.direct.contains_key(&variant.key.switches));
    let has_sprites = !is_direct || context.can_bind::<Sprite>(plan.sprite_count);
    let offers = [
        (Method::Quads, has_sprites && target.desc.raster == Raster::Auto),
        (Method::Compute, has_sprites),
        (Method::Direct, is_direct),
    ];
    offers.into_iter().filter_map(|(method, offered)| offered.then_some(method)).collect()
}

fn resources(
    quads: &Quads,
    looks: &Looks,
    sprites: &Sprites,
    buffers: &ViewBuffers,
    view: &View,
) -> ViewResources {
    let [decoded, raw] = looks.atlas.resources();
    // With no depth no shader reads the binding, but lavapipe crashes on one left unwritten.
    let depth = view.depth.map_or(raw, |depth| quads.depth_resource(depth));
    ViewResources {
        sprites: [
            &buffers.record,
            &looks.buffer,
            &sprites.groups,
            &sprites.sprites,
            &sprites.details,
            &buffers.order,
        ]
        .map(Buffer::resource),
        painting: [decoded, raw, depth, buffers.pixels.resource(), buffers.tiles.resource()],
    }
}
