#pragma once

#include <unordered_map>
#include <vector>

#include "dynamics/mass.h"
#include "dynamics/types.h"

namespace shapekit {

/// A vertex, from its piece's centre, and the outward normal of the edge that starts there.
template <class T>
struct alignas(16) alignas(T) CornerOf {
    T x;
    T y;
    T normal_x;
    T normal_y;
};
using Corner = CornerOf<float>;

/// A convex piece as the engine holds it: a circle, or a polygon of at most eight corners.
struct Hull {
    static constexpr std::uint32_t most_corners = 8;

    Vec2 center;                ///< Its centroid, in the shape's coordinates.
    Vec2 half_size;             ///< Of a rectangle about the centre that holds it.
    double inner = 0;           ///< The radius of a circle about the centre that it holds...
    double outer = 0;           ///< ...and of one that holds it.
    std::uint32_t first = 0;    ///< In `Hulls::corners`.
    std::uint32_t corners = 0;  ///< 0 for a circle.
    std::uint32_t shape = 0;    ///< Its `Piece::shape`.
};

/// Each compound's hulls and mass, worked out once however many bodies use it.
class Hulls {
public:
    struct Entry {
        Compound compound;  ///< Kept alive, because its address is the key.
        std::vector<Hull> hulls;
        Weigher weigher;
    };

    Entry& of(const Compound& compound);

    /// Nine for each polygon, going round again after its last, so that lanes with fewer corners
    /// than their neighbours repeat harmless work.
    std::vector<Corner> corners;

private:
    void add_polygon(std::span<const Vec2> vertices, std::vector<Hull>& hulls);

    std::unordered_map<const Piece*, Entry> entries_;
};

}  // namespace shapekit
