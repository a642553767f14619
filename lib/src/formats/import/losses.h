#pragma once

#include "formats/import/importer.h"

namespace shapekit {

/// Counts what an asset cannot hold of a body, unless it is its engine's default or does nothing.
void count_losses(Importer& importer, const BodyHead& head, const Cut& cut);

}  // namespace shapekit
