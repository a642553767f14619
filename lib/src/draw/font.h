#pragma once

#include <vector>

#include "draw/picture.h"

namespace shapekit::draw {

/// The lines that a pen follows to write `text`. It knows ASCII and the accented letters of
/// Latin-1; any other character is a box.
std::vector<std::vector<Vec2>> pen_strokes(const TextLine& text);

double pen_width(const TextLine& text);

}  // namespace shapekit::draw
