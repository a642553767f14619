#pragma once

#include <shapekit/body.h>
#include <shapekit/export.h>
#include <shapekit/filter.h>
#include <shapekit/joint.h>
#include <shapekit/orientation.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace shapekit {

/// How a body moves, and what acts on it.
struct MassObject {
    // Yours to change. A fixed body ignores them, and a kinematic one ignores force and torque.
    Vec2 velocity;                ///< Of the centre of mass.
    double angular_velocity = 0;  ///< Radians a second.
    double climb = 0;             ///< Map view: the upward speed.
    Vec2 acceleration;            ///< Acts for one step, then returns to 0.
    Vec2 force;                   ///< Likewise, at the centre of mass.
    double torque = 0;            ///< Likewise.

    // The world's to change; it writes them after each step.
    double mass = 0;      ///< 0 unless the body is dynamic.
    double friction = 0;  ///< The body's coefficient.
    Vec2 gravity_force;   ///< In the plane: its weight or, in the map view, the pull downhill.
    Vec2 friction_force;  ///< Map view: from what it stands on.

    /// Changes the velocity at once, as an impulse at the centre of mass would.
    void apply_impulse(Vec2 impulse) {
        if (mass > 0) velocity += impulse / mass;
    }
};

/// The step that is about to be taken.
struct Tick {
    std::uint64_t step = 0;  ///< From 1.
    double time = 0;         ///< At its start, in seconds.
    double duration = 0;     ///< 1 / rate.
};

/// A `begin` event, as one of its two sides sees it.
struct Hit {
    BodyId other = 0;                ///< A body, an emitter or `terrain_id`.
    Kind kind = Kind::prop;          ///< Of the other.
    std::string name;                ///< Of the other, such as "crate", "gun#3" or "terrain".
    std::uint64_t own_particle = 0;  ///< For an emitter's object: which particle was hit.
    bool sensor = false;             ///< Whether either is a sensor.
    Vec2 point;
    double elevation = 0;  ///< Map view: of `point`.
    Vec2 normal;           ///< Towards the other. With `normal_up`, a unit vector.
    double normal_up = 0;  ///< Map view: the normal's upward part.
    double speed = 0;      ///< How fast they were approaching along the normal.
    double impulse = 0;    ///< Along the normal, over the step.
};

/// The game's side of a body. It moves itself and is told of its hits, but sees neither the world
/// nor other objects: comparing them is the world's work.
///
/// Changes may be made at any time. Those made in `on_hit` take effect as that step ends, and the
/// rest as the next step begins. An object of the terrain or of an emitter has no body: it can
/// `fire` and work joints, and its other changes are ignored.
///
/// The world lets go of it in the step that follows, or makes, the removal of its body. A restore
/// brings back what this class holds, and leaves the members of your own class alone.
class SHAPEKIT_API GameObject {
public:
    GameObject() = default;
    virtual ~GameObject();

    /// Called before each step until the body is removed, in the order of adding.
    virtual void update(const Tick& tick);

    /// Called after a step for each of its `begin` events that involves this object, in order.
    virtual void on_hit(const Hit& hit);

    // As the last step left them, or as the body was added.
    Kind kind() const { return kind_; }
    const BodyState& state() const { return state_; }
    const Orientation& orientation() const { return orientation_; }  ///< With `turn`s since.
    const Filter& filter() const { return filter_; }

    MassObject& mass_object() { return mass_object_; }
    const MassObject& mass_object() const { return mass_object_; }

    /// Rotates the orientation, and turns the body about its centre of mass to the new yaw. In the
    /// side view a player who has weight only faces another way: a yaw of pi is to the left.
    /// A kinematic body makes the turn during the next step, so that it strikes and carries.
    void turn(double pitch, double yaw);

    /// Moves at `speed` the way it faces, for one step; backwards if negative. It still falls. The
    /// speed is relative to what it stands on, or last stood on.
    void walk(double speed) { requests_.walk = speed; }

    /// Sets its speed against gravity, whether or not it stands on anything: see `state`.
    void jump(double speed) { requests_.jump = speed; }

    /// As `World::fire`.
    void fire(BodyId emitter) { requests_.fire.push_back(emitter); }

    /// As `World::set_motor`, for any joint of its world.
    void set_motor(JointId joint, std::optional<JointMotor> motor) {
        requests_.motors.emplace_back(joint, motor);
    }

    /// As `World::remove_joint`: breaks any joint of its world.
    void remove_joint(JointId joint) { requests_.breaks.push_back(joint); }

    /// Contacts that the new filter forbids end in the next step.
    void set_filter(Filter filter);

    /// As `World::remove`.
    void remove() { requests_.remove = true; }

private:
    friend class Attachments;
    friend class Objects;
    friend class ScheduledObject;

    // Only a snapshot copies one.
    GameObject(const GameObject&) = default;
    GameObject& operator=(const GameObject&) = default;

    struct Requests {
        std::optional<double> walk;
        std::optional<double> jump;
        std::optional<double> turn;  ///< Of the body's angle.
        std::vector<BodyId> fire;
        std::vector<std::pair<JointId, std::optional<JointMotor>>> motors;
        std::vector<JointId> breaks;
        bool filter = false;
        bool remove = false;
    };

    bool in_world_ : 1 = false;
    bool scheduled_ : 1 = false;  ///< In place of a cast, since games often build without RTTI.
    Kind kind_ = Kind::prop;
    BodyState state_;
    Orientation orientation_;
    Filter filter_;
    MassObject mass_object_;
    Requests requests_;
};

}  // namespace shapekit
