#pragma once

#include <cstdint>

#include "check/shape_view.h"
#include "check/standard.h"

// The part of checking that every shape pays for.

namespace shapekit {

/// True only if `examine` would find nothing. It passes the usual sound shape, and leaves
/// whatever is near a tolerance to `examine`.
bool is_plainly_sound(ShapeView shape, const Standard& standard);

/// Equal for shapes of equal numbers, whichever vertex a polygon starts at. Other shapes share one
/// by a chance of about 2^-64.
std::uint64_t digest(ShapeView shape);

}  // namespace shapekit
