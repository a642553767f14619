#pragma once

#include <shapekit/shape.h>

#include <optional>
#include <span>
#include <vector>

#include "check/crossing.h"

namespace shapekit {

/// What a ring of vertices amounts to. Vertices are named by their place in it, from 0, and lists
/// of them are in ascending order.
struct Outline {
    std::vector<std::size_t> repeats;    ///< Equal to a neighbour that stays.
    std::vector<std::size_t> collinear;  ///< Of the others, those that add nothing.
    std::vector<std::size_t> corners;    ///< The rest, by which all that follows is judged.
    bool flat = false;
    std::optional<EdgePair> crossing;
    std::vector<std::size_t> dents;  ///< This and the area are known if it `is_simple`.
    double signed_area = 0;
    double diameter = 0;

    bool is_simple() const { return !flat && !crossing; }
};

/// Judges finite vertices as their placement stretches them, but without its mirroring. What
/// differs only by the rounding of the placed coordinates counts as equal.
Outline analyse(std::span<const Vec2> vertices, const Placement& placement = {});

std::vector<Vec2> pick(std::span<const Vec2> vertices, std::span<const std::size_t> indices);

}  // namespace shapekit
