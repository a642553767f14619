#pragma once

#include <optional>

#include "formats/tiled/model.h"

namespace shapekit::tiled {

/// Whether an object is a shape or a line, and not a mere mark.
bool is_drawn(const Object& object);

/// The object's outline from its position, projected but not yet turned. Nothing for an object
/// without one, which is counted.
std::optional<Figure> figure_of(Importer& importer, const Object& object, const Grid& grid);

/// From the pixels of a tile's image to where they are drawn in a box of `size` at the origin.
Affine image_transform(const Stamp& stamp, Vec2 size, const Grid& map);

/// From `figure_of` an object of a tile to the pixels of the tile's image.
Affine transform_in_tile(const Object& object, const Stamp& stamp);

}  // namespace shapekit::tiled
