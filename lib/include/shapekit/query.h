#pragma once

#include <shapekit/compound.h>
#include <shapekit/export.h>
#include <shapekit/vec2.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

// Questions about compounds in given poses, answered in double precision with no skin or margin.
// Touching counts as colliding. Points are in the world, and a normal is a unit vector from a to b.
// Poses, moves and rays must be finite. Shapes are numbered as `Piece::shape` is.
//
// `first_impact` and `cast_ray` see a compound as one solid: but for the shapes that they name,
// their answers do not depend on how it is cut into pieces. So that rounding opens no seam, they
// take a gap under 2e-15 of the size of the coordinates for a touch. `collide` answers piece by
// piece.

namespace shapekit {

/// Where a piece of a overlaps or touches a piece of b.
struct PieceContact {
    std::size_t shape_a = 0;
    std::size_t shape_b = 0;
    double depth = 0;  ///< Moving b this far along `normal` leaves the two pieces just touching.
    Vec2 normal;
    std::array<Vec2, 2> points;   ///< Halfway between the two surfaces.
    std::size_t point_count = 0;  ///< 1, or 2 where a side rests on a side.
};

struct Collision {
    std::vector<PieceContact> contacts;  ///< Ordered by shape; none if the compounds are apart.
    double depth = 0;                    ///< Of the deepest contact.
    double distance = 0;                 ///< 0 if they collide; infinite if either has no pieces.
    Vec2 normal;                         ///< Of the deepest contact, or between the closest points.
    std::size_t shape_a = 0;             ///< Likewise.
    std::size_t shape_b = 0;
    std::array<Vec2, 2> closest;  ///< If they are apart: the nearest point of a, then that of b.

    bool colliding() const { return !contacts.empty(); }
};

/// Every contact between a and b or, if there is none, how far apart they are.
[[nodiscard]] SHAPEKIT_API Collision collide(const Compound& a, const Pose& pose_a,
                                             const Compound& b, const Pose& pose_b);

struct Impact {
    double fraction = 0;  ///< Of the move, from 0 to 1; 0 if they collide from the start.
    Vec2 point;           ///< Where a side meets a side, the middle of what they share.
    Vec2 normal;  ///< If they overlap from the start, the shortest way for b to get clear of a.
    std::size_t shape_a = 0;
    std::size_t shape_b = 0;
};

/// Where a first meets b, if it does, while it slides by `move` without turning.
[[nodiscard]] SHAPEKIT_API std::optional<Impact> first_impact(const Compound& a, const Pose& pose_a,
                                                              Vec2 move, const Compound& b,
                                                              const Pose& pose_b);

struct RayHit {
    double fraction = 0;  ///< Of the ray's length, from 0 to 1; 0 if it starts inside.
    Vec2 point;
    Vec2 normal;  ///< Out of the shape; from inside, the shortest way out of the solid.
    std::size_t shape = 0;
};

/// The first point of the compound on the line from `origin` to `origin + reach`.
[[nodiscard]] SHAPEKIT_API std::optional<RayHit> cast_ray(const Compound& compound,
                                                          const Pose& pose, Vec2 origin,
                                                          Vec2 reach);

/// One of many compounds to test against each other.
struct Collider {
    Compound shape;
    Pose pose;
    bool passive = false;  ///< Two passive colliders are never paired, and cost no time.
};

/// Two colliders, by their places in the list, and their share of `CollidingPairs::contacts`.
struct CollidingPair {
    std::uint32_t a = 0;  ///< Less than `b`.
    std::uint32_t b = 0;
    std::size_t first_contact = 0;
    std::size_t contact_count = 0;
};

struct SHAPEKIT_API CollidingPairs {
    std::vector<CollidingPair> pairs;  ///< Ordered by `a`, then `b`.
    std::vector<PieceContact> contacts;

    /// What `collide` gives for that pair.
    Collision collision_of(const CollidingPair& pair) const;
};

struct PairOptions {
    /// If set, a pair a < b is tested only if this is true of it. Only the caller's thread asks.
    std::function<bool(std::uint32_t a, std::uint32_t b)> wanted;
    int threads = 1;  ///< At most this many; 0 is one a core. The result does not change.
};

/// Every pair that collides, with the contacts that `collide` gives. The time taken grows with
/// the number of pieces and of those that are near each other.
[[nodiscard]] SHAPEKIT_API CollidingPairs colliding_pairs(std::span<const Collider> colliders,
                                                          const PairOptions& options = {});

}  // namespace shapekit
