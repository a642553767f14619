#pragma once

#include <vector>

#include "formats/tiled/element.h"
#include "formats/tiled/model.h"

namespace shapekit::tiled {

/// The cells of a tile layer, in any encoding. A block that is at fault is reported and left out.
std::vector<Chunk> read_cells(Importer& importer, const Element& layer);

}  // namespace shapekit::tiled
