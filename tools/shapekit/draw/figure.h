#pragma once

#include <shapekit/asset.h>

#include <optional>
#include <string>
#include <vector>

#include "draw/panel.h"

// Shapes as written, whatever is wrong with them, in a form that can be drawn.

namespace shapekit::tool::draw {

/// A shape in its body's coordinates. Its vertices are in the order written, and need not be
/// convex. Gives nothing if it has no vertices, or a number too large to draw.
std::optional<Piece> figure_of(const Shape& shape);

/// `place` must not stretch.
Bounds bounds_of(const Piece& figure, const Affine& place);

/// Twice the area; positive if the points run from +x towards +y.
double winding_area(std::span<const Vec2> points);

/// Gives the pixels that it covers, or no bounds if it is not drawn in full.
Bounds add_figure(Panel& panel, const Piece& figure, const Affine& place, const Paint& paint,
                  const std::string& title);

/// Of what the shapes cover, in the body's coordinates. It takes their vertices off `budget`, and
/// gives nothing if they are more than that, or cover nothing.
std::optional<Vec2> centroid_of(const AssetBody& body, std::size_t& budget);

}  // namespace shapekit::tool::draw
