#pragma once

#include <span>

#include "formats/import/level_draft.h"

namespace shapekit {

/// Changes frictions so that their geometric mean is the lesser of those that were given, for as
/// many pairs of a dynamic body and another as it can be. A warning names a pair that is left off.
void fit_frictions_to_minimum(Importer& importer, std::span<DraftBody> bodies);

}  // namespace shapekit
