//! Building effects while frames go on.

use motes::{Building, BuiltEffect, Loader};

use crate::arguments::{Desc, Out, required};
use crate::context::{MotesContext, change, consult};
use crate::effects::MotesEffectDesc;
use crate::handles::MotesEffect;
use crate::result::{Fault, MotesResult, Result, destroy, guard};

/// Does the slow part of adding an effect, on any thread, while its context is in use on another. It
/// calls no allocator, and returns `MOTES_ERROR_STALE` once the context has been destroyed.
pub(crate) struct MotesLoader {
    loader: Loader,
}

/// An effect whose pipelines and mipmaps are built, or are being.
pub(crate) struct MotesBuild {
    name: String,
    /// `None` once it has been admitted.
    progress: Option<Progress>,
}

enum Progress {
    Building(Building),
    Built(BuiltEffect),
}

/// Makes a loader for a context that has a device.
#[unsafe(no_mangle)]
extern "C" fn motes_create_loader(
    motes: Option<&MotesContext>,
    loader: Out<*mut MotesLoader>,
) -> MotesResult {
    consult(motes, |motes| {
        loader.put_boxed("loader", || Ok(MotesLoader { loader: motes.player.device()?.loader() }))
    })
}

/// Frees a loader; null is ignored. Its builds go on.
#[unsafe(no_mangle)]
extern "C" fn motes_free_loader(loader: Option<Box<MotesLoader>>) {
    destroy(loader);
}

/// Builds all of `count` effects or none, within the call, and fills in as many pointers. Several at
/// once keep more threads busy, and build each target's pipelines only once.
#[unsafe(no_mangle)]
extern "C" fn motes_build(
    loader: Option<&MotesLoader>,
    descs: Desc<MotesEffectDesc>,
    count: usize,
    builds: Out<*mut MotesBuild>,
) -> MotesResult {
    guard(|| {
        let build = || {
            // SAFETY: the count is the one beside it.
            let descs = unsafe { descs.each(count, "descs") }?;
            let playables = descs.iter().map(|desc| desc.playable()).collect::<Result<Vec<_>>>()?;
            let descs = descs.iter().zip(&playables).map(|(desc, playable)| desc.to_rust(playable));
            let descs = descs.collect::<Result<Vec<_>>>()?;
            let built = required(loader, "loader")?.loader.build_all(descs)?;
            let builds = built.into_iter().zip(playables).map(|(built, playable)| MotesBuild {
                name: playable.plain.name,
                progress: Some(Progress::Built(built)),
            });
            Ok(builds.collect())
        };
        // SAFETY: as above.
        unsafe { builds.put_all_boxed(count, "builds", build) }
    })
}

/// Starts to build one effect on a new thread, for a host that has none to spare.
#[unsafe(no_mangle)]
extern "C" fn motes_start_build(
    loader: Option<&MotesLoader>,
    desc: Desc<MotesEffectDesc>,
    build: Out<*mut MotesBuild>,
) -> MotesResult {
    guard(|| {
        build.put_boxed("build", || {
            let desc = desc.get("desc")?;
            let playable = desc.playable()?;
            let building = required(loader, "loader")?.loader.start(desc.to_rust(&playable)?)?;
            Ok(MotesBuild {
                name: playable.plain.name,
                progress: Some(Progress::Building(building)),
            })
        })
    })
}

/// Says whether `motes_admit` would return at once.
#[unsafe(no_mangle)]
extern "C" fn motes_is_built(build: Option<&MotesBuild>, built: Out<bool>) -> MotesResult {
    guard(|| {
        built.put("built", || match &required(build, "build")?.progress {
            Some(Progress::Building(building)) => Ok(building.is_ready()),
            _ => Ok(true),
        })
    })
}

/// Waits for a build, and adds its effect or returns its error. That works once, and the build must
/// still be freed. It builds and allocates nothing on the device.
#[unsafe(no_mangle)]
extern "C" fn motes_admit(
    motes: Option<&mut MotesContext>,
    build: Option<&mut MotesBuild>,
    effect: Out<MotesEffect>,
) -> MotesResult {
    change(motes, |motes| {
        effect.put("effect", || {
            let (device, build) = (motes.player.device_mut()?, required(build, "build")?);
            let admitted = device.admit(match build.progress.take() {
                Some(Progress::Building(building)) => building.finish()?,
                Some(Progress::Built(built)) => built,
                None => return Err(Fault::stale("this build has been admitted already")),
            })?;
            Ok(motes.announce(admitted, &build.name))
        })
    })
}

/// Frees a build, without waiting for it; null is ignored.
#[unsafe(no_mangle)]
extern "C" fn motes_free_build(build: Option<Box<MotesBuild>>) {
    destroy(build);
}
