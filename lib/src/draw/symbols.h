#pragma once

#include <shapekit/finding.h>

#include "draw/picture.h"

// Small signs that keep their size at any scale. Each has a form of its own, so that none is known
// by its colour alone.

namespace shapekit::draw {

void add_origin(Picture& picture, Vec2 at);
void add_centroid(Picture& picture, Vec2 at);
void add_arrow(Picture& picture, Vec2 from, Vec2 to, Color color);

/// Half an arrowhead on the edge, along it. `side` is 1 for the right of the edge, -1 for its left.
void add_barb(Picture& picture, Vec2 from, Vec2 to, double side);

/// A cross on a disc for an error, an exclamation mark on a triangle for a warning.
void add_badge(Picture& picture, Vec2 at, Severity severity);

Color color_of(Severity severity);

}  // namespace shapekit::draw
