#pragma once

// A file of vector code defines HWY_TARGET_INCLUDE as its own path and includes this header, then
// <hwy/foreach_target.h>, which compiles the file again for each instruction set.
// It gets sixteen lanes too if it first defines SHAPEKIT_SIXTEEN_LANES.

#include "base/isa.h"

#define SHAPEKIT_UNUSED_TARGETS \
    (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#ifdef SHAPEKIT_SIXTEEN_LANES
#define HWY_DISABLED_TARGETS SHAPEKIT_UNUSED_TARGETS
#else
#define HWY_DISABLED_TARGETS (SHAPEKIT_UNUSED_TARGETS | HWY_AVX3)
#endif

// Every 64-bit Arm has NEON. This keeps Highway from compiling it for the cryptographic extension,
// which some lack.
#ifdef __aarch64__
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

// Linters need to read the code only once.
#ifdef __clang_analyzer__
#define HWY_COMPILE_ONLY_STATIC
#endif

#include <hwy/detect_targets.h>

#if HWY_TARGETS & HWY_SSE4
#define SHAPEKIT_SSE4(function) N_SSE4::function
#else
#define SHAPEKIT_SSE4(function) HWY_STATIC_DISPATCH(function)
#endif

#if HWY_TARGETS & HWY_AVX2
#define SHAPEKIT_AVX2(function) N_AVX2::function
#else
#define SHAPEKIT_AVX2(function) HWY_STATIC_DISPATCH(function)
#endif

#if HWY_TARGETS & HWY_AVX3
#define SHAPEKIT_AVX512(function) N_AVX3::function
#else
#define SHAPEKIT_AVX512(function) SHAPEKIT_AVX2(function)
#endif

/// The version of `function` that was compiled for `isa`.
#define SHAPEKIT_FOR_ISA(isa, function)                                              \
    shapekit::for_isa(isa, &HWY_STATIC_DISPATCH(function), &SHAPEKIT_SSE4(function), \
                      &SHAPEKIT_AVX2(function), &SHAPEKIT_AVX512(function))

namespace shapekit {

template <class Function>
Function* for_isa(Isa isa, Function* scalar, Function* sse4, Function* avx2, Function* avx512) {
    if (isa <= Isa::sse4) return isa == Isa::scalar ? scalar : sse4;
    return isa == Isa::avx2 ? avx2 : avx512;
}

}  // namespace shapekit
