# shellcheck shell=bash disable=SC2154  # `work`, `sysroot` and `toolchain` are the caller's.
# Builds what shapekit links for Windows, from Debian's source packages, into $sysroot.

header_packages=(libcli11-dev libdtl-dev libhwy-dev libkainjow-mustache-dev libutfcpp-dev
    libxxhash-dev nlohmann-json3-dev)

# keep_licence PACKAGE FILE: for the zip.
keep_licence() { install -D -m 644 "$2" "$sysroot/licences/$1.txt"; }

# Of these, shapekit uses the headers alone, which are the same on every platform.
take_headers() {
    mkdir -p "$work/headers" "$sysroot"
    (cd "$work/headers" && archive download "${header_packages[@]}" && unpack . ./*.deb)
    cp -r "$work"/headers/usr/{include,share} "$sysroot"
    local package
    for package in "${header_packages[@]}"; do
        keep_licence "${package%-dev}" "$work/headers/usr/share/doc/$package/copyright"
    done
}

# MinGW's GCC 12.2 writes a std::filesystem::path as UTF-8, but reads one as Latin-1. This copy of
# its header, which is found first, reads UTF-8 too.
mend_paths() {
    local header=bits/fs_path.h
    [[ -f $sysroot/include/$header ]] && return
    mkdir -p "$sysroot/include/bits"
    sed '/_UCvt :/s/codecvt<wchar_t, char, std::mbstate_t>/codecvt_utf8_utf16<wchar_t>/' \
        "$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++/$header)" \
        >"$sysroot/include/$header"
}

# library PACKAGE COMMAND...: runs the command in the package's source, unless it has done so.
library() {
    local folder=$work/libraries/$1
    [[ -f $sysroot/licences/$1.txt ]] && return
    say "building $1 for Windows"
    mkdir -p "$folder"
    cd "$folder" || return
    archive source "$1" >log 2>&1 || { cat log >&2 && exit 2; }
    cd "$(dirname ./*/debian)" || return
    "${@:2}" >../log 2>&1 || { tail -n 40 ../log >&2 && exit 2; }
    keep_licence "$1" debian/copyright
    cd "$root" || return
}

# with_cmake FOLDER OPTION...
with_cmake() {
    cmake -S "$1" -B ../build -G Ninja "${toolchain[@]}" -DCMAKE_INSTALL_PREFIX="$sysroot" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' \
        -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}" &&
        cmake --build ../build --parallel "$jobs" && cmake --install ../build
}

build_b64() {
    x86_64-w64-mingw32-gcc-posix -O2 -Iinclude -c src/cdecode.c src/cencode.c &&
        x86_64-w64-mingw32-ar rcs "$sysroot/lib/libb64.a" cdecode.o cencode.o &&
        cp -r include/b64 "$sysroot/include"
}

# GEOS is a DLL, as its licence asks, and oneTBB, as its makers do. Debian has zlib for MinGW.
build_libraries() {
    [[ -f $sysroot/licences/geos.txt ]] && return
    open_archive "$work/apt" amd64
    take_headers
    mend_paths
    library fmtlib with_cmake . -DFMT_{DOC,TEST}=OFF
    library libb64 build_b64
    library libpng1.6 with_cmake . -DPNG_{SHARED,EXECUTABLES,TESTS}=OFF
    library libwebp with_cmake . -DWEBP_ENABLE_SIMD=OFF \
        -DWEBP_BUILD_{ANIM_UTILS,{C,D,V,GIF2,IMG2}WEBP,WEBPINFO,{LIB,}WEBPMUX,EXTRAS}=OFF
    library libzstd with_cmake build/cmake \
        -DZSTD_{BUILD_PROGRAMS,BUILD_SHARED,LEGACY_SUPPORT,MULTITHREAD_SUPPORT}=OFF
    library onetbb with_cmake . -DBUILD_SHARED_LIBS=ON \
        -DTBB_{TEST,STRICT,ENABLE_IPO}=OFF -DTBBMALLOC_BUILD=OFF
    library pugixml with_cmake .
    library yaml-cpp with_cmake . -DYAML_CPP_BUILD_{CONTRIB,TOOLS}=OFF
    library geos with_cmake . -DBUILD_SHARED_LIBS=ON -DBUILD_{GEOSOP,DOCUMENTATION}=OFF \
        -DGEOS_BUILD_DEVELOPER=OFF
}
