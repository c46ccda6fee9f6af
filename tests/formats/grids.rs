//! Grids in files, and the fields and colliders that name them.

use motes::Effect;
use motes::formats;
use motes::glam::{UVec3, Vec3};
use motes::grid::{DistanceGrid, GridError, VectorGrid};

use crate::{Folder, assert_says, windows_copies};

const WIND: &str = "2,1,2,\n-1,-2,-3,\n1,2,3,\n1,0,0,\n0,2.5,0,\n0,0,-3e-1,\n4,5,6,\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn effect(tables: &str) -> String {
    format!("version = 1\n[[emitter]]\n{}", tables.replace("; ", "\n"))
}

#[test]
fn an_fga_file_reads_alike_however_it_is_laid_out() {
    let samples = [Vec3::X, Vec3::Y * 2.5, Vec3::Z * -0.3, Vec3::new(4.0, 5.0, 6.0)];
    let corner = Vec3::new(1.0, 2.0, 3.0);
    let expected = VectorGrid::new(UVec3::new(2, 1, 2), [-corner, corner], &samples).unwrap();
    let others = [
        WIND.to_owned(),
        WIND.replace('\n', ""),
        WIND.replace(",\n", "\n").replace(',', ", "),
        WIND.replacen("2,1,2", "2.000000,1.000000,2.000000", 1),
    ];
    let folder = Folder::new();
    for text in windows_copies(WIND).into_iter().chain(others.map(Vec::from)) {
        assert_eq!(VectorGrid::open(folder.write("a.FGA", text)).unwrap(), expected);
    }
}

#[test]
fn a_bad_fga_file_is_refused_at_its_line() {
    let folder = Folder::new();
    for (from, to, line, cause) in [
        ("2.5", "nan", 5, "\"nan\" is not a number"),
        ("2.5", "2,5", 7, "more than the 12 numbers"),
        ("4,5,6,", "", 6, "ends after 9 of the 12"),
        ("2,1,2", "2,1.5,2", 1, "not a count"),
        ("2,1,2", "2,0,2", 1, "1 to 256"),
        ("2,1,2", "256,256,256", 1, "4194304 in all"),
        ("-1,-2", "1,-2", 2, "least corner"),
        (WIND, "", 1, "within its header"),
    ] {
        folder.write("a.fga", WIND.replacen(from, to, 1));
        let loaded = folder.load("a.toml", effect("[[field]]; kind.grid.file = 'a.fga'"));
        assert_says(&loaded, &[(line, cause)]);
    }
}

#[test]
fn bad_settings_are_refused_at_their_lines() {
    let folder = Folder::new();
    folder.write("a.fga", WIND);
    folder.write("a.obj", TRIANGLE);
    folder.write("line.obj", TRIANGLE.replace("0 1 0", "2 0 0"));
    for (tables, line, cause) in [
        ("[[field]]; kind.grid.file = 'b.fga'", 4, "cannot find the grid"),
        ("[[field]]; kind.grid = { file = 'a.fga', size = [1, 0, 1] }", 4, "size"),
        ("[[field]]; kind.grid = { file = 'a.fga', steer = 0 }", 4, "above 0"),
        ("[[field]]; kind.grid.file = 'a.fga'; axis = [1, 0, 0]", 5, "does nothing"),
        ("[[collider]]; shape.grid.file = 'a.fga'", 0, "`.grid`"),
        ("[[collider]]; shape.mesh.file = 'b.obj'", 4, "cannot find the mesh"),
        ("[[collider]]; shape.mesh.file = 'line.obj'", 4, "no area"),
        ("[[collider]]; shape.mesh = { file = 'a.obj', resolution = 129 }", 4, "4 to 128"),
        ("[[collider]]; shape.mesh = { file = 'a.obj', scale = 0 }", 4, "flattens"),
    ] {
        assert_says(&folder.load("a.toml", effect(tables)), &[(line, cause)]);
    }

    folder.write("big.obj", TRIANGLE.replace("0 1 0", "0 1 1"));
    let mesh =
        |at| format!("[[collider]]; shape.mesh = {{ file = 'big.obj', resolution = {at} }}; ");
    assert_says(&folder.load("a.toml", effect(&mesh(128).repeat(9))), &[]);
    let distinct = String::from_iter((120..=128).map(mesh));
    assert_says(&folder.load("a.toml", effect(&distinct)), &[(3, "at most 16777216")]);
}

#[test]
fn a_grid_needs_one_finite_sample_for_each_cell() {
    let grid = |samples| DistanceGrid::new(UVec3::new(2, 1, 1), [Vec3::ZERO, Vec3::ONE], samples);
    assert_eq!(grid(&[1.0]), Err(GridError::WrongCount { samples: 1, cells: 2 }));
    assert_eq!(grid(&[1.0, f32::NAN]), Err(GridError::BadSample(1)));
}

#[test]
fn grids_go_wherever_the_effect_is_saved() {
    let (folder, copy) = (Folder::new(), Folder::new());
    folder.write("a.fga", WIND);
    folder.write("a.grid", "1,2,1, 0,0,0, 1,1,1, -0.1,0.4");
    folder.write("a.obj", TRIANGLE);
    let text = effect(
        "[[field]]; kind.grid = { file = 'a.fga', size = 2, rotation = [1, 2, 3], tile = true, steer = 4 }; \
         [[field]]; kind.grid.file = 'a.fga'; \
         [[collider]]; shape.grid = { file = 'a.grid', scale = [1, -2, 3] }; \
         [[collider]]; shape.mesh = { file = 'a.obj', resolution = 8, hollow = true }",
    );
    let read = folder.load("a.toml", text).effect(None).unwrap().clone();
    assert!(formats::save(&read, folder.path("b.toml")).unwrap().is_empty());
    let written = formats::save(&read, copy.path("b.toml")).unwrap();
    assert_eq!(written, ["a.fga", "a.grid", "a.obj"].map(|name| copy.path(name)));
    assert_eq!(Effect::open(copy.path("b.toml")).unwrap(), read);
}
