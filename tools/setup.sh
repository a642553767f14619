# shellcheck shell=bash disable=SC2034  # The scripts that source this use its variables.
# What tools/run, tools/test and .ci/run share: Debian's packages, and building.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

library_packages=(libb64-dev libcli11-dev libdtl-dev libfmt-dev libgeos-dev libhwy-dev
    libkainjow-mustache-dev libpng-dev libpugixml-dev libtbb-dev libutfcpp-dev libwebp-dev
    libxxhash-dev libyaml-cpp-dev libzstd-dev nlohmann-json3-dev zlib1g-dev)
build_packages=(g++ cmake ninja-build "${library_packages[@]}")
test_packages=(catch2 chromium libbox2d-dev libchipmunk-dev librapidcheck-dev librsvg2-bin iproute2
    love make openmpi-bin patch python3 python3-jsonschema python3-junitparser python3-yaml time)

say() { printf 'shapekit: %s\n' "$*" >&2; }

# install_missing PACKAGE...: without apt it does nothing, and CMake names what it cannot find.
install_missing() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "there is no sudo here; as root, run: apt-get install ${missing[*]}"
            exit 2
        fi
        as_root=(sudo)
    fi
    say "installing ${missing[*]}${as_root[*]:+ (with sudo)}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
        -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update </dev/null >&2 || say "the package lists could not all be updated"
    "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >&2 || exit 2
}

# install_node_packages: those of tests/package.json, into build/npm. Without them some tests skip.
install_node_packages() {
    local folder=$root/build/npm
    cmp -s "$root/tests/package-lock.json" "$folder/installed.json" &&
        cmp -s "$root/tests/package.json" "$folder/package.json" && return 0
    command -v npm >/dev/null || install_missing npm
    command -v npm >/dev/null || return 0
    say "installing the packages of tests/package.json in $folder"
    mkdir -p "$folder"
    cp "$root"/tests/package{,-lock}.json "$folder"
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2) || exit 2
    cp "$folder/package-lock.json" "$folder/installed.json"
}

# configure FOLDER [OPTION...]: a folder that CMake has set up already keeps its generator.
configure() {
    local generator=()
    if [[ ! -f $1/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
    cmake -S "$root" -B "$1" "${generator[@]}" --log-level=WARNING "${@:2}"
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
    sed -n '/^skipped: /p' "$1/Testing/Temporary/LastTest.log" | sort -u
}
