//! Runs the executable in a folder of its own. The window tests use it too.

use std::path::PathBuf;
use std::process::Command;

use image::RgbImage;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Folder {
    /// With a file for each name and text.
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = folder.path(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `motes` with the words of `line`, under validation and with no display.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_motes"));
        command.current_dir(self.0.path()).args(line.split_whitespace()).arg("--validate");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub(crate) fn output(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, Some(0), "motes {line}: {}", outcome.stderr);
        outcome.stdout
    }

    #[track_caller]
    pub(crate) fn render(&self, arguments: &str) -> RgbImage {
        assert_eq!(self.output(&format!("render {arguments} -o out.png")), "");
        let picture = image::open(self.path("out.png")).unwrap();
        picture.as_rgb8().expect("a picture should be opaque").clone()
    }
}

/// The largest difference of any channel of two pictures. It is greatest if their sizes differ.
pub(crate) fn difference(a: &RgbImage, b: &RgbImage) -> u8 {
    if a.dimensions() != b.dimensions() {
        return u8::MAX;
    }
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// The left, top, right and bottom edges of what is not black.
pub(crate) fn lit_bounds(picture: &RgbImage) -> Option<[u32; 4]> {
    let lit = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0.iter().any(|&c| c > 8));
    lit.map(|(x, y, _)| [x, y, x + 1, y + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}
