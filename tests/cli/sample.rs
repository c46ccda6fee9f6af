//! `motes sample`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::harness::Folder;
use crate::{SCRIPT, THROW};

const HEADER: &str = "seed,time,emitter,id,x,y,z,vx,vy,vz,r,g,b,a,width,height,rotation,life_left";

const SPRAYS: &str = "version = 1
[[emitter]]
rate = 31
angle = 90
lifetime = [0.5, 1]
[[emitter]]
bursts = [{ count = 5 }]
speed = [1, 2]
look.texture = 'missing.png'
";

fn rows(csv: &str) -> Vec<Vec<f64>> {
    let mut lines = csv.lines();
    assert_eq!(lines.next(), Some(HEADER));
    lines.map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[track_caller]
fn assert_near(found: &[Vec<f64>], expected: &[Vec<f64>]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(found.len(), expected.len());
        let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(near, "{found:?} is not {expected:?}");
    }
}

#[test]
fn each_column_follows_the_formula() {
    let found = rows(&Folder::with(&[("a.toml", THROW)]).output("sample a.toml --time 0.35"));
    let expected = [(0.0, 0.25), (1.0, 0.15), (2.0, 0.05)].map(|(id, age)| {
        let motion = [3.0 * age, -5.0 * age * age, 0.0, 3.0, -10.0 * age, 0.0];
        let look = [0.25, 0.5, 2.0, 0.75, 0.5, 0.25, std::f64::consts::PI * age];
        [&[0.0, 0.35, 0.0, id][..], &motion, &look, &[0.95 - age]].concat()
    });
    assert_near(&found, &expected);
}

#[test]
fn rows_are_in_order_and_need_no_texture() {
    let outcome =
        Folder::with(&[("a.toml", SPRAYS)]).run("sample a.toml --time 0.4,0.1,0.4 --seeds 300");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""));
    let rows = rows(&outcome.stdout);
    assert!(rows.is_sorted_by(|a, b| a[..4] < b[..4]));
    let per_seed = (3 + 5) + (12 + 5);
    assert_eq!(rows.len(), 300 * per_seed);
    assert_eq!(rows[299 * per_seed][..2], [299.0, 0.1]);
    assert_ne!(rows[0][4..7], rows[per_seed][4..7]);
}

#[test]
fn playing_lands_on_the_times_that_a_seek_does() {
    let folder = Folder::with(&[("a.toml", SPRAYS)]);
    let line = "sample a.toml --time 1.234,0,0.5 --seeds 3";
    let sought = rows(&folder.output(line));
    assert!(sought.len() > 100);
    for fps in ["0.3", "30", "144"] {
        assert_near(&rows(&folder.output(&format!("{line} --fps {fps}"))), &sought);
    }
}

#[test]
fn an_effect_is_picked_by_name() {
    let folder = Folder::with(&[("a.particle", SCRIPT)]);
    for (option, speed) in [("", 1.0), ("--effect Fast --sim gpu --raster quads", 7.0)] {
        let rows = rows(&folder.output(&format!("sample a.particle --time 0.15 {option}")));
        assert_near(&[rows[0][7..10].to_vec()], &[vec![speed, 0.0, 0.0]]);
    }
}

#[test]
fn a_reader_may_stop_early() {
    let folder = Folder::with(&[("a.toml", SPRAYS)]);
    let mut command = folder.command("sample a.toml --time 1 --seeds 2000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), HEADER);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
