//! One C object for both `Motes` and `CpuMotes`, so that their common calls are written once.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use motes::{CpuMotes, Error, Motes, PreparedView};
use rayon::{ThreadPool, ThreadPoolBuilder};
use slotmap::SlotMap;

use crate::arguments::{Desc, Out, required, unless_zero};
use crate::census::MotesParticle;
use crate::events::MotesEvent;
use crate::handles::ViewId;
use crate::reports::MotesViewTimes;
use crate::result::{Fault, MotesLog, MotesResult, Result, destroy, guard_as, guard_with};

const MOST_THREADS: u32 = 1024;

/// Effects and their instances, on a borrowed device or on the CPU alone.
pub(crate) struct MotesContext {
    pub(crate) player: Player,
    pub(crate) log: MotesLog,
    pub(crate) threads: Threads,
    /// Those of this frame.
    pub(crate) views: SlotMap<ViewId, PreparedView>,
    /// Those of the last census, which C is reading.
    pub(crate) particles: Vec<MotesParticle>,
    /// Those of the last report, likewise.
    pub(crate) view_times: Vec<MotesViewTimes>,
    /// Those that were last taken, likewise.
    pub(crate) events: Vec<MotesEvent>,
    has_panicked: AtomicBool,
}

pub(crate) enum Player {
    Device(Box<Motes>),
    Cpu(Box<CpuMotes>),
}

/// Makes a call that both kinds of [`Player`] have.
macro_rules! on_either {
    ($context:expr, $($call:tt)*) => {
        match &mut $context.player {
            $crate::context::Player::Device(motes) => motes.$($call)*,
            $crate::context::Player::Cpu(motes) => motes.$($call)*,
        }
    };
}
pub(crate) use on_either;

const NEEDS_DEVICE: &str = "this needs a context from `motes_create`, which has a device";

impl Player {
    pub(crate) fn device(&self) -> Result<&Motes> {
        match self {
            Self::Device(motes) => Ok(motes),
            Self::Cpu(_) => Err(Fault::misuse(NEEDS_DEVICE)),
        }
    }

    pub(crate) fn device_mut(&mut self) -> Result<&mut Motes> {
        match self {
            Self::Device(motes) => Ok(motes),
            Self::Cpu(_) => Err(Fault::misuse(NEEDS_DEVICE)),
        }
    }

    pub(crate) fn cpu(&mut self) -> Result<&mut CpuMotes> {
        match self {
            Self::Cpu(motes) => Ok(motes),
            Self::Device(_) => Err(Fault::misuse("this needs a context from `motes_create_cpu`")),
        }
    }
}

/// A pool of the context's own, or else rayon's global one.
pub(crate) struct Threads(Option<ThreadPool>);

impl Threads {
    fn new(count: u32) -> Result<Self> {
        if count > MOST_THREADS {
            return Err(Fault::argument(format!("`threads` must be at most {MOST_THREADS}")));
        }
        let builder = ThreadPoolBuilder::new().thread_name(|index| format!("motes {index}"));
        let pool = unless_zero(count).map(|count| builder.num_threads(count as usize).build());
        Ok(Self(pool.transpose().map_err(|error| Error::Thread(io::Error::other(error)))?))
    }

    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

impl MotesContext {
    pub(crate) fn new(player: Player, log: MotesLog, threads: u32) -> Result<Self> {
        Ok(Self {
            player,
            log,
            threads: Threads::new(threads)?,
            views: SlotMap::default(),
            particles: Vec::new(),
            view_times: Vec::new(),
            events: Vec::new(),
            has_panicked: AtomicBool::new(false),
        })
    }

    #[inline(always)]
    fn check(&self) -> Result<()> {
        if self.has_panicked.load(Ordering::Relaxed) {
            let text = "an earlier call met a bug, so this context can only be destroyed";
            return Err(Fault::new(MotesResult::MotesErrorInternal, text));
        }
        Ok(())
    }

    fn note(&self, result: MotesResult) {
        if result == MotesResult::MotesErrorInternal {
            self.has_panicked.store(true, Ordering::Relaxed);
        }
    }
}

/// Runs the body of a call on a context.
#[inline(always)]
pub(crate) fn change<F: FnOnce(&mut MotesContext) -> Result<()>>(
    mut motes: Option<&mut MotesContext>,
    body: F,
) -> MotesResult {
    let result = guard_as::<F>(motes.as_ref().map_or(MotesLog::NONE, |motes| motes.log), || {
        let motes = required(motes.as_deref_mut(), "motes")?;
        motes.check().and_then(|()| body(motes))
    });
    motes.inspect(|motes| motes.note(result));
    result
}

/// As [`change`], for a call that several threads may make at once.
pub(crate) fn consult<F: FnOnce(&MotesContext) -> Result<()>>(
    motes: Option<&MotesContext>,
    body: F,
) -> MotesResult {
    let result = guard_as::<F>(motes.map_or(MotesLog::NONE, |motes| motes.log), || {
        let motes = required(motes, "motes")?;
        motes.check().and_then(|()| body(motes))
    });
    motes.inspect(|motes| motes.note(result));
    result
}

/// A context that has no device.
#[repr(C)]
pub(crate) struct MotesCpuDesc {
    struct_size: usize,
    log: MotesLog,
    /// As `MotesDeviceDesc::threads`.
    threads: u32,
}

/// Makes a context with no Vulkan, for servers and gameplay queries. It gives the particles that a
/// device would, and draws nothing. `desc` may be null.
#[unsafe(no_mangle)]
extern "C" fn motes_create_cpu(
    desc: Desc<MotesCpuDesc>,
    motes: Out<*mut MotesContext>,
) -> MotesResult {
    let known = || desc.optional("desc");
    let log = known().ok().flatten().map_or(MotesLog::NONE, |desc| desc.log);
    guard_with(log, || {
        motes.put_boxed("motes", || {
            let threads = known()?.map_or(0, |desc| desc.threads);
            MotesContext::new(Player::Cpu(Box::default()), log, threads)
        })
    })
}

/// Destroys a context and all that it holds; null is ignored. It waits only for the pipelines that
/// loaders are building, so the device must have finished every frame, or been lost.
#[unsafe(no_mangle)]
extern "C" fn motes_destroy(motes: Option<Box<MotesContext>>) {
    destroy(motes);
}
