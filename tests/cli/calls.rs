//! Exit codes and messages that the commands share.

use crate::THROW;
use crate::harness::Folder;

#[test]
fn a_wrong_call_exits_2_and_names_the_option() {
    let folder = Folder::with(&[("a.toml", THROW)]);
    for (line, named) in [
        ("dance", "dance"),
        ("check", "FILE"),
        ("check a.toml --assets nowhere", "--assets"),
        ("sample a.toml", "--time"),
        ("sample a.toml --time -1", "--time"),
        ("sample a.toml --time 1,nan", "--time"),
        ("sample a.toml --time 1 --fps 0", "--fps"),
        ("sample a.toml --time 1 --seeds 0", "--seeds"),
        ("sample a.toml --time 1 --sim abacus", "--sim"),
        ("render a.toml --time 1 -o a.jpg", "--output"),
        ("render a.toml --time 1 -o a.png --size 0x4", "--size"),
        ("render a.toml --time 1 -o a.png --eye 1,2", "--eye"),
        ("render a.toml --time 1 -o a.png --root 1,2,1e99", "--root"),
        ("render a.toml --time 1 -o a.png --background 2,0,0", "--background"),
        ("render a.toml --time 1 -o a.png --eye 1,2,3 --target 1,2,3", "--eye"),
    ] {
        let outcome = folder.run(line);
        outcome.assert_says(2, &[named]);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn what_cannot_be_done_exits_1_and_says_why() {
    let folder = Folder::with(&[("a.toml", THROW), ("bad.toml", "version = 1\nsise = 2\n")]);
    for (line, said) in [
        ("sample gone.toml --time 1", "gone.toml: error: cannot read"),
        ("view bad.toml", "bad.toml:2:1: error"),
        ("sample a.toml --time 1 --effect b", "no effect called `b`"),
        ("sample a.toml --time 1 --sim cpu", "no CPU simulator"),
        ("sample a.toml --time 1 --raster compute", "no compute rasteriser"),
        ("render a.toml --time 1 -o nowhere/a.png --size 8x8", "cannot write nowhere/a.png"),
        ("render a.toml --time 1 -o a.png --size 999999x8", "no larger than"),
        ("view a.toml", "motes render"),
        ("", "motes render"),
    ] {
        let outcome = folder.run(line);
        outcome.assert_says(1, &[said]);
        assert_eq!(outcome.stdout, "");
    }
}
