#pragma once

#include <shapekit/check.h>
#include <shapekit/compound.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "check/examine.h"

// The rules `gap` and `lip`, which judge the outline of everything that is static and solid.

namespace shapekit {

/// A static, solid piece, in the world.
struct StaticPiece {
    Piece piece;
    bool is_one_way = false;
};

/// A crack or a lip.
struct Snag {
    Rule rule = Rule::gap;
    Vec2 point;                          ///< The middle of a crack's mouth, or the top of a lip.
    double size = 0;                     ///< Its width or height.
    std::array<std::size_t, 2> sides{};  ///< The solids on either side, in order.
};

/// Whether `options` give a length for either rule, and leave that rule on.
bool seeks_snags(const CheckOptions& options);

/// Each crack and each lip once, from left to right. `up` is of length 1, or zero where nothing
/// is a floor. Flaws that rounding to 32-bit floats could have made do not count.
std::vector<Snag> find_snags(std::span<const StaticPiece> solids, Vec2 up,
                             const CheckOptions& options);

/// `first` and `second` are what the sides are called.
Fault fault_of(const Snag& snag, const std::string& first, const std::string& second);

/// For `Finding::subject`: the same for points that differ only by rounding.
std::string snag_subject(Rule rule, Vec2 point, const CheckOptions& options);

}  // namespace shapekit
