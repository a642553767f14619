#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "formats/ldtk/project.h"

namespace shapekit::ldtk {

/// Shows `visit` the column, row and value of each cell of an IntGrid layer that is not empty,
/// until it says no. The first fault in the layer is reported, and ends it too.
void visit_cells(const Record& layer,
                 FunctionRef<bool(std::int32_t, std::int32_t, std::int64_t)> visit);

}  // namespace shapekit::ldtk
