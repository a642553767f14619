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
    bool solid = false;     ///< Otherwise it is a sensor pair, which only gives events.
    bool solved = false;    ///< Near enough for the solver to take it.
    bool touching = false;  ///< As events have told it.
    bool turning = false;   ///< Whether it turns so far that it is collided again every substep.
    bool one_way = false;   ///< Whether the two meet only from one side.
    bool passing = false;   ///< Whether they come from another, and so are not collided.
};

template <class T>
struct alignas(16) alignas(T) SeparatingAxisOf {
    T x = 0;  ///< A direction from a to b...
    T y = 0;
    T gap = 0;           ///< ...and how far apart they were along it when last collided.
    T stale = teleport;  ///< A length that counts as drift, to have the pair collided again.
};

/// Since the pair was last collided: how b has moved against a, and how each has turned.
template <class T>
struct alignas(16) alignas(T) DriftOf {
    T x = 0;
    T y = 0;
    T angle_a = 0;
    T angle_b = 0;
};

template <class T>
struct alignas(16) alignas(T) PairScaleOf {
    T turn_radius_a = 0;
    T turn_radius_b = 0;
    T slop = 0;
    T favor = 1;  ///< Above 0 to prefer a's faces for the normal; 2 or -2 with one dynamic body.
};

/// What tells whether a pair must be collided again.
struct PairCache {
    SeparatingAxisOf<float> axis;
    DriftOf<float> drift;
    PairScaleOf<float> scale;
};

template <class T>
struct alignas(16) alignas(T) NormalOf {
    T x;  ///< From a to b.
    T y;
    T slop;
    T allowed_overlap;  ///< The part of the overlap that no force made, as at the start.
};

/// r x n for each body and point, where r runs from the body's centre to the point.
template <class T>
struct alignas(16) alignas(T) ArmsOf {
    T a1;
    T b1;
    T a2;
    T b2;
};

template <class T>
struct alignas(16) alignas(T) GapsOf {
    T friction_arm_a;  ///< r x t = r . n, which both points share.
    T friction_arm_b;
    T first;  ///< Each point's separation; negative for overlap.
    T second;
};

template <class T>
struct alignas(16) alignas(T) ImpulsesOf {
    T first;  ///< Along the normal at each point, for warm-starting a substep.
    T second;
    T friction;
    T total;  ///< Along the normal, over the whole step.
};

/// Two contact points with one normal; a circle's are the same point. A point is held as its lever
/// arms about each body's centre, which is all that the solver needs.
struct alignas(64) Manifold {
    NormalOf<float> normal;
    ArmsOf<float> arms;
    GapsOf<float> gaps;
    ImpulsesOf<float> impulses;
};

/// In place of a sag, for a pair that more substeps would not part.
inline constexpr float jammed = -1;

template <class T>
struct alignas(16) alignas(T) PairMaterialOf {
    T friction;
    T restitution;
    T sag;         ///< In slops: the overlap that its recent load would make at the usual substep.
    T refinement;  ///< Of the last step that solved it; 0 before the first.
};

/// Pairs of pieces whose fat boxes overlap, in no order that affects a result.
struct Pairs {
    std::vector<Link> links;
    std::vector<PairState> states;
    std::vector<PairCache> caches;
    std::vector<Manifold> manifolds;
    std::vector<PairMaterialOf<float>> materials;

    /// How b's surface moves against a's, as a conveyor's does, in the step being solved. Empty if
    /// none does.
    std::vector<Twist> surface_velocities;

    PairIndex size() const { return static_cast<PairIndex>(links.size()); }

    void add(const Bodies& bodies, const Tuning& tuning, PieceIndex one, PieceIndex other,
             bool solid);

    /// The last pair takes its place.
    void remove(PairIndex pair);
    void move_to(Pairs& other, PairIndex pair);
};

}  // namespace shapekit
