#pragma once

#include "formats/tiled/model.h"

namespace shapekit::tiled {

/// A body for each selected object and cell, at its place.
void add_map(Importer& importer, const Selection& selection, const Map& map);

/// A body for each selected tile, from the top left of its image.
void add_tileset(Importer& importer, const Selection& selection, const Tileset& tileset);

void add_template(Importer& importer, const Selection& selection, const Object& object);

}  // namespace shapekit::tiled
