#pragma once

#include <shapekit/particles.h>
#include <shapekit/result.h>

#include <optional>

namespace shapekit {

/// Fails if cells of this width would be too many for `map`.
Result<void> check_cell_count(const Bounds& map, double cell);

Result<Occupancy> empty_occupancy(const Bounds& map, std::optional<double> cell);

void mark_particle(Occupancy& grid, Vec2 position);

/// Marks the cells that the piece covers part of; touching an edge is not enough.
void mark_piece(Occupancy& grid, const Piece& piece, const Pose& pose, Kind kind);

}  // namespace shapekit
