use serde_json::{Value, json};

use crate::harness::Folder;

/// The second face copies its vertices, to give them other UVs.
const MESH: &str = "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nvt 9 9\nvt 0 0\nvt 1 1\nvt 0 1
f 1/1 2/1 3/1\nf 1/2 3/3 4/4\n";
const CAMERA: &str = "--eye -1,0,5 --target -1,0,0 --size 200x100";

#[test]
fn a_pixel_gives_the_point_that_it_shows_or_null() {
    let folder =
        Folder::with(&[("a.obj", MESH), ("bare.obj", "v -2 -2 0\nv 2 2 0\nv -2 2 0\nf 1 2 3")]);
    let pick =
        |line: &str| -> Value { folder.output(&format!("pick {line} {CAMERA}")).parse().unwrap() };
    let hit = pick("a.obj --pixel 145.5,5");
    let unit = 5.0 * 22.5_f64.to_radians().tan() / 50.0;
    let (x, y) = (45.5 * unit - 1.0, 45.0 * unit);
    for (key, expected) in [
        ("uv", &[(x + 2.0) / 4.0, (y + 2.0) / 4.0][..]),
        ("position", &[x, y, 0.0]),
        ("normal", &[0.0, 0.0, 1.0]),
    ] {
        let found: Vec<f64> = serde_json::from_value(hit[key].clone()).unwrap();
        assert_eq!(found.len(), expected.len());
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{hit}");
    }
    assert_eq!((&hit["triangle"], &hit["nearest_vertex"]), (&json!(1), &json!(2)));
    assert_eq!(pick("a.obj --pixel -3,50"), Value::Null);
    let bare = pick("bare.obj --pixel 100,50");
    assert_eq!((bare.get("uv"), &bare["triangle"]), (Some(&Value::Null), &json!(0)));
}

#[test]
fn a_bad_mesh_and_a_wrong_call_are_told_apart() {
    let folder = Folder::with(&[("a.obj", MESH), ("bad.obj", "v 0 0 0\nf 1 2 3")]);
    folder
        .run(&format!("pick bad.obj {CAMERA} --pixel 1,1"))
        .assert_says(1, &["bad.obj:2:1", "no position 2"]);
    folder.run(&format!("pick a.obj {CAMERA} --pixel nan,1")).assert_says(2, &["two numbers"]);
    folder
        .run("pick a.obj --eye 1,1,1 --target 1,1,1 --pixel 1,1")
        .assert_says(2, &["move `--eye`"]);
}
