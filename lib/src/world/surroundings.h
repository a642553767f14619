#pragma once

#include <optional>
#include <vector>

#include "collide/convex.h"
#include "world/space.h"

namespace shapekit {

/// The solid pieces near one body, for trying moves of it. Points are measured from its centre of
/// mass.
///
/// A body at rest touches its ground, or overlaps it by a hair, so that any cast would hit at once.
/// It is therefore cast without a thin skin, which is taken off the distance afterwards.
class Surroundings {
public:
    struct Hit {
        double distance = 0;  ///< A little below 0 if they overlap.
        Vec2 point;
        Vec2 normal;  ///< Out of the piece.
        const PlacedPiece* piece = nullptr;
        std::size_t mover = 0;  ///< Which of the body's own pieces.

        /// False if it is a corner of the piece that was hit.
        bool is_on_face() const;
    };

    /// Takes the pieces within `reach` of the body. Each is put where it will be after `seconds`,
    /// as seen from something that has the velocity `frame`.
    Surroundings(const Space& space, BodyIndex body, double reach, Vec2 frame = {},
                 double seconds = 0);

    double slop() const { return slop_; }
    double skin() const { return slop_ / 5; }
    std::span<const PlacedPiece> pieces() const { return others_; }

    void keep_if(const auto& is_wanted) {
        std::erase_if(others_, [&](const PlacedPiece& piece) { return !is_wanted(piece); });
    }

    /// Whether the body overlaps any piece, once it is moved by `shift`.
    bool overlaps(Vec2 shift) const;

    /// What the body meets if it is moved by `shift`, and then slides along the unit vector `way`.
    std::optional<Hit> cast(Vec2 shift, Vec2 way, double distance) const;

    std::optional<Hit> cast_ray(Vec2 from, Vec2 way, double distance) const;

private:
    std::optional<Hit> first_hit(std::span<const PlacedPiece> movers, Vec2 way,
                                 double distance) const;

    std::vector<PlacedPiece> own_;
    std::vector<PlacedPiece> cores_;  ///< The same without their skin.
    std::vector<PlacedPiece> others_;
    double slop_ = 0;
};

exact::Convex convex_of(const PlacedPiece& piece);

/// Along a unit vector.
Vec2 furthest_point(const PlacedPiece& piece, Vec2 direction);

/// Of some pieces, widened by `margin` on every side.
Bounds bounds_around(std::span<const PlacedPiece> pieces, double margin);

}  // namespace shapekit
