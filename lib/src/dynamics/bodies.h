#pragma once

#include <span>
#include <vector>

#include "dynamics/hulls.h"
#include "dynamics/tuning.h"
#include "geometry/vector.h"

namespace shapekit {

/// A place in the arrays of rigid frames. A moving body has one, at its centre of mass. A static
/// body has one for each piece, so that a level of any size keeps single precision's accuracy.
using Slot = std::uint32_t;
using PieceIndex = std::uint32_t;

/// A velocity or a displacement.
struct alignas(16) Twist {
    float x = 0;
    float y = 0;
    float angle = 0;
    float jolt = 0;  ///< In a shift: large if the body was put somewhere, and did not move there.

    static constexpr float jolted = 1e15f;

    void add(Vec2 linear, double angular = 0) {
        x += static_cast<float>(linear.x);
        y += static_cast<float>(linear.y);
        angle += static_cast<float>(angular);
    }

    /// The velocity or displacement of the point `arm` from the centre.
    Vec2 at(Vec2 arm) const { return {x - angle * arm.y, y + angle * arm.x}; }
};

/// Each coordinate is the sum of two floats: 48 bits, or 4 micrometres at a million kilometres.
struct alignas(16) FinePoint {
    float x = 0;
    float y = 0;
    float x_low = 0;
    float y_low = 0;

    Vec2 value() const { return {double{x} + x_low, double{y} + y_low}; }
};

struct alignas(16) Turn {
    float cos = 1;
    float sin = 0;
    float angle = 0;  ///< Within half a turn of 0; the sum of two floats.
    float angle_low = 0;

    Rotation rotation() const { return {cos, sin}; }
};

struct alignas(16) Substance {
    float inverse_mass = 0;
    float inverse_inertia = 0;
    float grip = 0;  ///< The square root of the friction.
    float restitution = 0;
};

struct alignas(16) Gauge {
    float turns = 0;       ///< The whole turns that `Turn` leaves out.
    float calm_steps = 0;  ///< How long it has been slow enough to sleep.
    float reach = 0;       ///< To its farthest point.
    float core = 0;        ///< The least inner radius of its pieces.
};

/// One piece of one body. Lengths are from the slot's centre, along its axes.
struct PieceShape {
    struct alignas(16) {
        float x;
        float y;
        float radius;  ///< 0 for a polygon.
        float outer;
    } center;
    struct alignas(16) {
        float half_x;
        float half_y;
        float swing;  ///< The most that its outline moves for each radian that the body turns.
        float inner;
    } size;
};

struct PieceInfo {
    Slot slot;
    BodyIndex body;
    std::uint32_t first_corner;
    std::uint32_t corners;  ///< 0 for a circle.
};

/// What a step seldom needs of a body.
struct BodyInfo {
    Vec2 local_center;  ///< Of mass, in the shape's coordinates.
    Pose residue;       ///< What the slot's floats leave out; for a static body, its whole pose.
    Slot slot = 0;
    PieceIndex first_piece = 0;
    std::uint32_t piece_count = 0;
    Twist weight;  ///< Gravity's part of the kick.
    BodyType type = BodyType::fixed;
    bool sensor = false;
    bool removed = false;
};

/// Every body, slot and piece, as arrays.
struct Bodies {
    BodyIndex add(const RigidBody& body, const EngineSettings& settings, const Tuning& tuning);

    /// For a moving body.
    void set_pose(BodyIndex body, const Pose& pose);
    RigidState state(BodyIndex body) const;

    bool is_dynamic(Slot slot) const { return material[slot].inverse_mass > 0; }
    bool is_awake(Slot slot) const { return awake[slot] != 0; }
    void set_awake(Slot slot, bool value);

    /// Brings `awake_slots` and `awake_pieces` up to date, and tells whether they had changed.
    bool list_awake();

    std::vector<BodyInfo> info;

    // By slot.
    std::vector<BodyIndex> owner;
    std::vector<FinePoint> place;
    std::vector<Turn> turn;
    std::vector<Substance> material;
    std::vector<Gauge> gauge;
    std::vector<Twist> velocity;
    std::vector<Twist> unforced;  ///< The velocity without this substep's contact impulses.
    std::vector<Twist> kick;      ///< What gravity and forces add to the velocity each substep.
    std::vector<Twist> decay;     ///< What damping multiplies it by each substep.
    std::vector<Twist> entry;     ///< The velocity as the step began.
    std::vector<Twist> sweep;     ///< The displacement expected over this step.
    std::vector<Twist> shift;  ///< The displacement so far; until the solver runs, the last step's.
    std::vector<std::uint8_t> awake;

    // By piece.
    std::vector<PieceShape> shapes;
    std::vector<PieceInfo> pieces;
    Hulls hulls;

    std::vector<Slot> awake_slots;  ///< In rising order.
    std::vector<PieceIndex> awake_pieces;

private:
    Slot add_slot(BodyIndex body, const Substance& stuff);
    void add_piece(Slot slot, const Hull& hull, Vec2 offset);
    void add_static(const RigidBody& body, BodyIndex index, const Substance& stuff);
    void add_moving(const RigidBody& body, BodyIndex index, Substance stuff, const Tuning& tuning);
    Pose set_frame(Slot slot, const Pose& pose);

    std::vector<Slot> movable_;
    bool awake_changed_ = false;
};

}  // namespace shapekit
