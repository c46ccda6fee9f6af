//! OBJ files, as exporters write them and as they go wrong.

use motes::glam::{Vec2, Vec3};
use motes::mesh::{Mesh, UvOrigin};

use crate::{assert_refused, assert_uv, hit_at, load};

const CORNERS: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

fn obj(text: &str) -> Result<Mesh, String> {
    load(&[("a.obj", text.as_bytes())])
}

#[test]
fn every_way_of_saving_a_square_gives_the_same_mesh() {
    let clean = format!("{CORNERS}f 1/1 2/2 3/3 4/4\n");
    let mesh = obj(&clean).unwrap();
    assert_eq!(
        (mesh.triangles(), mesh.uv_origin()),
        (&[[0, 1, 2], [0, 2, 3]][..], UvOrigin::BottomLeft)
    );
    assert_uv(hit_at(&mesh, 0.5, 1.5), [0.25, 0.75]);
    assert_eq!(mesh.uv_origin().to_top_left(Vec2::new(0.25, 0.75)), Vec2::splat(0.25));
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(' ', " \t").replace('\n', " # a remark\n\n  "),
        clean
            .replace("v 2 0 0", "v +2. 0e0 -0 0.5 0.5 0.5")
            .replace("vt 1 0", "vt 1")
            .replace("vt 1 1", "vt 1 1 0"),
        format!("# C:\\models\\\n{CORNERS}f -4/-4 -3/-3 \\\r\n -2/-2 -1/-1"),
        format!(
            "mtllib absent.mtl\no a\n{CORNERS}usemtl\ns off\nl 1 2\np 1\nf 1/1/ 2/2/ 3/3/\ng b\nf 1/1 3/3 4/4"
        ),
        format!("f 1/1 2/2 3/3 4/4\n{CORNERS}"),
    ] {
        assert_eq!(obj(&text).as_ref(), Ok(&mesh), "{text}");
    }
    let utf16 =
        Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(load(&[("A.OBJ", &utf16)]).as_ref(), Ok(&mesh));
    assert_eq!(load(&[("a.obj", &[b"o w\xfcrfel\n", clean.as_bytes()].concat())]), Ok(mesh));
}

#[test]
fn a_seam_copies_vertices_that_remember_their_numbers() {
    let mesh = obj(&format!("{CORNERS}vt 5 5\nf 1/1 2/2 3/3\nf 1/1 3/5 4/4")).unwrap();
    assert_uv(hit_at(&mesh, 1.9, 1.8), [0.95, 0.9]);
    let hit = hit_at(&mesh, 1.8, 1.9);
    assert_uv(hit, [4.5, 4.55]);
    assert_eq!((hit.unwrap().nearest_vertex, mesh.file_vertex(4), mesh.file_vertex(3)), (4, 2, 3));
}

#[test]
fn faces_with_no_uvs_or_normals_do_not_disturb_the_others() {
    let mesh =
        obj(&format!("{CORNERS}vn 0 3 0\nvn nan nan nan\nf 1//2 2//2 3//2\nf 1/1/1 3/3/1 4/4/1"))
            .unwrap();
    let [bare, full] = [(1.5, 0.5), (0.5, 1.5)].map(|(x, y)| hit_at(&mesh, x, y).unwrap());
    assert_eq!((bare.uv, bare.normal, full.normal), (None, Vec3::Z, Vec3::Y));
    assert_uv(Some(full), [0.25, 0.75]);
    assert_eq!(obj(&format!("{CORNERS}f 1 2 3")).unwrap().uvs(), None);
}

#[test]
fn a_normal_that_windows_printed_as_no_number_is_the_triangles_own() {
    for nan in ["-nan(ind)", "-1.#IND00", "1.#QNAN0", "1.#INF"] {
        let text =
            format!("{CORNERS}v 0 0 1.#a remark\nvn {nan} {nan} {nan} # 1\nf 1//1 2//1 3//1");
        assert_eq!(hit_at(&obj(&text).unwrap(), 1.5, 0.5).unwrap().normal, Vec3::Z);
    }
}

#[test]
fn a_concave_face_keeps_its_notch_and_its_front() {
    let corners = "v 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 0\n";
    for (face, front) in [("f 1 2 3 4 5 6", true), ("f 2 1 6 5 4 3", false)] {
        let mesh = obj(&format!("{corners}{face}")).unwrap();
        let found = [(2.5, 0.7), (0.5, 2.5), (0.5, 0.5), (1.5, 1.3)]
            .map(|(x, y)| hit_at(&mesh, x, y).map(|hit| hit.front));
        assert_eq!(found, [Some(front), Some(front), Some(front), None]);
    }
}

#[test]
fn a_fault_is_reported_with_its_line() {
    for (line, phrase) in [
        ("f 1 2 5", "there is no position 5; the file has 4"),
        ("f 0 1 2", "there is no position 0"),
        ("f 1 2 -9223372036854775808", "there is no position -9"),
        ("f 1/1 2/2 3/9", "there is no UV 9"),
        ("f 1//1 2//1 3//1", "there is no normal 1"),
        ("f 1 2 x", "`x` is not a corner"),
        ("f 1 2", "a face must have from 3"),
        (&format!("f {}", "1 2 3 ".repeat(4000)), "a face must have from 3 to 10000"),
        ("v 1 nan 0", "NaN cannot be a coordinate"),
        ("v 1 0 -1.#IND00", "NaN cannot be a coordinate"),
        ("vt 1.#QNAN0 0", "NaN cannot be a coordinate"),
        ("vt 1e99 0", "inf cannot be a coordinate"),
        ("v 1,5 0 0", "`1,5` is not a number"),
        ("v 1 2", "there are too few numbers"),
    ] {
        assert_refused(
            obj(&format!("{CORNERS}{line}\nf 1 2 3")),
            &format!("a.obj:9:1: error: {phrase}"),
        );
    }
    assert_refused(obj(""), "no triangles");
    assert_refused(obj(&format!("{CORNERS}l 1 2 3")), "no triangles");
}
