#pragma once

#include <vector>

#include "dynamics/bodies.h"

namespace shapekit {

using PairIndex = std::uint32_t;

/// Which two pieces. If just one is a polygon it is a; otherwise a is the larger.
struct Link {
    Slot slot_a;
    Slot slot_b;
    PieceIndex piece_a;
    PieceIndex piece_b;

    /// Orders pairs in a way that owes nothing to threads or to other bodies.
    std::uint64_t key() const { return std::uint64_t{piece_a} << 32 | piece_b; }
};

/// Pairs of one kind are collided together.
enum class PairKind : std::uint8_t { circles, polygon_circle, small_polygons, polygons };
inline constexpr std::size_t pair_kinds = 4;

struct PairState {
    std::uint32_t color = 0;  ///< While `solved`.
    PairKind kind = PairKind::circles;
    bool solid = false;     ///< Otherwise it is only watched.
    bool solved = false;    ///< Near enough for the solver to take it.
    bool touching = false;  ///< As events have told it.
};

/// What tells whether a pair must be collided again.
struct Track {
    struct alignas(16) {
        float x = 0;  ///< A direction from a to b...
        float y = 0;
        float gap = 0;  ///< ...and how far apart they were along it when last collided.
        float spent = Twist::jolted;  ///< Counts as drift, to have a pair collided again.
    } axis;
    struct alignas(16) {
        float x = 0;  ///< How b has moved against a since then...
        float y = 0;
        float angle_a = 0;  ///< ...and how each has turned.
        float angle_b = 0;
    } drift;
    struct alignas(16) {
        float swing_a = 0;
        float swing_b = 0;
        float slop = 0;
        float favor = 1;  ///< Above 0 to prefer a's faces for the normal; beyond 1 with the ground.
    } scale;
};

/// Two contact points with one normal; a circle's are the same point. A point is held as its lever
/// arms r x n about each body's centre, which is all that the solver needs.
struct alignas(64) Manifold {
    struct alignas(16) {
        float x = 0;  ///< From a to b.
        float y = 0;
        float slop = 0;
        float pardon = 0;  ///< How much of the overlap no force made.
    } normal;
    struct alignas(16) {
        float a1 = 0;
        float b1 = 0;
        float a2 = 0;
        float b2 = 0;
    } arms;
    struct alignas(16) {
        float a = 0;  ///< r . n: the lever arms of friction, which both points share.
        float b = 0;
        float gap1 = 0;  ///< Negative for overlap.
        float gap2 = 0;
    } heights;
    struct alignas(16) {
        float first = 0;  ///< In the last substep.
        float second = 0;
        float friction = 0;
        float total = 0;  ///< Along the normal, over the whole step.
    } impulses;
};

/// Pairs of pieces whose padded boxes overlap, in no order that affects a result.
struct Pairs {
    std::vector<Link> links;
    std::vector<PairState> states;
    std::vector<Track> tracks;
    std::vector<Manifold> manifolds;

    PairIndex size() const { return static_cast<PairIndex>(links.size()); }

    void add(const Bodies& bodies, const Tuning& tuning, PieceIndex one, PieceIndex other,
             bool solid);

    /// The last pair takes its place.
    void remove(PairIndex pair);
    void move_to(Pairs& other, PairIndex pair);
};

}  // namespace shapekit
