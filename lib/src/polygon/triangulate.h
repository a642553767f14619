#pragma once

#include <shapekit/decompose.h>

#include <optional>

#include "polygon/mesh.h"

namespace shapekit {

/// Constrained Delaunay triangles of what `rings` wind around. Edges that cross gain a vertex
/// there. Gives nothing if they cross more than a million times.
std::optional<Mesh> triangulate(std::span<const Ring> rings, Winding winding = Winding::odd);

/// The outlines and holes of `mesh`, each with the region on its left.
std::vector<Ring> boundary_of(const Mesh& mesh);

}  // namespace shapekit
