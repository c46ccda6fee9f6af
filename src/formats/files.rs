//! Finds, reads and writes files. Nothing else in the library touches the file system.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

const MAX_TEXT_BYTES: u64 = 4 << 20;
/// Room for the largest texture as uncompressed bytes with mipmaps.
const MAX_IMAGE_BYTES: u64 = 128 << 20;

pub(super) fn read_effect(path: &Path) -> io::Result<Vec<u8>> {
    take(File::open(path)?, MAX_TEXT_BYTES)
}

/// Decodes UTF-8, or whatever a byte order mark says.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(super) fn read_text(path: &Path) -> io::Result<String> {
    Ok(text(&read_effect(path)?).into_owned())
}

pub(super) fn read_image(path: &Path) -> io::Result<Vec<u8>> {
    take_image(File::open(path)?)
}

pub(super) fn take_image(source: impl Read) -> io::Result<Vec<u8>> {
    take(source, MAX_IMAGE_BYTES)
}

fn take(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("it is larger than {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Whoever reads `path` finds the old file or the whole of the new one, even after a crash.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        fs::remove_file(&draft).ok();
    })
}

/// The folders that a file may refer to, in the order they are searched.
#[derive(Default)]
pub(super) struct Folders(Vec<PathBuf>);

impl Folders {
    /// The folder of `file`, and then `others`.
    pub(super) fn around(file: &Path, others: &[PathBuf]) -> Self {
        let own = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        Self([own.to_owned()].into_iter().chain(others.iter().cloned()).collect())
    }

    /// The file called `name`, unless the name leads out of all the folders.
    pub(super) fn find(&self, name: &str) -> Option<PathBuf> {
        let name = PathBuf::from(name.replace('\\', "/"));
        let only_descends =
            name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let found = self.0.iter().filter_map(|folder| follow(folder, &name));
        found.filter(|path| path.is_file()).find(|path| only_descends || self.contains(path))
    }

    /// Also searches the folders where OGRE's media layout keeps materials and textures: under
    /// each folder, and next to one that is called `particle` or `particles`.
    pub(super) fn add_ogre_layout(&mut self) {
        let holds_scripts = |folder: &PathBuf| {
            let name = folder.file_name().unwrap_or_default().to_ascii_lowercase();
            name == "particle" || name == "particles"
        };
        let above =
            self.0.iter().filter_map(|folder| folder.canonicalize().ok()).filter(holds_scripts);
        let roots: Vec<_> = self
            .0
            .iter()
            .cloned()
            .chain(above.filter_map(|folder| Some(folder.parent()?.to_owned())))
            .collect();
        for root in roots {
            let inside = ["materials/scripts", "materials/textures"];
            self.0.extend(inside.iter().filter_map(|name| follow(&root, Path::new(name))));
        }
    }

    /// Every file of one kind.
    pub(super) fn with_extension(&self, extension: &str) -> Vec<PathBuf> {
        let paths = self.0.iter().flat_map(|folder| entries(folder));
        let wanted = |path: &PathBuf| {
            path.extension().is_some_and(|its| its.eq_ignore_ascii_case(extension))
        };
        paths.filter(|path| wanted(path) && path.is_file()).collect()
    }

    fn contains(&self, path: &Path) -> bool {
        let mut folders = self.0.iter().filter_map(|folder| folder.canonicalize().ok());
        path.canonicalize().is_ok_and(|path| folders.any(|folder| path.starts_with(folder)))
    }
}

/// Joins `name` to `folder`, in whatever letter case exists, since Windows lets authors mix them.
fn follow(folder: &Path, name: &Path) -> Option<PathBuf> {
    name.iter().try_fold(folder.to_owned(), |folder, part| {
        let exact = folder.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let lower = |path: &Path| Some(path.file_name()?.to_string_lossy().to_lowercase());
        entries(&folder).into_iter().find(|entry| lower(entry) == lower(&exact))
    })
}

/// Sorted, so that the result is the same on every system.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
