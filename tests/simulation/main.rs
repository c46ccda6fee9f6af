//! The particles themselves, read back from the device and held against formulas.

mod affectors;
mod carried;
mod colliders;
mod emission;
mod fields;
mod moving;
mod quota;
mod scene;
mod shapes;
mod stage;
mod time;
