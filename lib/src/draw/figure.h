#pragma once

#include <shapekit/asset.h>

#include <optional>
#include <string>

#include "draw/panel.h"

// A figure is a `Piece` that has not been checked: it may be concave, clockwise or cross itself.

namespace shapekit::draw {

/// A shape in its body's coordinates. Its vertices are in the order written, and need not be
/// convex. Gives nothing if it has no vertices, or a number too large to draw.
std::optional<Piece> figure_of(const Shape& shape);

/// `place` must scale x and y alike.
Bounds bounds_of(const Piece& figure, const Affine& place);

/// Gives its bounds in pixels, as `Panel::add_path` does.
Bounds add_figure(Panel& panel, const Piece& figure, const Affine& place, const PaintStyle& paint,
                  const std::string& title);

/// Of what the shapes cover, in the body's coordinates. It takes their vertices off `budget`, and
/// gives nothing if they are more than that, or cover nothing.
std::optional<Vec2> centroid_of(const AssetBody& body, std::size_t& budget);

}  // namespace shapekit::draw
