#pragma once

#include "polygon/cell.h"
#include "polygon/mesh.h"

namespace shapekit {

/// Joins triangles into convex cells of at most `max_corners` by removing edges, longest first
/// (Hertel and Mehlhorn, 1983). Every point that `mesh` uses must be on its boundary.
std::vector<Cell> merge_triangles(const Mesh& mesh, int max_corners);

}  // namespace shapekit
