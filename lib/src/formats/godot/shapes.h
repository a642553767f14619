#pragma once

#include <optional>

#include "formats/godot/resources.h"

namespace shapekit::godot {

/// Of a `Shape2D`, used at `place`. Nothing for one without an outline, which is counted.
std::optional<Figure> figure_of_shape(Importer& importer, const Resource& shape, Place place);

/// Of a `CollisionPolygon2D`. Nothing if it has no points, which is counted.
std::optional<Figure> figure_of_polygon(Importer& importer, const Section& node);

}  // namespace shapekit::godot
