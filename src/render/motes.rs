//! The library as a host sees it.

use std::sync::Arc;

use ash::vk;

use super::census::Censuses;
use super::drawing::Drawing;
use super::looks::Looks;
use super::passes::Source;
use super::simulators::{Chosen, Simulators};
use super::sprites::Sprites;
use super::{Camera, CensusId, PreparedView, SimulatorChoice, TargetDesc, TargetId, View};
use crate::effect::Effect;
use crate::error::{Error, Obstacle, Result, require};
use crate::gpu::{Access, Commands, Context, DeviceDesc, Frames, Stats};
use crate::playable::Playable;
use crate::world::{Census, EffectId, Simulator, Thinning, World, world_calls};

/// Effects, their instances, and the passes that simulate and draw them on a borrowed device.
///
/// A frame is [`advance`](Self::advance), [`simulate`](Self::simulate), and then for each view
/// [`prepare`](Self::prepare) and [`draw`](Self::draw). Motes only records: it never submits or
/// waits. It is `Send` and `Sync`, and has no global state.
pub struct Motes {
    world: World,
    context: Arc<Context>,
    frames: Frames,
    looks: Looks,
    sprites: Sprites,
    /// Whether effects have come or gone since their tables were uploaded.
    tables_stale: bool,
    simulators: Simulators,
    censuses: Censuses,
    drawing: Drawing,
    /// The latest frame, if it was simulated without an error.
    simulated: Option<u64>,
}

impl Motes {
    /// Starts on the host's device.
    ///
    /// # Safety
    ///
    /// All that `desc` says is true, and all that it names outlives the result. The result is
    /// dropped only when the device has finished every frame, or has been lost.
    pub unsafe fn new(desc: DeviceDesc) -> Result<Self> {
        // SAFETY: the caller's promise, and nothing else holds the context.
        let context = unsafe { Context::new(desc) }?;
        Ok(Self {
            world: World::default(),
            frames: Frames::new(context.clone()),
            looks: Looks::new(&context)?,
            sprites: Sprites::new(&context)?,
            tables_stale: false,
            simulators: Simulators::new(&context)?,
            censuses: Censuses::new(),
            drawing: Drawing::new(&context)?,
            simulated: None,
            context,
        })
    }

    /// Adds a kind of pass to draw in, and builds its pipelines for the loaded effects.
    ///
    /// # Safety
    ///
    /// `desc` describes a pass that is valid on the device. If it names a render pass, that lives
    /// until the target is removed.
    pub unsafe fn add_target(&mut self, desc: TargetDesc) -> Result<TargetId> {
        self.drawing.add_target(&mut self.frames, desc, self.world.programs())
    }

    /// Removes a target. Frames in flight may still be using it, and no particle is lost.
    pub fn remove_target(&mut self, target: TargetId) -> Result<()> {
        self.drawing.remove_target(&mut self.frames, target)
    }

    /// Loads an effect, and builds every pipeline that it will need on the present targets. The GPU
    /// simulates it if the device can, and otherwise the CPU does.
    pub fn add_effect(&mut self, effect: &Effect) -> Result<EffectId> {
        self.load(effect, None, SimulatorChoice::Auto)
    }

    /// As [`add_effect`](Self::add_effect), with a say in what simulates it.
    pub fn add_effect_on(&mut self, effect: &Effect, choice: SimulatorChoice) -> Result<EffectId> {
        self.load(effect, None, choice)
    }

    /// As [`add_effect_on`](Self::add_effect_on). The GPU gets the `_shader` variant if there is
    /// one, and the CPU always gets the plain effect.
    pub fn add_playable(
        &mut self,
        playable: &Playable,
        choice: SimulatorChoice,
    ) -> Result<EffectId> {
        self.load(&playable.plain, playable.shader.as_ref(), choice)
    }

    fn load(
        &mut self,
        plain: &Effect,
        shader: Option<&Effect>,
        choice: SimulatorChoice,
    ) -> Result<EffectId> {
        let chosen = self.simulators.choose(plain, shader, choice)?;
        self.drawing.add_programs(&mut self.frames, [&chosen.program].into_iter())?;
        Ok(self.admit(chosen))
    }

