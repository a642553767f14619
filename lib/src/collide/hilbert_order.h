#pragma once

#include "collide/box_tree.h"

namespace shapekit {

/// Sorts `items` along a Hilbert curve through the centres of `boxes[item]`; empty ones go last.
void sort_along_curve(std::span<const Aabb> boxes, std::span<std::uint32_t> items);

}  // namespace shapekit
