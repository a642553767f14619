#pragma once

#include <span>

#include "formats/tiled/model.h"

namespace shapekit::tiled {

/// A body for each selected object and cell, at its place. In a level the static cells of a layer
/// are one body, and each other object is a named point.
void add_maps(Importer& importer, const Selection& selection, std::span<const PlacedMap> maps);

/// A body for each selected tile, from the top left of its image.
void add_tileset(Importer& importer, const Selection& selection, const Tileset& tileset);

void add_template(Importer& importer, const Selection& selection, const Object& object);

}  // namespace shapekit::tiled