    /// As [`add_effect`](Self::add_effect) for each, and all or none are loaded. With a cold pipeline
    /// cache this is many times quicker, since it builds on the present rayon pool.
    pub fn add_effects(&mut self, effects: &[Effect]) -> Result<Vec<EffectId>> {
        let all = self.simulators.choose_all(effects)?;
        self.drawing.add_programs(&mut self.frames, all.iter().map(|chosen| &chosen.program))?;
        Ok(all.into_iter().map(|chosen| self.admit(chosen)).collect())
    }

    fn admit(&mut self, chosen: Chosen) -> EffectId {
        self.tables_stale = true;
        for emitter in &chosen.program.emitters {
            // Making mipmaps is slow, and belongs here rather than in the next frame.
            self.looks.atlas.add(&emitter.appearance.sheet);
        }
        self.simulators.add(chosen, &mut self.world)
    }

    /// What simulates an effect.
    pub fn simulator(&self, effect: EffectId) -> Result<Simulator> {
        self.world.simulator(effect)
    }

    /// Why [`SimulatorChoice::Auto`] gave an effect to the CPU, if it did.
    pub fn obstacle(&self, effect: EffectId) -> Result<Option<Obstacle>> {
        self.simulator(effect).map(|_| self.simulators.obstacles.get(effect).copied())
    }

    /// Removes an effect and its instances.
    pub fn remove_effect(&mut self, effect: EffectId) -> Result<()> {
        self.tables_stale = true;
        self.world.remove_effect(effect)
    }

    world_calls!();

    /// Names every camera that the next frames will be drawn from. An instance that none of them
    /// can see is left out of those frames, of a census too, and costs next to nothing; it is
    /// right when it is seen again. With no cameras, as at first, nothing is left out.
    pub fn observe(&mut self, cameras: &[Camera]) -> Result<()> {
        cameras.iter().try_for_each(|camera| camera.observer().map(drop))?;
        self.world.observe(cameras.iter().flat_map(Camera::observer));
        Ok(())
    }

    /// Says when instances keep only some of their births. At first none does.
    pub fn set_thinning(&mut self, thinning: Thinning) -> Result<()> {
        self.world.set_thinning(thinning)
    }

    /// Begins frame number `frame`, and records its uploads and its simulation. Numbers must rise.
    /// The CPU's effects are simulated within the call, on the present rayon pool if they are large.
    ///
    /// If memory runs out, the frame cannot be drawn and moving emitters lose their trails. The
    /// commands recorded so far must still be submitted, and later frames may succeed.
    ///
    /// # Safety
    ///
    /// `commands` is recording, outside a render pass, for a queue that can compute. It will be
    /// submitted once, after all earlier frames, and in the order that this frame's compute work
    /// was recorded. Work on another queue is ordered by semaphores.
    pub unsafe fn simulate(&mut self, commands: vk::CommandBuffer, frame: u64) -> Result<()> {
        self.frames.begin(frame)?;
        self.world.make_plan();
        // SAFETY: the caller's promise.
        let commands = unsafe { Commands::new(&self.context, commands) };
        let recorded = commands.labelled(c"motes simulate", || {
            // Write after read and write: frames share their buffers, and the last may be running.
            commands.barrier(
                Access::COPY | Access::COMPUTE | Access::DRAW,
                Access::COPY | Access::COMPUTE,
            );
            self.drawing.begin_frame(commands, &mut self.frames)?;
            if self.tables_stale {
                self.looks.upload(commands, &mut self.frames, &self.world)?;
                self.simulators.upload_catalogue(
                    commands,
                    &mut self.frames,
                    &self.world.plan().catalogue,
                )?;
                self.tables_stale = false;
            }
            self.sprites.make_room(commands, &mut self.frames, self.world.plan())?;
            self.simulators.record(commands, &mut self.frames, &self.world, &self.sprites)
        });
        self.simulated = recorded.is_ok().then_some(frame);
        recorded.inspect_err(|_| self.world.forget_storage())
    }

