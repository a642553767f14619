#pragma once

#include "polygon/cell.h"

namespace shapekit {

/// Makes `cells` fewer and plumper, by gluing a few neighbours together at a time and cutting them
/// up again in the best way. A small outline is so solved whole. Takes linear time.
std::vector<Cell> recut(std::vector<Cell> cells, const CellJudge& judge, int max_corners);

}  // namespace shapekit
