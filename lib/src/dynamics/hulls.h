#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "base/copying.h"
#include "base/rows.h"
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
    std::uint32_t piece = 0;    ///< Which of the compound's pieces it is, or is a part of.
};

/// Each compound's hulls and mass, worked out once however many bodies use it.
class Hulls {
public:
    /// Gives the number of the compound's entry, which lasts until each such call has a `release`.
    std::uint32_t acquire(const Compound& compound, bool fixed);
    void release(std::uint32_t entry);

    std::span<const Hull> operator[](std::uint32_t entry) const { return *entries_[entry].hulls; }
    BodyMass weigh(std::uint32_t entry, const RigidBody& body) {
        return entries_.edit(entry).weigher.weigh(body);
    }

    /// Nine for each polygon, going round again after its last, so that lanes with fewer corners
    /// than their neighbours repeat harmless work.
    Rows<Corner> corners;

private:
    struct Entry {
        Compound compound;  ///< Kept alive, because its address is the key.
        bool fixed = false;
        std::shared_ptr<const std::vector<Hull>> hulls;
        Weigher weigher;
    };
    using Index = Shared<std::unordered_map<const Piece*, std::uint32_t>>;

    Index& index(bool fixed) { return fixed ? fixed_ : moving_; }
    std::vector<Hull> hulls_of(const Compound& compound);
    void add_polygon(std::span<const Vec2> vertices, std::vector<Hull>& hulls);

    Pool<Entry> entries_;
    Index fixed_;  ///< Apart, so that a new moving shape leaves a level's index shared.
    Index moving_;
    FreeRuns free_corners_;
};

}  // namespace shapekit
