//! Meshes that are ready to be picked.

use std::ffi::{c_char, c_void};
use std::ptr;

use bytemuck::CheckedBitPattern;
use motes::formats::load_mesh;
use motes::glam::Vec3;
use motes::mesh::{MAX_TRIANGLES, MAX_VERTICES, Mesh, MeshError, UvOrigin};
use motes::pick::Surface;

use crate::arguments::{Array, Desc, Filled, Out, Unchecked, required};
use crate::files::MotesLoadDesc;
use crate::pick::MotesPlane;
use crate::result::{MotesResult, Result, destroy, guard};

/// Triangles, and their bounding volume hierarchy. It belongs to no context, and any number of
/// objects may share one.
pub(crate) struct MotesMesh {
    pub(crate) surface: Surface,
}

impl From<Mesh> for MotesMesh {
    fn from(mesh: Mesh) -> Self {
        Self { surface: Surface::new(mesh) }
    }
}

/// The corner of a picture that has the UV 0, 0.
#[repr(C)]
#[derive(Clone, Copy, CheckedBitPattern)]
pub(crate) enum MotesUvOrigin {
    /// V runs down, as in Vulkan and glTF.
    TopLeft,
    /// V runs up, as in OBJ and Unity. Vulkan samples such a picture at 1 - V.
    BottomLeft,
}

impl Unchecked<MotesUvOrigin> {
    fn to_rust(&self) -> Result<UvOrigin> {
        Ok(match self.get("uv_origin")? {
            MotesUvOrigin::TopLeft => UvOrigin::TopLeft,
            MotesUvOrigin::BottomLeft => UvOrigin::BottomLeft,
        })
    }
}

/// A host's vertices, interleaved or not. Each stride is in bytes, and 0 is packed.
#[repr(C)]
pub(crate) struct MotesVertices {
    count: usize,
    /// Three floats each.
    positions: Array<c_void>,
    position_stride: usize,
    /// Three floats each. Where they are null or zero, a triangle's own is used.
    normals: Array<c_void>,
    normal_stride: usize,
    /// Two floats each, or null.
    uvs: Array<c_void>,
    uv_stride: usize,
}

impl MotesVertices {
    fn positions_and_normals(&self) -> Result<(Vec<Vec3>, Option<Vec<Vec3>>)> {
        at_most(MAX_VERTICES, self.count, "vertices")?;
        // SAFETY: the header asks for this many.
        let copy = |list: &Array<_>, stride, name| unsafe { list.spaced(self.count, stride, name) };
        let normals = || copy(&self.normals, self.normal_stride, "normals");
        let normals = (!self.normals.is_null()).then(normals).transpose()?;
        Ok((copy(&self.positions, self.position_stride, "positions")?, normals))
    }
}

/// Refuses before anything is copied.
fn at_most(limit: usize, count: usize, what: &'static str) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(MeshError::TooLarge { what, limit }.into()) }
}

/// A triangle's front is the side from which its corners run anticlockwise in right-handed axes, or
/// clockwise in left-handed ones.
#[repr(C)]
pub(crate) struct MotesMeshDesc {
    struct_size: usize,
    vertices: MotesVertices,
    /// Three `uint32_t` for each triangle.
    indices: Array<c_void>,
    triangle_count: usize,
    uv_origin: Unchecked<MotesUvOrigin>,
    /// They are `uint16_t` instead.
    short_indices: Unchecked<bool>,
}

impl MotesMeshDesc {
    fn to_rust(&self) -> Result<Mesh> {
        let Self { vertices, indices, triangle_count: count, .. } = self;
        at_most(MAX_TRIANGLES, *count, "triangles")?;
        let triangles = if self.short_indices.is_set() {
            // SAFETY: the header asks for this many.
            let short = unsafe { indices.spaced::<[u16; 3]>(*count, 0, "indices") }?;
            short.into_iter().map(|corners| corners.map(u32::from)).collect()
        } else {
            // SAFETY: as above.
            unsafe { indices.spaced(*count, 0, "indices") }?
        };
        let (positions, normals) = vertices.positions_and_normals()?;
        let (mut mesh, uv_origin) = (Mesh::new(positions, triangles)?, self.uv_origin.to_rust()?);
        if let Some(normals) = normals {
            mesh = mesh.with_normals(normals)?;
        }
        if !vertices.uvs.is_null() {
            // SAFETY: as above.
            let uvs = unsafe { vertices.uvs.spaced(vertices.count, vertices.uv_stride, "uvs") }?;
            mesh = mesh.with_uvs(uvs, uv_origin)?;
        }
        Ok(mesh)
    }
}

/// Copies a mesh, and builds its hierarchy on the calling thread.
#[unsafe(no_mangle)]
extern "C" fn motes_create_mesh(
    desc: Desc<MotesMeshDesc>,
    mesh: Out<*mut MotesMesh>,
) -> MotesResult {
    guard(|| mesh.put_boxed("mesh", || Ok(desc.get("desc")?.to_rust()?.into())))
}

