//! The particles themselves, read back from the device and held against formulas.

mod affectors;
mod emission;
mod moving;
mod quota;
mod shapes;
mod stage;
mod time;
