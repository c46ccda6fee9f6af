//! Deaths and collisions.

use motes::{Event, EventKind};

use crate::arguments::Filled;
use crate::context::{MotesContext, change, on_either};
use crate::handles::MotesInstance;
use crate::result::MotesResult;

/// What an event is.
#[repr(C)]
pub(crate) enum MotesEventKind {
    /// A particle struck a collider.
    Collision,
    /// A particle died, of age or on contact.
    Death,
}

/// Something that an emitter's `report` asks for.
#[repr(C)]
pub(crate) struct MotesEvent {
    /// It may have been removed since.
    instance: MotesInstance,
    /// In the world, before any view scale.
    position: [f64; 3],
    kind: MotesEventKind,
    /// Its emitter's index in the effect.
    emitter: u32,
    /// As `MotesParticle.id`.
    particle: u32,
    /// The particle's, after any rebound.
    velocity: [f32; 3],
    /// Of the surface that it struck, or 0 if it struck none.
    normal: [f32; 3],
    /// Seconds on the instance's clock from the event to the frame that found it.
    age: f32,
}

impl From<Event> for MotesEvent {
    fn from(event: Event) -> Self {
        Self {
            instance: event.instance.into(),
            position: event.position.into(),
            kind: match event.kind {
                EventKind::Collision => MotesEventKind::Collision,
                EventKind::Death => MotesEventKind::Death,
            },
            emitter: event.emitter,
            particle: event.particle,
            velocity: event.velocity.into(),
            normal: event.normal.into(),
            age: event.age,
        }
    }
}

/// The events since they were last taken. Its `struct_size` must be set before it is filled in.
#[repr(C)]
pub(crate) struct MotesEvents {
    struct_size: usize,
    /// They belong to the context, and last until events are next taken.
    events: *const MotesEvent,
    event_count: usize,
    /// How many more there was no room for.
    dropped: u64,
}

/// Takes the events that effects have reported, and never waits. The GPU's come when their frame
/// has finished, and the CPU's as soon as it is simulated.
#[unsafe(no_mangle)]
extern "C" fn motes_take_events(
    motes: Option<&mut MotesContext>,
    events: Filled<MotesEvents>,
) -> MotesResult {
    change(motes, |motes| {
        events.put("events", |struct_size| {
            let taken = on_either!(motes, take_events());
            motes.events = taken.list.into_iter().map(MotesEvent::from).collect();
            let (events, event_count) = (motes.events.as_ptr(), motes.events.len());
            Ok(MotesEvents { struct_size, events, event_count, dropped: taken.dropped })
        })
    })
}
