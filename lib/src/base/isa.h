#pragma once

#include <cstddef>
#include <cstdint>

namespace shapekit {

/// The instruction sets that vector code is compiled for, weakest first. `scalar` is whatever the
/// compiler targets anyway: one lane on x86-64, NEON on 64-bit Arm.
enum class Isa : std::uint8_t { scalar, sse4, avx2, avx512 };

/// The strongest that this processor runs.
Isa best_isa();

/// For a job of `count` items. Sixteen lanes are slower than eight if they would be mostly empty.
constexpr Isa isa_for(Isa isa, std::size_t count, std::size_t least_for_sixteen = 24) {
    return isa == Isa::avx512 && count < least_for_sixteen ? Isa::avx2 : isa;
}

}  // namespace shapekit
