#pragma once

#include <shapekit/decompose.h>

#include <cstdint>

#include "polygon/mesh.h"

namespace shapekit {

/// A piece in the making, as numbers of points. It keeps the points that lie along its sides and
/// may be flat, so that neighbouring cells always share whole edges.
using Cell = std::vector<std::uint32_t>;

/// Judges the cells over one set of points.
class CellJudge {
public:
    /// `points` must outlive the judge.
    CellJudge(std::span<const Vec2> points, double rounding)
        : points_(points), rounding_(rounding) {}

    Vec2 point(std::uint32_t number) const { return points_[number]; }

    /// 1 for a left turn and -1 for a right one; 0 if the points are in line but for rounding.
    int turn(Vec2 a, Vec2 b, Vec2 c) const;

    /// The piece that `cell` stands for; empty if it is flat.
    Ring corners(const Cell& cell) const;

    double cost(const Cell& cell) const;

    /// About 1 for a good piece, and over 2 for one that `validate` would warn of, so that two
    /// good pieces are preferred to it. Never under 1.
    static double piece_cost(std::span<const Vec2> corners);

private:
    std::span<const Vec2> points_;
    double rounding_;  ///< How far rounding alone can have moved a point off a line.
};

/// Joins triangles into convex cells of at most `max_corners` by removing edges, longest first
/// (Hertel and Mehlhorn, 1983). Every point that `mesh` uses must be on its boundary.
std::vector<Cell> merge_triangles(const Mesh& mesh, int max_corners);

/// Makes `cells` fewer and plumper, by gluing a few neighbours together at a time and cutting them
/// up again in the best way. A small outline is so solved whole. Takes linear time.
std::vector<Cell> recut(std::vector<Cell> cells, const CellJudge& judge, int max_corners);

}  // namespace shapekit
