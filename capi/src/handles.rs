//! Names for what a context holds: a slot and its generation, in 64 bits.

use motes::{BodyId, CensusId, EffectId, InstanceId, TargetId};
use slotmap::{Key, KeyData};

use crate::result::{Fault, Result};

/// An effect that has been added to a context.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MotesEffect {
    id: u64,
}

/// A playing copy of an effect.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MotesInstance {
    id: u64,
}

/// A field or collider of the scene.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MotesBody {
    id: u64,
}

/// A kind of pass to draw in.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MotesTarget {
    id: u64,
}

/// A view that has been culled and sorted. It goes stale when the next frame is simulated.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MotesView {
    id: u64,
}

/// A census that has been asked for. It goes stale when it is taken.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MotesCensusRequest {
    id: u64,
}

slotmap::new_key_type! {
    pub(crate) struct ViewId;
}

macro_rules! handles {
    ($($handle:ident: $key:ident, $name:literal;)*) => {$(
        impl From<$key> for $handle {
            fn from(key: $key) -> Self {
                Self { id: key.data().as_ffi() }
            }
        }

        impl $handle {
            #[inline(always)]
            pub(crate) fn key(self) -> Result<$key> {
                key_data(self.id, $name).map($key::from)
            }
        }
    )*};
}

handles! {
    MotesEffect: EffectId, "effect";
    MotesInstance: InstanceId, "instance";
    MotesBody: BodyId, "body";
    MotesTarget: TargetId, "target";
    MotesView: ViewId, "view";
    MotesCensusRequest: CensusId, "request";
}

#[inline(always)]
fn key_data(id: u64, name: &str) -> Result<KeyData> {
    // slotmap rounds a generation that it never gives out to one that it does.
    let key = KeyData::from_ffi(id);
    if key.as_ffi() == id {
        Ok(key)
    } else if id == 0 {
        Err(Fault::null(name))
    } else {
        Err(Fault::stale(format_args!("`{name}` is not a handle that Motes gave out")))
    }
}
