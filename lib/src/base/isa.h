#pragma once

#include <cstdint>

namespace shapekit {

/// The instruction sets that vector code is compiled for, weakest first. `scalar` is whatever the
/// compiler targets anyway: one lane on x86-64, NEON on 64-bit Arm.
enum class Isa : std::uint8_t { scalar, sse4, avx2 };

/// The strongest that this processor runs.
Isa best_isa();

}  // namespace shapekit
