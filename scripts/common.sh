# shellcheck shell=bash
# Set-up that the scripts share. It writes only to standard error, which leaves standard output to the command.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034
build=${LANEWISE_BUILD_DIR:-$root/build}
tools=${XDG_CACHE_HOME:-$HOME/.cache}/lanewise-tools

say() { echo "lanewise: $*" >&2; }

# Installs those of the Debian packages that are missing. Where it cannot, the build says what it lacks.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing the Debian packages ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } </dev/null >/dev/null ||
        say "could not install them; going on without"
}

need_build_packages() {
    need_packages gcc libc6-dev cmake ninja-build opencl-c-headers libxxhash-dev ocl-icd-libopencl1 pocl-opencl-icd "$@"
}

need_test_packages() {
    local on_x86=()
    [[ $(uname -m) != x86_64 ]] ||
        on_x86=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user bochs bochs-term bochsbios vgabios intel-opencl-icd)
    need_build_packages g++ git pkg-config check libmpfr-dev libsleef-dev sollya python3-numpy locales libdlpack-dev \
        ocl-icd-opencl-dev mpich libmpich-dev dpkg-dev file clang-15 libclc-15 libclc-15-dev oclgrind python3-dev \
        python3-pytest python3-scipy dataset-fashion-mnist "${on_x86[@]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2 && return 1; }
}

# apt_from deb|deb-src SECTION ARGUMENT...: runs apt-get on a section of Debian 13, with its lists in this folder.
apt_from() {
    local mirror apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::Cache=$PWD" -o "Dir::State::Lists=$PWD/lists")
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$') ||
        { say "apt has no Debian mirror to fetch from" && return 1; }
    echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie $2" >sources.list
    mkdir -p lists/partial
    quietly "${apt[@]}" update && quietly "${apt[@]}" "${@:3}"
}

# configure FOLDER [CMAKE OPTION]...
configure() {
    local folder=$1 generator=()
    shift
    if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    mkdir -p "$folder"
    quietly flock "$folder" cmake -S "$root" -B "$folder" "${generator[@]}" "$@"
}

# compile FOLDER [TARGET]...
compile() {
    local folder=$1
    shift
    quietly flock "$folder" cmake --build "$folder" --parallel "$(nproc)" --target "${@:-all}"
}

# configure_with_sanitizer FOLDER FLAGS [CMAKE OPTION]...
# An older clang's ASan leaves its allocator locked in a child that is forked while another thread allocates.
configure_with_sanitizer() {
    need_packages clang-19 libclang-rt-19-dev llvm-19
    configure "$1" -DCMAKE_C_COMPILER=clang-19 -DCMAKE_BUILD_TYPE=None -DLANEWISE_TESTS=ON \
        -DCMAKE_C_FLAGS="-O1 -gline-tables-only $2" "${@:3}"
}

# Builds with warnings as errors, ASan and UBSan. The same build serves the fuzzers.
sanitized=$build-asan
configure_sanitized() {
    configure_with_sanitizer "$sanitized" \
        "-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -fsanitize-coverage-ignorelist=$root/tests/fuzz/unguided.txt" \
        -DLANEWISE_BENCH=ON -DLANEWISE_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
}

# conda_prefix NAME PACKAGE...: installs conda-forge packages once, outside the checkout, and prints their folder.
conda_prefix() {
    local prefix=$tools/$1 conda
    shift
    if [[ ! -f $prefix/.complete ]]; then
        conda=$(command -v micromamba mamba conda | head -n 1) || true
        [[ $conda ]] || { say "$* would come from conda-forge: install micromamba, mamba or conda" && return 1; }
        say "installing $* from conda-forge in $prefix"
        quietly "$conda" create -y -p "$prefix" -c conda-forge "$@" && touch "$prefix/.complete" || return
    fi
    echo "$prefix"
}

# Prints the path of the .icd file of an OpenCL driver from conda-forge.
conda_driver() {
    local prefix
    prefix=$(conda_prefix "$1" "$1") && compgen -G "$prefix/etc/OpenCL/vendors/*.icd"
}

# python_venv NAME REQUIREMENT...: makes a virtual environment once, outside the checkout, and prints its folder.
python_venv() (
    local folder=$tools/venv-$1
    shift
    # Tests that run side by side may ask for the same one.
    mkdir -p "$tools" && exec 9>"$folder.lock" && flock 9 || return
    if [[ ! -f $folder/.complete || $(<"$folder/.complete") != "$*" ]]; then
        need_packages python3-venv
        say "installing $* with pip in $folder"
        quietly /usr/bin/python3 -m venv --clear "$folder" && quietly "$folder/bin/pip" install "$@" || return
        echo "$*" >"$folder/.complete"
    fi
    echo "$folder"
)

# The system's Python has the packages that need_test_packages installs.
with_python=(-DLANEWISE_PYTHON_PACKAGE=ON)
[[ ! -x /usr/bin/python3 ]] || with_python+=(-DPython_EXECUTABLE=/usr/bin/python3)

# Afterwards PYTHONPATH=$build/python imports the package.
build_python_package() {
    need_build_packages python3-dev
    configure "$build" "${with_python[@]}"
    compile "$build" lanewise_python
}
