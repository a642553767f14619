#include "world/particles/occupancy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

constexpr double default_cells_a_side = 512;

/// In cells: an edge that only rounding put over a line is not over it.
constexpr double hair = 1e-6;

double cells_across(double width, double cell) {
    return std::max(1.0, std::ceil(width / cell - hair));
}

/// The cells that lie at least partly between `low` and `high`: the first, and one past the last.
std::pair<std::size_t, std::size_t> cells_between(double low, double high, std::size_t count) {
    const auto within = [&](double line) {
        return static_cast<std::size_t>(std::clamp(line, 0.0, static_cast<double>(count)));
    };
    return {within(std::floor(low + hair)), within(std::ceil(high - hair))};
}

void mark(Occupancy& grid, std::size_t column, std::size_t row_from_below, Kind kind) {
    grid.cells[(grid.rows - 1 - row_from_below) * grid.columns + column] |=
        static_cast<std::uint8_t>(1U << static_cast<unsigned>(kind));
}

/// The bounds of the part of `piece` from the height `low` to `low` + 1; only their x holds.
Bounds slice_of(const Piece& piece, double low) {
    if (piece.is_circle()) {
        const double off = std::clamp(piece.center.y, low, low + 1) - piece.center.y;
        const Vec2 half{std::sqrt(std::max(0.0, piece.radius * piece.radius - off * off)), 0};
        return {piece.center - half, piece.center + half};
    }
    Bounds slice = no_bounds;
    Vec2 tail = piece.vertices.back();
    for (const Vec2 head : piece.vertices) {
        if (head.y >= low && head.y <= low + 1) slice = merged(slice, head);
        for (const double line : {low, low + 1}) {
            if ((tail.y < line) != (head.y < line))
                slice = merged(slice, tail + (line - tail.y) / (head.y - tail.y) * (head - tail));
        }
        tail = head;
    }
    return slice;
}

}  // namespace

Result<void> check_cell_count(const Bounds& map, double cell) {
    const double columns = cells_across(map.max.x - map.min.x, cell);
    const double rows = cells_across(map.max.y - map.min.y, cell);
    if (columns * rows <= static_cast<double>(limits::cells)) return {};
    return Error{Errc::invalid_argument,
                 fmt::format("a grid of {} by {} cells is over the limit of {}; use a larger cell",
                             columns, rows, limits::cells)};
}

Result<Occupancy> empty_occupancy(const Bounds& map, std::optional<double> cell) {
    const Vec2 size = map.max - map.min;
    int exponent = 0;  // Of the least power of two that is wide enough.
    if (std::frexp(std::max(size.x, size.y) / default_cells_a_side, &exponent) == 0.5) --exponent;
    const double fitting = std::ldexp(1.0, exponent);
    Occupancy grid{map.min, cell.value_or(fitting)};
    if (auto fits = check_cell_count(map, grid.cell); !fits) return fits.error();
    grid.columns = static_cast<std::size_t>(cells_across(size.x, grid.cell));
    grid.rows = static_cast<std::size_t>(cells_across(size.y, grid.cell));
    grid.cells.resize(grid.columns * grid.rows);
    return grid;
}

void mark_particle(Occupancy& grid, Vec2 position) {
    const Vec2 at = (position - grid.origin) / grid.cell;
    mark(grid, std::min(static_cast<std::size_t>(at.x), grid.columns - 1),
         std::min(static_cast<std::size_t>(at.y), grid.rows - 1), Kind::particle);
}

void mark_piece(Occupancy& grid, const Piece& piece, const Pose& pose, Kind kind) {
    const Rotation turned = Rotation::of(pose.angle);
    const auto in_cells = [&](Vec2 point) {
        return (turned(point) + pose.position - grid.origin) / grid.cell;
    };
    Piece placed{piece.vertices, in_cells(piece.center), piece.radius / grid.cell};
    std::ranges::transform(placed.vertices, placed.vertices.begin(), in_cells);

    const Bounds bounds = bounds_of(placed);
    const auto [first_row, end_row] = cells_between(bounds.min.y, bounds.max.y, grid.rows);
    for (std::size_t row = first_row; row < end_row; ++row) {
        const Bounds slice = slice_of(placed, static_cast<double>(row));
        const auto [first, end] = cells_between(slice.min.x, slice.max.x, grid.columns);
        for (std::size_t column = first; column < end; ++column) mark(grid, column, row, kind);
    }
}

}  // namespace shapekit
