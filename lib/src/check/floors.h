#pragma once

#include <vector>

#include "geometry/vector.h"
#include "polygon/boundary.h"

// Finding cracks and steps in one outline.

namespace shapekit {

/// An outline, and how to judge it.
struct Floors {
    const Boundary& edges;
    Vec2 up;           ///< Of length 1, or zero.
    double noise = 0;  ///< How far a vertex may be from where it was meant to be.

    /// Whether a player can stand on the edge.
    bool is_floor(std::uint32_t edge) const;
};

/// A narrow place between a corner and the outline across from it.
struct Narrows {
    Vec2 corner;
    Vec2 across;
    std::uint32_t vertex = 0;    ///< The edge that ends at the corner.
    std::uint32_t wall = 0;      ///< Of the corner's two edges, the one that faces across.
    std::uint32_t beside = 0;    ///< The other.
    std::uint32_t opposite = 0;  ///< The edge that `across` is on.
    bool is_in_floor = false;    ///< Whether `beside` is a floor with room above it.

    double width() const { return length(across - corner); }
    Vec2 middle() const { return (corner + across) / 2; }
};

/// All that are narrower than `width`. A wedge that opens out to that width has none.
std::vector<Narrows> find_narrows(const Floors& floors, double width);

/// One for each place where a crack opens onto a floor, and one for each crack that opens onto
/// none.
std::vector<Narrows> mouths_of(const Floors& floors, std::vector<Narrows> narrows);

/// Where one floor ends and another begins.
struct FloorStep {
    Vec2 top;
    Vec2 below;  ///< On the lower floor, just clear of the step.
    double height = 0;
    std::vector<std::uint32_t> riser;  ///< The edges between the floors.
};

/// Those lower than `height`, and those of them that lie across one of the `mouths`.
std::vector<FloorStep> find_steps(const Floors& floors, double height,
                                  std::span<const Narrows> mouths);

}  // namespace shapekit