/// Reads all the triangles of a `.obj`, `.gltf` or `.glb` file as one mesh. `desc` may be null.
#[unsafe(no_mangle)]
extern "C" fn motes_load_mesh(
    path: Array<c_char>,
    desc: Desc<MotesLoadDesc>,
    mesh: Out<*mut MotesMesh>,
) -> MotesResult {
    guard(|| {
        mesh.put_boxed("mesh", || {
            let desc = desc.optional("desc")?;
            let loaded = load_mesh(path.text("path")?, &MotesLoadDesc::options(desc)?);
            if let (Some(desc), Err(error)) = (desc, &loaded) {
                error.diagnostics.iter().for_each(|diagnostic| desc.report(diagnostic));
            }
            Ok(loaded?.into())
        })
    })
}

/// Makes the two triangles and four vertices that a plane's hits name, for drawing it.
#[unsafe(no_mangle)]
extern "C" fn motes_create_plane_mesh(
    plane: Option<&MotesPlane>,
    uv_origin: Unchecked<MotesUvOrigin>,
    mesh: Out<*mut MotesMesh>,
) -> MotesResult {
    guard(|| {
        mesh.put_boxed("mesh", || {
            Ok(required(plane, "plane")?.to_rust()?.mesh(uv_origin.to_rust()?)?.into())
        })
    })
}

/// Frees a mesh; null is ignored.
#[unsafe(no_mangle)]
extern "C" fn motes_free_mesh(mesh: Option<Box<MotesMesh>>) {
    destroy(mesh);
}

/// Moves every vertex, and refits the hierarchy, which is far cheaper than building it. The UVs stay
/// as they were, and without new normals it has none. After an error nothing has changed.
#[unsafe(no_mangle)]
extern "C" fn motes_deform_mesh(
    mesh: Option<&mut MotesMesh>,
    vertices: Option<&MotesVertices>,
) -> MotesResult {
    guard(|| {
        let (positions, normals) = required(vertices, "vertices")?.positions_and_normals()?;
        Ok(required(mesh, "mesh")?.surface.deform(&positions, normals.as_deref())?)
    })
}

/// Builds the hierarchy anew. Picks slow down without this if neighbours have moved far apart.
#[unsafe(no_mangle)]
extern "C" fn motes_rebuild_mesh(mesh: Option<&mut MotesMesh>) -> MotesResult {
    guard(|| required(mesh, "mesh").map(|mesh| mesh.surface.rebuild()))
}

/// A mesh's own lists, which are packed, and last until it is deformed or freed.
#[repr(C)]
pub(crate) struct MotesMeshData {
    struct_size: usize,
    vertex_count: usize,
    positions: *const f32,
    /// Null if it has none.
    normals: *const f32,
    /// Null if it has none.
    uvs: *const f32,
    triangle_count: usize,
    indices: *const u32,
    uv_origin: MotesUvOrigin,
    /// The least corner of the box around its vertices.
    least: [f32; 3],
    greatest: [f32; 3],
}

/// Fills in `data`, whose `struct_size` must be set.
#[unsafe(no_mangle)]
extern "C" fn motes_get_mesh_data(
    mesh: Option<&MotesMesh>,
    data: Filled<MotesMeshData>,
) -> MotesResult {
    guard(|| {
        data.put("data", |struct_size| {
            let mesh = required(mesh, "mesh")?.surface.mesh();
            let [least, greatest] = mesh.bounds().map(Into::into);
            Ok(MotesMeshData {
                struct_size,
                vertex_count: mesh.positions().len(),
                positions: mesh.positions().as_ptr().cast(),
                normals: mesh.normals().map_or(ptr::null(), |normals| normals.as_ptr().cast()),
                uvs: mesh.uvs().map_or(ptr::null(), |uvs| uvs.as_ptr().cast()),
                triangle_count: mesh.triangles().len(),
                indices: mesh.triangles().as_ptr().cast(),
                uv_origin: match mesh.uv_origin() {
                    UvOrigin::TopLeft => MotesUvOrigin::TopLeft,
                    UvOrigin::BottomLeft => MotesUvOrigin::BottomLeft,
                },
                least,
                greatest,
            })
        })
    })
}

/// Gives the number that a mesh's file has for a vertex, from 0. That differs only for the copies
/// that are made where an OBJ gives one position several UVs or normals.
#[unsafe(no_mangle)]
extern "C" fn motes_get_file_vertex(
    mesh: Option<&MotesMesh>,
    vertex: u32,
    number: Out<u32>,
) -> MotesResult {
    guard(|| {
        number.put("number", || Ok(required(mesh, "mesh")?.surface.mesh().file_vertex(vertex)))
    })
}
