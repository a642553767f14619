#pragma once

#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <vector>

#include "dynamics/hulls.h"
#include "dynamics/surface.h"
#include "dynamics/tuning.h"
#include "geometry/vector.h"

namespace shapekit {

/// A place in the arrays of rigid frames. A moving body has one, at its centre of mass. A static
/// body has one for each piece, so that a level of any size keeps single precision's accuracy.
using Slot = std::uint32_t;
using PieceIndex = std::uint32_t;

// Records of four numbers are templates, so that they keep their names in lanes: see gather.h.

/// A velocity or a displacement.
template <class T>
struct alignas(16) alignas(T) TwistOf {
    T x = 0;
    T y = 0;
    T angle = 0;
    T teleported = 0;  ///< In a displacement: `teleport` if the body was put there, else 0.

    void add(Vec2 linear, double angular = 0) {
        x += static_cast<float>(linear.x);
        y += static_cast<float>(linear.y);
        angle += static_cast<float>(angular);
    }

    /// The velocity or displacement of the point `arm` from the centre.
    Vec2 at(Vec2 arm) const { return {x - angle * arm.y, y + angle * arm.x}; }
};
using Twist = TwistOf<float>;

/// A distance so great that whatever was cached about a body that moved it is found again.
inline constexpr float teleport = 1e15f;

/// Each coordinate is the sum of two floats: 48 bits, or 4 micrometres at a million kilometres.
template <class T>
struct alignas(16) alignas(T) PositionOf {
    T x = 0;
    T y = 0;
    T x_low = 0;
    T y_low = 0;

    Vec2 value() const { return {double{x} + x_low, double{y} + y_low}; }
};

template <class T>
struct alignas(16) alignas(T) RotationOf {
    T cos = 1;
    T sin = 0;
    T angle = 0;  ///< Within half a turn of 0; the sum of two floats.
    T angle_low = 0;

    Rotation value() const { return {cos, sin}; }
};

struct MassAndMaterial {
    float inverse_mass = 0;
    float inverse_inertia = 0;
};

/// A body's extents, with the two counters that are updated beside its transform.
template <class T>
struct alignas(16) alignas(T) ExtentsOf {
    T turns = 0;        ///< The whole turns that its angle leaves out.
    T sleep_steps = 0;  ///< The sleep timer: for how many steps it has been slow enough.
    T max_extent = 0;   ///< From its centre to its farthest point.
    T min_extent = 0;   ///< The least inner radius of its pieces.
};
using Extents = ExtentsOf<float>;

template <class T>
struct alignas(16) alignas(T) PieceCenterOf {
    T x;
    T y;
    T radius;  ///< 0 for a polygon.
    T outer;   ///< The radius of a circle about the centre that holds the piece.
};

template <class T>
struct alignas(16) alignas(T) PieceSizeOf {
    T half_x;
    T half_y;
    T turn_radius;  ///< The most that its outline moves for each radian that the body turns.
    T inner;        ///< The radius of a circle about the centre that the piece holds.
};

/// One piece of one body. Lengths are from the slot's centre, along its axes.
struct PieceShape {
    PieceCenterOf<float> center;
    PieceSizeOf<float> size;
};

struct PieceInfo {
    Slot slot;
    BodyIndex body;
    std::uint32_t first_corner;
    std::uint32_t corners;  ///< 0 for a circle.
};

struct PieceSource {
    std::uint32_t shape;    ///< Its `Piece::shape`.
    std::uint32_t surface;  ///< In `Bodies::surfaces`.
    std::uint32_t piece;    ///< Its `Hull::piece`.
};

/// Where a body was, and has stayed near since.
struct Rest {
    Vec2 center;
    Vec2 axis;
    std::uint64_t since = 0;  ///< The step; 0 for none.
    Slot next = 0;            ///< Round the ring of its island, while that sleeps.
};

/// What the island whose root a slot was last took.
struct LastEffort {
    std::uint8_t refinement = 1;
    float load_need = 0;  ///< Of its joints.
};

/// What a step seldom needs of a body.
struct BodyInfo {
    Vec2 local_center;  ///< Of mass, in the shape's coordinates.
    Pose remainder;     ///< What the slot's floats leave out; for a static body, its whole pose.
    Slot slot = 0;
    PieceIndex first_piece = 0;
    std::uint32_t piece_count = 0;
    std::uint32_t hulls = 0;  ///< Its entry in `Bodies::hulls`.
    Twist weight;             ///< Gravity's part of `Bodies::velocity_gain`.
    BodyType type = BodyType::fixed;
    Realm realm = common_realm;
    bool removed = false;
    bool compound = false;  ///< Whether it has ever had several pieces.

    /// Whether it has given up its slot and its pieces. `remainder` is then its whole pose,
    /// `local_center` is in the world, and `weight` is its last velocity.
    bool retired = false;

    auto pieces() const { return std::views::iota(first_piece, first_piece + piece_count); }
};

/// Every body, slot and piece, as arrays. The slots and pieces of removed bodies are used again, by
/// bodies that are likewise static or moving, so their order is not that of the bodies.
struct Bodies {
    BodyIndex add(const RigidBody& body, const EngineSettings& settings, const Tuning& tuning);

