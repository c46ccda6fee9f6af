//! The fields and colliders that touch every instance.

use bytemuck::CheckedBitPattern;
use motes::effect::{Collider, Field, FieldKind, GridField, GridSolid, Layers, NamedGrid, Solid};
use motes::glam::Vec3;

use crate::arguments::{Array, Desc, Out, Unchecked, unless_zero};
use crate::context::{MotesContext, change, on_either};
use crate::grids::MotesGrid;
use crate::handles::MotesBody;
use crate::result::{Fault, MotesResult, Result};

/// How a field pushes.
#[repr(C)]
#[derive(Clone, Copy, CheckedBitPattern)]
#[expect(dead_code, reason = "C makes them")]
pub(crate) enum MotesFieldKind {
    /// Towards its position.
    Point,
    /// Towards the nearest point of its line.
    Line,
    /// Round its line, anticlockwise as seen from the axis's tip.
    Vortex,
    /// In swirls that neither gather nor scatter particles.
    CurlNoise,
    /// Along the vectors of a grid, within its box.
    Grid,
}

/// A force field. Unlike a file's, its strength and falloff are 0 unless they are set.
#[repr(C)]
pub(crate) struct MotesField {
    struct_size: usize,
    kind: Unchecked<MotesFieldKind>,
    /// Its centre.
    position: [f32; 3],
    /// The direction of a line or a vortex, or of a noise's drift. Zeros are +Y.
    axis: [f32; 3],
    /// How long that line is. 0 is endless.
    length: f32,
    /// The acceleration at its centre. Negative pushes the other way.
    strength: f32,
    /// How far it reaches from its point, line or box. 0 is everywhere, evenly.
    range: f32,
    /// Within the range, strength is multiplied by `(1 - distance / range) ^ falloff`.
    falloff: f32,
    /// How wide a swirl is. 0 is 1.
    noise_size: f32,
    /// How fast the swirls drift.
    noise_speed: f32,
    /// A bit for each layer that it touches. 0 is all.
    layers: u32,
    /// Of vectors, which `strength` multiplies.
    grid: Array<MotesGrid>,
    /// The full extents of a box about `position`. Three zeros keep the grid's own bounds.
    size: [f32; 3],
    /// A grid's turn, in degrees about X, then Y, then Z.
    rotation: [f32; 3],
    /// Makes a grid's vectors velocities, which a particle's own approaches at this rate, a second.
    /// At 0 they are accelerations.
    steer: f32,
    /// Repeats a grid beyond its box.
    tile: Unchecked<bool>,
}

/// The shape of a collider.
#[repr(C)]
#[derive(Clone, Copy, CheckedBitPattern)]
#[expect(dead_code, reason = "C makes them")]
pub(crate) enum MotesSolid {
    /// All that is behind an endless plane.
    Plane,
    Sphere,
    Box,
    /// All within a radius of a line.
    Capsule,
    /// Any solid, as a grid of distances.
    Grid,
}

/// A solid that particles cannot enter. Unlike a file's, its bounce and friction are 0 unless they
/// are set.
#[repr(C)]
pub(crate) struct MotesCollider {
    struct_size: usize,
    shape: Unchecked<MotesSolid>,
    /// The solid's centre, a point of the plane, or a grid's origin.
    position: [f32; 3],
    /// A plane's normal, or the direction of a capsule's line. Zeros are +Y.
    axis: [f32; 3],
    /// Of a sphere or a capsule. 0 is 1.
    radius: f32,
    /// Of a capsule's line, which leaves out the round ends. 0 is 1.
    length: f32,
    /// A box's full extents. Three zeros are three ones.
    size: [f32; 3],
    /// A box's or a grid's turn, in degrees about X, then Y, then Z.
    rotation: [f32; 3],
    /// How far from its surface a particle's centre is stopped.
    margin: f32,
    /// The share of its speed into the surface that a particle leaves with.
    bounce: f32,
    /// The coefficient of sliding friction.
    friction: f32,
    /// The share of its sliding speed that a particle loses at each contact.
    dampen: f32,
    /// A bit for each layer that it touches. 0 is all.
    layers: u32,
    /// A plane stops only what comes from the front, and ignores particles behind it.
    thin: Unchecked<bool>,
    /// Ends a particle's life on contact.
    kill: Unchecked<bool>,
    /// Of distances.
    grid: Array<MotesGrid>,
    /// Multiplies a grid along its X, Y and Z. Three zeros are three ones.
    scale: [f32; 3],
}

impl Array<MotesGrid> {
    fn grid(&self) -> Result<&MotesGrid> {
        // SAFETY: the header asks for one.
        Ok(&unsafe { self.items(1, "grid") }?[0])
    }
}

fn axis_or_up(axis: [f32; 3]) -> Vec3 {
    unless_zero(axis).map_or(Vec3::Y, Vec3::from)
}

fn or_one(length: f32) -> f32 {
    unless_zero(length).unwrap_or(1.0)
}

fn layers_or_all(layers: u32) -> Layers {
    unless_zero(layers).map_or(Layers::ALL, Layers)
}

