#pragma once

#include <span>
#include <vector>

#include "formats/import/importer.h"

namespace shapekit::svg {

/// Of the figures under their transforms, within a fraction of a percent for curves.
Bounds rough_bounds(std::span<const Figure> figures);

/// What `figures` cover of what `window` covers. Those that a simple window leaves whole stay as
/// they are, and the others become one fill.
std::vector<Figure> clipped(Importer& importer, std::vector<Figure> figures,
                            std::span<const Figure> window);

}  // namespace shapekit::svg
