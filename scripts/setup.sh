# shellcheck shell=bash
# Sourced by scripts/run, scripts/test and .ci/run. On Debian and Ubuntu it installs what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
manifest=$root/Cargo.toml
# What cargo_with_shaders adds to a command, once there is a shaderc that links.
shader_flags=()
apt_is_updated=false
# For the window's tests, and then for those of the C API and examples/c.
# shellcheck disable=SC2034 # The scripts that source this use it.
test_packages=(xvfb xdotool cmake make pkg-config glslc libglm-dev libpng-dev libvulkan-dev)

say() {
    printf '%s\n' "$@" >&2
}

fail() {
    say "$@"
    exit 1
}

# Its output goes to standard error, since standard output may be a command's CSV.
apt_as_root() {
    local elevate=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "Run this as root, and then try again: apt-get $*"
        elevate=(sudo)
    fi
    "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >&2
}

update_apt() {
    # One unreachable source is no reason to stop, as the others may have what is needed.
    $apt_is_updated || apt_as_root update || say "Some package lists could not be updated."
    apt_is_updated=true
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

is_available() {
    is_installed "$1" && return
    update_apt
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

install_missing() {
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    update_apt
    apt_as_root install --yes --no-install-recommends --no-remove "${missing[@]}"
}

has_rust() {
    local version
    version=$(cargo --version 2>/dev/null | cut -d ' ' -f 2) && dpkg --compare-versions "$version" ge "$1"
}

set_up_rust() {
    local needed
    needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$manifest")
    has_rust "$needed" && return
    PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    has_rust "$needed" && return
    if ! command -v rustup >/dev/null; then
        # The distribution's rustup would take the place of its rustc, which is not ours to remove.
        if is_installed rustc || ! is_available rustup; then
            fail "Motes needs Rust $needed or later. Install it with this command, and then try again:" \
                "  curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y"
        fi
        install_missing rustup ca-certificates
    fi
    # For these scripts only: the default toolchain stays as it is.
    export RUSTUP_TOOLCHAIN=$needed
    has_rust "$needed" || rustup toolchain install "$needed" --profile minimal -c clippy -c rustfmt >&2
}

# Debian 12's libshaderc lacks glslang's symbols. A linker script in its place names all the parts.
mend_shaderc() {
    install_missing glslang-dev spirv-tools
    export SHADERC_LIB_DIR=$root/target/shaderc
    [[ -f $SHADERC_LIB_DIR/libshaderc.so ]] && return
    # shaderc-sys remembers where an earlier build found the library.
    cargo clean --quiet --manifest-path "$manifest" --package shaderc-sys
    cargo clean --quiet --manifest-path "$manifest" --package shaderc-sys --release
    mkdir -p "$SHADERC_LIB_DIR"
    local parts=(shaderc_combined glslang MachineIndependent GenericCodeGen OSDependent OGLCompiler
        SPIRV SPIRV-Tools-opt SPIRV-Tools)
    echo "GROUP(${parts[*]/#/-l})" >"$SHADERC_LIB_DIR/libshaderc.so"
}

set_up_shaderc() {
    if [[ -z ${SHADERC_LIB_DIR:-}${VULKAN_SDK:-} ]]; then
        if ! is_available libshaderc-dev; then
            say "This system has no libshaderc-dev, so the SPIR-V in glsl/spirv is used as it is." \
                "To change the GLSL, install the Vulkan SDK and set VULKAN_SDK."
            return
        fi
        install_missing libshaderc-dev
        if [[ $(dpkg-query --show --showformat='${Version}' libshaderc-dev) == 2023.2-* ]]; then
            mend_shaderc
        fi
    fi
    shader_flags=(--features compile-shaders)
}

# Installs what building and running need, and any packages that are named.
set_up() {
    command -v apt-get >/dev/null ||
        fail "These scripts are for Debian and Ubuntu. README.md has the cargo commands for other systems."
    set_up_rust
    local vulkan=(libvulkan1 mesa-vulkan-drivers vulkan-validationlayers)
    # winit loads these when it opens a window.
    local x11=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
    install_missing ca-certificates gcc g++ libc6-dev "${vulkan[@]}" "${x11[@]}" "$@"
    set_up_shaderc
}

# Runs a cargo command on this package from any folder, compiling the shaders if it can.
cargo_with_shaders() {
    cargo "$1" --locked --manifest-path "$manifest" "${shader_flags[@]}" "${@:2}"
}