    /// Keeps an index, a slot and pieces for the next moving body, which must have this shape.
    const BodyInfo& reserve(const Compound& shape);

    /// A slot without pieces that never moves, for a joint of `body` to hold on to.
    Slot add_anchor(BodyIndex body, Vec2 point);
    void release_anchor(Slot slot) { static_.slots.give(slot, 1); }

    /// It must be asleep, or static.
    void remove(BodyIndex body);

    /// Gives the body other pieces, and a moving one their centre of mass and inertia. A static one
    /// takes the pose too. The old pieces last until they are released.
    void reshape(BodyIndex index, const RigidBody& body);

    /// Frees the pieces that a body had when this was its info. No pair may be left with any.
    void release(const BodyInfo& old);

    /// Likewise all that a removed body has, but for its last state.
    void retire(BodyIndex body);

    /// Whether the piece is part of a body that is there.
    bool is_current(PieceIndex piece) const {
        const BodyInfo& about = info[pieces[piece].body];
        return !about.removed && piece - about.first_piece < about.piece_count;
    }

    Realm realm_of(PieceIndex piece) const { return info[pieces[piece].body].realm; }

    /// Whether their realms let them.
    bool may_meet(BodyIndex a, BodyIndex b) const {
        const auto [lower, higher] = std::minmax(info[a].realm, info[b].realm);
        return lower == common_realm || lower == higher;
    }

    /// For a moving body.
    void set_pose(BodyIndex body, const Pose& pose);
    RigidState state(BodyIndex body) const;

    bool is_dynamic(Slot slot) const { return material[slot].inverse_mass > 0; }
    bool is_awake(Slot slot) const { return awake[slot] != 0; }
    void set_awake(Slot slot, bool value);

    /// In the world, as the step begins.
    Vec2 center_of(PieceIndex piece) const {
        const Slot slot = pieces[piece].slot;
        return position[slot].value() +
               rotation[slot].value()({shapes[piece].center.x, shapes[piece].center.y});
    }

    std::span<const Corner> corners_of(PieceIndex piece) const {
        return hulls.corners.all().subspan(pieces[piece].first_corner, pieces[piece].corners);
    }

    /// Its `one_way` is zero or a unit vector.
    const Surface& surface(PieceIndex piece) const { return surfaces[sources[piece].surface]; }

    /// Brings `awake_slots` and `awake_pieces` up to date, and tells whether they had changed.
    bool list_awake();

    Rows<BodyInfo> info;

    // By slot.
    Rows<BodyIndex> owner;
    Rows<MassAndMaterial> material;
    Rows<Twist> damping;  ///< What its velocity is multiplied by each substep.
    MovingRows<PositionOf<float>> position;
    MovingRows<RotationOf<float>> rotation;
    MovingRows<Extents> extents;
    MovingRows<Twist> velocity;
    MovingRows<Twist> constraint_gain;  ///< What constraints added to it in the last substep.
    MovingRows<Twist> velocity_gain;    ///< What gravity and forces add to it each substep.
    MovingRows<Twist> start_velocity;   ///< As the step began.
    MovingRows<Twist> predicted_delta;  ///< The displacement expected over this step.
    MovingRows<Twist> delta_position;   ///< Over the last step that was solved.
    MovingRows<std::uint8_t> awake;
    MovingRows<Rest> rest;
    MovingRows<LastEffort> last_effort;
    MovingRows<std::uint64_t> colors;  ///< Which of the first 64 its pairs have.

    // By piece.
    Rows<PieceShape> shapes;
    Rows<PieceInfo> pieces;
    Rows<PieceSource> sources;
    Hulls hulls;

    Pool<Surface> surfaces;    ///< Successive pieces that are alike share one.
    bool has_one_way = false;  ///< Whether any of those is.
    bool has_conveyor = false;

    std::vector<Slot> awake_slots;  ///< In rising order.
    std::vector<PieceIndex> awake_pieces;

private:
    struct Vacancies {
        FreeRuns slots;
        FreeRuns pieces;
    };

    BodyIndex take_index(BodyType type);
    Vacancies& vacancies(BodyType type) { return type == BodyType::fixed ? static_ : moving_; }
    void fill_slot(Slot slot, BodyIndex body, bool moves);
    std::uint32_t add_surface(Surface surface);
    std::span<const Hull> take_pieces(BodyInfo& about, const Compound& shape);
    void fill_piece(PieceIndex piece, const RigidBody& body, Slot slot, const Hull& hull,
                    Vec2 offset);
    void shape_static(const RigidBody& body, BodyIndex index);
    void shape_moving(const RigidBody& body, BodyIndex index);
    void add_moving(const RigidBody& body, BodyIndex index, const Tuning& tuning);
    Pose set_frame(Slot slot, const Pose& pose);

    Vacancies static_;
    Vacancies moving_;
    std::vector<BodyIndex> reserved_;
    std::size_t reserved_taken_ = 0;
    std::uint32_t last_surface_ = 0;
    std::vector<Slot> movable_;  ///< In rising order.
    std::size_t removed_ = 0;    ///< Since `movable_` was last cleared of them.
    bool awake_changed_ = false;
};

}  // namespace shapekit
