#pragma once

#include <memory>
#include <span>

#include "base/function_ref.h"
#include "base/workers.h"
#include "dynamics/touch.h"
#include "dynamics/types.h"

namespace shapekit {

/// Rigid bodies in the plane. It knows nothing of names, filters or games.
///
/// Calls that change a body wake it. Most do nothing to a removed or a static body, and forces and
/// impulses act on dynamic bodies only.
class Engine {
public:
    explicit Engine(const EngineSettings& settings);
    Engine(Engine&& other) noexcept;
    Engine& operator=(Engine&& other) noexcept;
    ~Engine();

    /// These save and restore it, as base/copying.h tells.
    Engine(const Engine& live);
    Engine& operator=(const Engine& saved);

    BodyIndex add(const RigidBody& body);

    /// These two are for staging a world, as world/staging.h tells.
    void reserve(const Compound& shape);
    void retune(const EngineSettings& settings);

    /// Before the first step. Once any moving body has left the common realm, all of them must, and
    /// none may be added or reshaped.
    void set_realm(BodyIndex body, Realm realm);
    Realm realm(BodyIndex body) const;

    /// The next step ends its touches and wakes what it held up.
    void remove(BodyIndex body);

    /// The removed bodies that the last step was the last to deal with. They keep only their state.
    std::span<const BodyIndex> retired() const;

    /// Gives a body the shape, surfaces and mass of `settings`, and a static one the pose too. Any
    /// other keeps its pose and its motion, and must keep its centre of mass if it has joints.
    void reshape(BodyIndex body, const RigidBody& settings);

    /// For a dynamic body. Its inertia changes in proportion.
    void set_mass(BodyIndex body, double mass);

    /// Indexes the static bodies now, which the next step would otherwise do.
    void prepare();

    /// If any state is no longer finite, returns the first such body, or else the fastest; do not
    /// step again then.
    std::optional<BodyIndex> step();

    /// The last step's, ordered by a, then b.
    std::span<const ContactEvent> events() const;

    /// Every pair that touches after the last step, sleeping ones too, ordered by a, then b.
    std::vector<ContactEvent> touching() const;

    /// The same for the pairs with an awake body, at a cost that sleeping ones do not add to.
    std::vector<ContactEvent> touching_awake() const;

    /// Shows `is_sought` a moving body's touches, in no set order, until it says yes. The first
    /// call after a step takes time for each awake pair, and later ones only for the body's own.
    bool find_touch(BodyIndex body, FunctionRef<bool(const Touch&)> is_sought) const;

    std::vector<PlacedPiece> solid_pieces(BodyIndex body) const;

    /// The solid pieces near `bounds`, by body, of the other bodies that `body` does not ignore.
    std::vector<PlacedPiece> obstacles(BodyIndex body, const Bounds& bounds) const;

    /// Shows `visit` the pieces that may touch `bounds`, in no set order and perhaps more than
    /// once.
    void find_pieces(const Bounds& bounds, PieceVisitor visit) const;

    /// The same for bounds that slide by `move`, roughly in the order of meeting. It leaves out
    /// what is met only after `limit` of the move, which `visit` may lower.
    void find_pieces(const Bounds& bounds, Vec2 move, const double& limit,
                     PieceVisitor visit) const;

    /// The bodies that the last step moved, in rising order. Some may have fallen asleep in it.
    std::vector<BodyIndex> stepped_bodies() const;

    /// The deepest overlap among the pairs that the last step solved. Only a, b and depth are set.
    std::optional<ContactEvent> deepest() const;

    std::size_t body_count() const;
    BodyType type(BodyIndex body) const;
    RigidState state(BodyIndex body) const;

    /// 0 where nothing can move, or turn, the body.
    double inverse_mass(BodyIndex body) const;
    double inverse_inertia(BodyIndex body) const;

    void wake(BodyIndex body);
    void set_pose(BodyIndex body, const Pose& pose);

    /// The same for a moving body that may go far, so that `obstacles` finds it there.
    void place(BodyIndex body, const Pose& pose);

    void set_velocity(BodyIndex body, Vec2 velocity, double angular_velocity);

    /// Acts on the centre of mass throughout the next step. Calls add up.
    void apply_force(BodyIndex body, Vec2 force, double torque);

    /// Acts at once, at a point of the world.
    void apply_impulse(BodyIndex body, Vec2 impulse, Vec2 point);

    /// The settings name bodies by their indices; one of the two must be dynamic.
    JointIndex add_joint(const JointSettings& joint);

    /// These two do nothing to a broken joint. Removing a body removes its joints.
    void set_motor(JointIndex joint, const std::optional<JointMotor>& motor);
    void remove_joint(JointIndex joint);

    std::size_t joint_count() const;
    std::size_t whole_joint_count() const;
    JointState joint_state(JointIndex joint) const;

    /// Those that are whole.
    std::span<const JointIndex> joints_of(BodyIndex body) const;

    /// The joints that broke in the last step or were removed before it, in rising order.
    std::span<const BrokenJoint> breaks() const;

    /// Sets the friction of a moving body's contacts in the next step.
    void set_grip(BodyIndex body, GripRule rule);

    /// The rule is asked, perhaps many times, when two bodies come near each other, so it must keep
    /// no state. Without one, pairs are solid.
    void set_pair_rule(PairRule rule);

    /// While this is off, pairs are solid. A restore sets it, and leaves the rule itself alone.
    void ask_pair_rule(bool ask);

    /// The next step asks the rule again about every pair of `body`, ignored ones too.
    void refilter(BodyIndex body);

    /// The next step asks the rule again about the sensor and solid pairs with an awake body.
    void review_pairs();

    /// The engine's threads, for use between steps.
    Workers& workers();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
