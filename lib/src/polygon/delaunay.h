#pragma once

#include <array>
#include <optional>
#include <span>

#include "polygon/mesh.h"
#include "polygon/shuffle.h"

namespace shapekit {

/// A constrained Delaunay triangulation that grows a point or a wall at a time. Walls are the
/// edges that may not be flipped; walls whose windings cancel are no wall.
class Delaunay {
public:
    struct Wall {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        std::int32_t weight = 1;  ///< How much greater the winding number is on its left.
    };

    /// Starts as one triangle around all points whose coordinates are within `reach` of 0.
    Delaunay(double reach, Winding winding);

    const Mesh& mesh() const { return mesh_; }

    /// Gives the point's number. Quickest near the last change. A wall that passes through the
    /// point is erased, and appended to `erased`.
    std::uint32_t add_point(Vec2 point, std::vector<Wall>& erased);

    /// Draws as much of `wall` as it can, moving `wall.from` on. If another wall is in the way,
    /// that is erased and returned.
    std::optional<Wall> draw(Wall& wall);

    /// The triangles that the walls wind around.
    Mesh inside() const;

private:
    /// The triangles that a new wall cuts through, and the points on either side of it, in order.
    struct Cavity {
        std::vector<std::uint32_t> triangles;
        std::vector<std::uint32_t> left;
        std::vector<std::uint32_t> right;
    };

    /// What lies across an edge, remembered while its triangle is replaced.
    struct Border {
        std::uint32_t twin = Mesh::none;
        std::int32_t weight = 0;
    };

    Border border(std::uint32_t edge) const { return {mesh_.twins[edge], walls_[edge]}; }
    void attach(std::uint32_t edge, Border across);
    void set_triangle(std::uint32_t triangle, std::array<std::uint32_t, 3> corners);
    void add_wall(std::uint32_t edge, std::int32_t weight);
    Wall erase_wall(std::uint32_t edge);
    std::uint32_t locate(Vec2 point);
    void flip(std::uint32_t edge);
    void restore_delaunay(std::size_t most_flips);
    std::uint32_t spoke_towards(Wall wall) const;
    std::uint32_t dig(Wall wall, std::uint32_t spoke);
    void refill_cavity(std::int32_t weight);
    void fill_side(std::span<const std::uint32_t> chain, std::size_t& used);

    Winding winding_;
    Mesh mesh_;
    std::vector<std::int32_t> walls_;      ///< By edge: its weight, or 0.
    std::vector<std::uint32_t> spokes_;    ///< By point: an edge that leaves it.
    std::vector<std::uint32_t> suspects_;  ///< Edges that may need a flip.
    std::uint32_t recent_ = 0;             ///< An edge near the last change.
    Cavity cavity_;
    Shuffler random_;
};

}  // namespace shapekit
