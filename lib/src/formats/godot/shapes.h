#pragma once

#include <optional>
#include <string_view>

#include "formats/godot/properties.h"
#include "formats/godot/resources.h"

namespace shapekit::godot {

bool is_shape(std::string_view type);

/// Of a `Shape2D`, used at `place`. Nothing for one without an outline, which is counted.
std::optional<Figure> figure_of_shape(Importer& importer, const Resource& shape, Place place);

/// Of a `CollisionPolygon2D`. Nothing if it has no points, which is counted.
std::optional<Figure> figure_of_polygon(Importer& importer, const Properties& node);

/// The `Material::one_way` of a shape that stops what moves in `direction` of its own frame.
Vec2 solid_side(const Affine& transform, Vec2 direction = {0, 1});

}  // namespace shapekit::godot