    /// Records the culling and sorting of this frame's particles for one view, and any drawing that
    /// is done in compute or at half size.
    ///
    /// # Safety
    ///
    /// As for [`simulate`](Self::simulate). The view's depth, if any, is of the kind that its
    /// target names, and lives until the frame has finished. Under
    /// [`Occlusion::SceneDepth`](crate::Occlusion::SceneDepth) shaders can read it already.
    pub unsafe fn prepare(
        &mut self,
        commands: vk::CommandBuffer,
        view: &View,
    ) -> Result<PreparedView> {
        let frame = self.open_frame()?;
        // SAFETY: the caller's promise.
        let commands = unsafe { Commands::new(&self.context, commands) };
        let source = Source {
            plan: self.world.plan(),
            looks: &self.looks,
            simulation: self.simulators.gpu.as_ref().ok(),
            sprites: &mut self.sprites,
        };
        commands.labelled(c"motes prepare", || {
            self.drawing.prepare(commands, &mut self.frames, frame, source, view)
        })
    }

    /// Records the drawing of a prepared view. It replaces the bound graphics pipeline, descriptor
    /// set 0, push constants and index buffer.
    ///
    /// # Safety
    ///
    /// `view` came from this `Motes`. `commands` is recording inside a pass that the view's target
    /// describes, with a viewport and scissor set, and is submitted after the view's `prepare` and
    /// before the next `simulate`.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, view: &PreparedView) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.draw_ranges(commands, view, None) }
    }

    /// Records the drawing of one of a view's ranges of depth. Range 0 is beyond the first of its
    /// [`splits`](View::splits), and the last is nearer than them all.
    ///
    /// # Safety
    ///
    /// As for [`draw`](Self::draw).
    pub unsafe fn draw_range(
        &self,
        commands: vk::CommandBuffer,
        view: &PreparedView,
        range: usize,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.draw_ranges(commands, view, Some(range)) }
    }

    unsafe fn draw_ranges(
        &self,
        commands: vk::CommandBuffer,
        view: &PreparedView,
        only: Option<usize>,
    ) -> Result<()> {
        require(view.frame == self.open_frame()?, "a view must be prepared again in each frame")?;
        // SAFETY: the caller's promise.
        let commands = unsafe { Commands::new(&self.context, commands) };
        commands
            .labelled(c"motes draw", || self.drawing.draw(commands, self.world.plan(), view, only))
    }

    /// Says that the device has finished `frame` and all before it, so what they held can be reused.
    ///
    /// # Safety
    ///
    /// It has, as a fence or a semaphore's value shows.
    pub unsafe fn finish_frame(&mut self, frame: u64) {
        self.frames.finish(frame);
    }

    /// Records a count of this frame's particles, and a copy of at most `most` of them. It builds
    /// pipelines the first time that it meets an effect.
    ///
    /// # Safety
    ///
    /// As for [`simulate`](Self::simulate).
    pub unsafe fn request_census(
        &mut self,
        commands: vk::CommandBuffer,
        most: usize,
    ) -> Result<CensusId> {
        self.open_frame()?;
        // SAFETY: the caller's promise.
        let commands = unsafe { Commands::new(&self.context, commands) };
        commands.labelled(c"motes census", || {
            self.censuses.record(
                commands,
                &mut self.frames,
                &mut self.simulators,
                self.world.plan(),
                most,
            )
        })
    }

    /// The census, once its frame has finished. Its memory is held until then.
    pub fn take_census(&mut self, census: CensusId) -> Result<Option<Census>> {
        self.censuses.take(&self.frames, census)
    }

    /// What Motes has taken from the device.
    pub fn stats(&self) -> Stats {
        *self.context.stats()
    }

    /// No other `Motes` has the same.
    #[cfg(feature = "standalone")]
    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.context
    }

    fn open_frame(&self) -> Result<u64> {
        let open = self.simulated.filter(|&frame| self.frames.current() == Some(frame));
        open.ok_or(Error::Misuse(
            "this needs a frame that `simulate` has begun, and that has not finished",
        ))
    }
}
