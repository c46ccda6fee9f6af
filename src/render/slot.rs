//! What the first, second or n-th view of each frame keeps from one frame to the next.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::TargetId;
use super::bindings::ViewBuffers;
use super::chooser::{Chooser, Method, Trial};
use super::half::{Enlarging, HalfImages};
use super::quads::Prepared;
use crate::error::Result;
use crate::gpu::{Commands, Context, Frames, Lap, Timer};

/// A trial whose frame may still be running.
struct Timed {
    frame: u64,
    trial: Trial,
    lap: Lap,
    /// Threads may draw a view at once, and a timestamp may be written only once.
    drawn: AtomicBool,
}

pub(super) struct ViewSlot {
    pub(super) buffers: ViewBuffers,
    /// Made for the first view that is drawn at half size.
    pub(super) images: Option<HalfImages>,
    /// `None` until this frame's view has been prepared in full.
    pub(super) prepared: Option<Prepared>,
    /// There if this frame's main batch is in `images`.
    pub(super) enlarging: Option<Enlarging>,
    pub(super) referee: Referee,
}

/// Times each method that the chooser tries.
pub(super) struct Referee {
    /// That of the latest view. Measurements of another do not count.
    pub(super) target: TargetId,
    chooser: Chooser,
    timer: Option<Timer>,
    timed: VecDeque<Timed>,
}

impl ViewSlot {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        Ok(Self {
            buffers: ViewBuffers::new(context)?,
            images: None,
            prepared: None,
            enlarging: None,
            referee: Referee {
                target: TargetId::default(),
                chooser: Chooser::default(),
                timer: Timer::new(context)?,
                timed: VecDeque::new(),
            },
        })
    }
}

impl Referee {
    /// Picks among `methods` for this frame, and if there is a choice gives the lap that times it.
    /// A device without timestamps takes the first.
    pub(super) fn choose(
        &mut self,
        commands: Commands,
        frames: &Frames,
        target: TargetId,
        methods: &[Method],
        sprites: u64,
    ) -> (Method, Option<Lap>) {
        if std::mem::replace(&mut self.target, target) != target {
            self.chooser = Chooser::default();
            self.timed.clear();
        }
        let Some(timer) = &mut self.timer else { return (methods[0], None) };
        while let Some(timed) = self.timed.pop_front_if(|timed| frames.has_finished(timed.frame)) {
            match timed.drawn.into_inner().then(|| timer.read(timed.lap)).flatten() {
                Some(milliseconds) => self.chooser.learn(timed.trial, milliseconds),
                None => self.chooser.lose(timed.trial),
            }
        }
        let Some(frame) = frames.current().filter(|_| methods.len() > 1) else {
            return (methods[0], None);
        };
        let (trial, lap) = (self.chooser.choose(methods, sprites), timer.start_lap(commands));
        self.timed.push_back(Timed { frame, trial, lap, drawn: AtomicBool::new(false) });
        (trial.method, Some(lap))
    }

    /// The lap that times this frame's drawing, for the first to ask.
    pub(super) fn lap_to_draw(&self, frame: u64) -> Option<Lap> {
        let timed = self.timed.back().filter(|timed| timed.frame == frame)?;
        (!timed.drawn.swap(true, Ordering::Relaxed)).then_some(timed.lap)
    }
}
