//! Finds the point of a surface that is under a pointer.
//!
//! A [`Screen`] gives a [`Ray`]. A [`Plane`] or a [`Surface`] is put in the world as an
//! [`Object`], which gives a [`Hit`].
//!
#![doc = include_str!("../../docs/picking.md")]

mod hit;
mod object;
mod plane;
mod ray;
mod screen;
mod surface;
mod transform;
mod tree;
mod triangle;

pub use hit::Hit;
pub use object::{Object, nearest};
pub use plane::{Orientation, Plane, PlaneAxes};
pub use ray::Ray;
pub use screen::Screen;
pub use surface::Surface;