impl Desc<MotesField> {
    fn to_rust(&self) -> Result<Field> {
        let field = self.get("field")?;
        Ok(Field {
            kind: match field.kind.get("kind")? {
                MotesFieldKind::Point => FieldKind::Point,
                MotesFieldKind::Line => FieldKind::Line,
                MotesFieldKind::Vortex => FieldKind::Vortex,
                MotesFieldKind::Grid => {
                    let MotesGrid::Vectors(grid) = field.grid.grid()? else {
                        return Err(Fault::argument("a field's `grid` must hold vectors"));
                    };
                    FieldKind::Grid(GridField {
                        file: NamedGrid::new("grid", grid.clone()),
                        size: unless_zero(field.size).map(Vec3::from),
                        rotation: field.rotation.into(),
                        tile: field.tile.is_set(),
                        steer: unless_zero(field.steer),
                    })
                }
                MotesFieldKind::CurlNoise => FieldKind::CurlNoise {
                    size: or_one(field.noise_size),
                    speed: field.noise_speed,
                },
            },
            position: field.position.into(),
            axis: axis_or_up(field.axis),
            length: unless_zero(field.length),
            strength: field.strength,
            range: unless_zero(field.range),
            falloff: field.falloff,
            layers: layers_or_all(field.layers),
        })
    }
}

impl Desc<MotesCollider> {
    fn to_rust(&self) -> Result<Collider> {
        let collider = self.get("collider")?;
        let (axis, radius) = (axis_or_up(collider.axis), or_one(collider.radius));
        Ok(Collider {
            shape: match collider.shape.get("shape")? {
                MotesSolid::Plane => Solid::Plane { normal: axis, thin: collider.thin.is_set() },
                MotesSolid::Sphere => Solid::Sphere { radius },
                MotesSolid::Box => Solid::Box {
                    size: unless_zero(collider.size).map_or(Vec3::ONE, Vec3::from),
                    rotation: collider.rotation.into(),
                },
                MotesSolid::Grid => {
                    let MotesGrid::Distances(grid) = collider.grid.grid()? else {
                        return Err(Fault::argument("a collider's `grid` must hold distances"));
                    };
                    Solid::Grid(GridSolid {
                        file: NamedGrid::new("grid", grid.clone()),
                        scale: unless_zero(collider.scale).map_or(Vec3::ONE, Vec3::from),
                        rotation: collider.rotation.into(),
                    })
                }
                MotesSolid::Capsule => {
                    Solid::Capsule { radius, length: or_one(collider.length), axis }
                }
            },
            position: collider.position.into(),
            margin: collider.margin,
            bounce: collider.bounce,
            friction: collider.friction,
            dampen: collider.dampen,
            kill: collider.kill.is_set(),
            layers: layers_or_all(collider.layers),
        })
    }
}

/// Adds a force field to the scene, where every emitter with the `scene` affector feels it. Its
/// position and axis count within `transform`. `body` may be null.
#[unsafe(no_mangle)]
extern "C" fn motes_add_field(
    motes: Option<&mut MotesContext>,
    field: Desc<MotesField>,
    transform: Array<f64>,
    body: Out<MotesBody>,
) -> MotesResult {
    change(motes, |motes| {
        // SAFETY: it is a transform.
        let (field, transform) = (field.to_rust()?, unsafe { transform.transform() }?);
        body.put_if_wanted(on_either!(motes, scene()).add_field(&field, transform)?.into());
        Ok(())
    })
}

/// As `motes_add_field`, for a collider.
#[unsafe(no_mangle)]
extern "C" fn motes_add_collider(
    motes: Option<&mut MotesContext>,
    collider: Desc<MotesCollider>,
    transform: Array<f64>,
    body: Out<MotesBody>,
) -> MotesResult {
    change(motes, |motes| {
        // SAFETY: it is a transform.
        let (collider, transform) = (collider.to_rust()?, unsafe { transform.transform() }?);
        body.put_if_wanted(on_either!(motes, scene()).add_collider(&collider, transform)?.into());
        Ok(())
    })
}

/// Makes a body this field from now on, where it is.
#[unsafe(no_mangle)]
extern "C" fn motes_set_field(
    motes: Option<&mut MotesContext>,
    body: MotesBody,
    field: Desc<MotesField>,
) -> MotesResult {
    change(motes, |motes| Ok(on_either!(motes, scene()).set_field(body.key()?, &field.to_rust()?)?))
}

/// Makes a body this collider from now on, where it is.
#[unsafe(no_mangle)]
extern "C" fn motes_set_collider(
    motes: Option<&mut MotesContext>,
    body: MotesBody,
    collider: Desc<MotesCollider>,
) -> MotesResult {
    change(motes, |motes| {
        Ok(on_either!(motes, scene()).set_collider(body.key()?, &collider.to_rust()?)?)
    })
}

/// Moves a body over the course of the next frame. A collider pushes what is in its way.
#[unsafe(no_mangle)]
extern "C" fn motes_place_body(
    motes: Option<&mut MotesContext>,
    body: MotesBody,
    transform: Array<f64>,
) -> MotesResult {
    change(motes, |motes| {
        // SAFETY: it is a transform.
        Ok(on_either!(motes, scene()).place(body.key()?, unsafe { transform.transform() }?)?)
    })
}

/// Moves a body at once, sweeping nothing along.
#[unsafe(no_mangle)]
extern "C" fn motes_teleport_body(
    motes: Option<&mut MotesContext>,
    body: MotesBody,
    transform: Array<f64>,
) -> MotesResult {
    change(motes, |motes| {
        // SAFETY: it is a transform.
        Ok(on_either!(motes, scene()).teleport(body.key()?, unsafe { transform.transform() }?)?)
    })
}

/// Removes a field or collider.
#[unsafe(no_mangle)]
extern "C" fn motes_remove_body(motes: Option<&mut MotesContext>, body: MotesBody) -> MotesResult {
    change(motes, |motes| Ok(on_either!(motes, scene()).remove(body.key()?)?))
}
