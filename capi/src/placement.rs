//! Transforms and placements.

use motes::Placement;
use motes::glam::{DAffine3, DMat4, DVec3, DVec4, Vec3};

use crate::arguments::{Array, Out, Unchecked, unless_zero};
use crate::result::{Fault, MotesResult, Result, guard};

/// Where an instance is. All zeros, like a null pointer to one, is the origin.
#[repr(C)]
pub(crate) struct MotesPlacement {
    /// From the effect's space to the world: any affine transform, mirrored and uneven ones too.
    /// In world space it places new particles; in local space it carries the living ones as well.
    transform: [f64; 16],
    /// The point in the world that `view_scale` acts about, if `has_root`.
    root: [f64; 3],
    /// Scales all that is drawn, living particles included, along the camera's right, up and depth
    /// axes. -1 mirrors. Three zeros mean three ones, so to shrink to nothing, end at 0, 0, 1.
    view_scale: [f32; 3],
    /// Without it, the root is the instance's own position.
    has_root: Unchecked<bool>,
}

impl MotesPlacement {
    /// A crowd calls this for each move, and out of line its result is copied several times.
    #[inline(always)]
    pub(crate) fn to_rust(placement: Option<&Self>) -> Result<Placement> {
        let Some(placement) = placement else { return Ok(Placement::default()) };
        Ok(Placement {
            transform: affine(&placement.transform)?,
            root: placement.has_root.is_set().then(|| placement.root.into()),
            view_scale: unless_zero(placement.view_scale).map_or(Vec3::ONE, Vec3::from),
        })
    }
}

impl From<Placement> for MotesPlacement {
    fn from(placement: Placement) -> Self {
        Self {
            transform: DMat4::from(placement.transform).to_cols_array(),
            root: placement.root_position().into(),
            view_scale: placement.view_scale.into(),
            has_root: placement.root.is_some().into(),
        }
    }
}

#[inline(always)]
pub(crate) fn affine(numbers: &[f64; 16]) -> Result<DAffine3> {
    let matrix = DMat4::from_cols_array(numbers);
    // Wide enough for a matrix that was inverted in floats.
    if matrix.row(3).abs_diff_eq(DVec4::W, 1e-4) {
        Ok(DAffine3::from_mat4(matrix))
    } else if matrix == DMat4::ZERO {
        Ok(DAffine3::IDENTITY)
    } else {
        Err(Fault::misuse(
            "a transform must be affine and column-major: numbers 3, 7 and 11 are 0, and 15 is 1",
        ))
    }
}

impl Array<f64> {
    /// # Safety
    ///
    /// The header asks for a transform here.
    pub(crate) unsafe fn transform(&self) -> Result<DAffine3> {
        if self.is_null() {
            return Ok(DAffine3::IDENTITY);
        }
        // SAFETY: the caller's promise.
        affine(&unsafe { self.numbers("transform") }?)
    }
}

/// The placement at a position, neither turned nor scaled.
#[unsafe(no_mangle)]
extern "C" fn motes_placement_at(x: f64, y: f64, z: f64) -> MotesPlacement {
    Placement::at(DVec3::new(x, y, z)).into()
}

/// The placement of a child at `transform` in its parent's space. The two scale and mirror as one.
#[unsafe(no_mangle)]
extern "C" fn motes_placement_child(
    parent: Array<MotesPlacement>,
    transform: Array<f64>,
    child: Out<MotesPlacement>,
) -> MotesResult {
    guard(|| {
        // SAFETY: there is one parent, and a transform. Neither is borrowed while `child`, which may
        // be the same memory, is written.
        child.put("child", || unsafe {
            let parent = MotesPlacement::to_rust(parent.items(1, "parent")?.first())?;
            Ok(parent.child(transform.transform()?).into())
        })
    })
}
