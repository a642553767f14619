#include "dynamics/engine.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/pacer.h"
#include "dynamics/piece_finder.h"
#include "dynamics/pipeline.h"

namespace shapekit {
namespace {

bool is_finite(const RigidState& state) {
    return is_finite(state.pose.position) && is_finite(state.velocity) &&
           std::isfinite(state.pose.angle + state.angular_velocity);
}

}  // namespace

struct Engine::Impl : Pipeline {
    using Pipeline::Pipeline;

    /// Wakes a body that is about to be changed, and gives its slot; nothing if it cannot move.
    std::optional<Slot> disturb(BodyIndex body) {
        const BodyInfo& about = context.bodies.info[body];
        if (about.removed || about.type == BodyType::fixed) return std::nullopt;
        sleep.wake(about.slot);
        return about.slot;
    }

    /// The first body that is not finite, or else the first that moved too far for floats to
    /// follow.
    BodyIndex diverged() const {
        const Bodies& bodies = context.bodies;
        Slot fastest = bodies.awake_slots.front();
        const auto speed = [&](Slot slot) {
            const Twist& v = bodies.velocity[slot];
            return length(v.at({})) + std::abs(double{v.angle}) * bodies.extents[slot].max_extent;
        };
        for (const Slot slot : bodies.awake_slots) {
            if (!is_finite(bodies.state(bodies.owner[slot]))) return bodies.owner[slot];
            if (speed(slot) > speed(fastest)) fastest = slot;
        }
        return bodies.owner[fastest];
    }

    bool paced_step() {
        using Clock = std::chrono::steady_clock;
        Workers& workers = context.workers;
        if (workers.size() == 1) return step();
        bool finite = true;
        const Clock::time_point start = Clock::now();
        workers.work_alone(context.settings.paced && !pacer.threaded());
        workers.keep_ready([&] { finite = step(); });
        workers.work_alone(false);
        pacer.record(std::chrono::duration<double>(Clock::now() - start).count());
        return finite;
    }

    /// Call when a body's pieces have been made.
    void add_pieces(const BodyInfo& body) {
        broad_phase.add(body);
        if (body.type != BodyType::fixed) neighbors.add(body);
        finder.add(body);
    }

    /// Frees what was removed before the step, now that the step has dropped its pairs.
    void release_removed() {
        for (const BodyInfo& old : std::exchange(reshaped, {})) context.bodies.release(old);
        retired = std::exchange(removed, {});
        for (const BodyIndex body : retired) context.bodies.retire(body);
        for (const BrokenJoint& broken : breaks)
            context.joints.release_anchors(broken.joint, context.bodies);
    }

    Scratch<Pacer> pacer;
    Cache<PieceFinder> finder;
    std::vector<BodyIndex> forced;
    std::vector<BodyIndex> removed;  ///< Since the last step.
    std::vector<BodyInfo> reshaped;  ///< Likewise, as they were before.
    std::vector<BodyIndex> retired;
};

Engine::Engine(const EngineSettings& settings) : impl_(std::make_unique<Impl>(settings)) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

Engine::Engine(const Engine& live) : impl_(std::make_unique<Impl>(*live.impl_)) {}

Engine& Engine::operator=(const Engine& saved) {
    if (this != &saved) *impl_ = *saved.impl_;
    impl_->reschedule();
    return *this;
}

BodyIndex Engine::add(const RigidBody& body) {
    Context& context = impl_->context;
    const BodyIndex index = context.bodies.add(body, context.settings, context.tuning);
    const BodyInfo& about = context.bodies.info[index];
    impl_->add_pieces(about);
    if (body.type == BodyType::kinematic) impl_->sleep.kinematics.push_back(about.slot);
    return index;
}

void Engine::reserve(const Compound& shape) {
    impl_->broad_phase.reserve(impl_->context.bodies.reserve(shape));
}

void Engine::retune(const EngineSettings& settings) {
    impl_->context.settings = settings;
    impl_->context.tuning = Tuning(settings);
}

void Engine::set_realm(BodyIndex body, Realm realm) {
    BodyInfo& about = impl_->context.bodies.info.edit(body);
    about.realm = realm;
    if (about.type != BodyType::fixed) impl_->broad_phase.add_to_realm(about);
}

Realm Engine::realm(BodyIndex body) const { return impl_->context.bodies.info[body].realm; }

void Engine::remove(BodyIndex body) {
    Bodies& bodies = impl_->context.bodies;
    if (bodies.info[body].removed) return;
    const Joints& joints = impl_->context.joints;
    while (!joints.of_body(body).empty()) impl_->break_joint(joints.of_body(body).back());
    if (const auto slot = impl_->disturb(body)) bodies.set_awake(*slot, false);
    bodies.remove(body);
    if (bodies.info[body].type == BodyType::kinematic)
        std::erase(impl_->sleep.kinematics, bodies.info[body].slot);
    impl_->broad_phase.remove(bodies.info[body]);
    impl_->renew_pairs(body);
    impl_->removed.push_back(body);
}

std::span<const BodyIndex> Engine::retired() const { return impl_->retired; }

void Engine::reshape(BodyIndex body, const RigidBody& settings) {
    Bodies& bodies = impl_->context.bodies;
    const RigidState before = bodies.state(body);
    if (before.removed) return;
    const auto slot = impl_->disturb(body);
    impl_->broad_phase.remove(impl_->reshaped.emplace_back(bodies.info[body]));
    impl_->renew_pairs(body);
    bodies.reshape(body, settings);
    impl_->add_pieces(bodies.info[body]);
    impl_->context.joints.reweigh(body);
    if (!slot) return;
    const Vec2 shift = bodies.state(body).center - before.center;
    bodies.velocity[*slot].add(before.angular_velocity * perpendicular(shift));
}

void Engine::set_mass(BodyIndex body, double mass) {
    const auto slot = impl_->disturb(body);
    if (!slot) return;
    Bodies& bodies = impl_->context.bodies;
    const double ratio = 1 / (mass * inverse_mass(body));
    bodies.material.edit(*slot) = {static_cast<float>(1 / mass),
                                   static_cast<float>(ratio * inverse_inertia(body))};
    if (std::ranges::find(impl_->forced, body) != impl_->forced.end()) {
        Twist& gain = bodies.velocity_gain[*slot];
        const Vec2 pushed = gain.at({}) - bodies.info[body].weight.at({});
        gain.add((ratio - 1) * pushed, (ratio - 1) * gain.angle);
    }
    impl_->context.joints.reweigh(body);
    // The impulses that held the old mass would throw a lighter body.
    if (ratio > 1) impl_->renew_pairs(body);
}

void Engine::prepare() {
    impl_->broad_phase.index();
    impl_->context.joints.make_room(impl_->context.bodies);
}

std::optional<BodyIndex> Engine::step() {
    const bool finite = impl_->paced_step();
    Bodies& bodies = impl_->context.bodies;
    for (const BodyIndex body : impl_->forced)
        bodies.velocity_gain[bodies.info[body].slot] = bodies.info[body].weight;
    impl_->forced.clear();
    impl_->neighbors.end_step();
    impl_->grips.clear();
    impl_->finder.end_step(bodies);
    impl_->release_removed();
    if (finite) return std::nullopt;
    return impl_->diverged();
}

std::span<const ContactEvent> Engine::events() const { return impl_->contact_events.events; }
std::vector<ContactEvent> Engine::touching() const { return impl_->contact_events.touching(); }

std::vector<ContactEvent> Engine::touching_awake() const {
    return impl_->contact_events.touching(false);
}

bool Engine::find_touch(BodyIndex body, FunctionRef<bool(const Touch&)> is_sought) const {
    return impl_->neighbors.find_touch(body, is_sought);
}

std::vector<PlacedPiece> Engine::solid_pieces(BodyIndex body) const {
    const Bodies& bodies = impl_->context.bodies;
    std::vector<PlacedPiece> pieces;
    for (const PieceIndex piece : bodies.info[body].pieces())
        if (!bodies.surface(piece).sensor) pieces.push_back(impl_->neighbors.place(piece));
    return pieces;
}

std::vector<PlacedPiece> Engine::obstacles(BodyIndex body, const Bounds& bounds) const {
    const Bodies& bodies = impl_->context.bodies;
    std::vector<PlacedPiece> pieces;
    for (const PieceIndex piece : impl_->neighbors.pieces_near(bounds)) {
        const BodyIndex other = bodies.pieces[piece].body;
        if (other == body || !bodies.is_current(piece) || bodies.surface(piece).sensor ||
            impl_->mode_of(body, other) == PairMode::ignore)
            continue;
        pieces.push_back(impl_->neighbors.place(piece));
        pieces.back().bears =
            bodies.surface(piece).is_one_way() && type(body) == BodyType::dynamic &&
            find_touch(body, [&](const Touch& touch) { return touch.piece == piece; });
    }
    return pieces;
}

void Engine::find_pieces(const Bounds& bounds, PieceVisitor visit) const {
    impl_->finder.find(impl_->context.bodies, impl_->broad_phase, bounds, visit);
}

void Engine::find_pieces(const Bounds& bounds, Vec2 move, const double& limit,
                         PieceVisitor visit) const {
    impl_->finder.find(impl_->context.bodies, impl_->broad_phase, BoxSweep(bounds, move), limit,
                       visit);
}

std::vector<BodyIndex> Engine::stepped_bodies() const {
    const Bodies& bodies = impl_->context.bodies;
    std::vector<BodyIndex> stepped(bodies.awake_slots.size());
    std::ranges::transform(bodies.awake_slots, stepped.begin(),
                           [&](Slot slot) { return bodies.owner[slot]; });
    if (!std::ranges::is_sorted(stepped)) std::ranges::sort(stepped);
    return stepped;
}

std::optional<ContactEvent> Engine::deepest() const { return impl_->deepest; }
std::size_t Engine::body_count() const { return impl_->context.bodies.info.size(); }
BodyType Engine::type(BodyIndex body) const { return impl_->context.bodies.info[body].type; }
RigidState Engine::state(BodyIndex body) const { return impl_->context.bodies.state(body); }

double Engine::inverse_mass(BodyIndex body) const {
    const Bodies& bodies = impl_->context.bodies;
    return bodies.info[body].retired ? 0 : bodies.material[bodies.info[body].slot].inverse_mass;
}

double Engine::inverse_inertia(BodyIndex body) const {
    const Bodies& bodies = impl_->context.bodies;
    return bodies.info[body].retired ? 0 : bodies.material[bodies.info[body].slot].inverse_inertia;
}

void Engine::wake(BodyIndex body) { impl_->disturb(body); }

void Engine::set_pose(BodyIndex body, const Pose& pose) {
    const auto slot = impl_->disturb(body);
    if (!slot) return;
    impl_->context.bodies.set_pose(body, pose);
    impl_->context.bodies.delta_position[*slot].teleported = teleport;
    impl_->finder.move(impl_->context.bodies.info[body]);
}

void Engine::place(BodyIndex body, const Pose& pose) {
    set_pose(body, pose);
    impl_->neighbors.add(impl_->context.bodies.info[body]);
}

void Engine::set_velocity(BodyIndex body, Vec2 velocity, double angular_velocity) {
    const auto slot = impl_->disturb(body);
    if (!slot) return;
    Twist next;
    const bool turns = type(body) != BodyType::dynamic || inverse_inertia(body) > 0;
    next.add(velocity, turns ? angular_velocity : 0);
    impl_->context.bodies.velocity[*slot] = next;
}

void Engine::apply_force(BodyIndex body, Vec2 force, double torque) {
    const auto slot = impl_->disturb(body);
    if (!slot) return;
    const double seconds = impl_->context.tuning.substep;
    impl_->context.bodies.velocity_gain[*slot].add(seconds * inverse_mass(body) * force,
                                                   seconds * inverse_inertia(body) * torque);
    impl_->forced.push_back(body);
}

void Engine::apply_impulse(BodyIndex body, Vec2 impulse, Vec2 point) {
    const auto slot = impl_->disturb(body);
    if (!slot) return;
    const Bodies& bodies = impl_->context.bodies;
    Twist next = bodies.velocity[*slot];
    next.add(inverse_mass(body) * impulse,
             inverse_inertia(body) * cross(point - bodies.position[*slot].value(), impulse));
    impl_->context.bodies.velocity[*slot] = next;
}

JointIndex Engine::add_joint(const JointSettings& joint) {
    const JointIndex index = impl_->context.joints.add(joint, impl_->context.bodies);
    impl_->disturb_joint(index);
    return index;
}

void Engine::set_motor(JointIndex joint, const std::optional<JointMotor>& motor) {
    Joints& joints = impl_->context.joints;
    if (joints.all[joint].broken) return;
    joints.set_motor(joint, motor);
    impl_->sleep.wake(joints.all[joint]);
}

void Engine::remove_joint(JointIndex joint) {
    if (!impl_->context.joints.all[joint].broken) impl_->break_joint(joint);
}

std::size_t Engine::joint_count() const { return impl_->context.joints.all.size(); }
std::size_t Engine::whole_joint_count() const { return impl_->context.joints.whole_count(); }

JointState Engine::joint_state(JointIndex joint) const {
    return impl_->context.joints.state(joint, impl_->context.bodies);
}

std::span<const JointIndex> Engine::joints_of(BodyIndex body) const {
    return impl_->context.joints.of_body(body);
}

std::span<const BrokenJoint> Engine::breaks() const { return impl_->breaks; }

void Engine::set_grip(BodyIndex body, GripRule rule) {
    impl_->grips.set_rule(impl_->context.bodies.info[body].slot, std::move(rule));
}

void Engine::set_pair_rule(PairRule rule) {
    static_cast<PairRule&>(impl_->rule) = std::move(rule);
    ask_pair_rule(true);
}

void Engine::ask_pair_rule(bool ask) { impl_->asks_rule = ask; }

void Engine::refilter(BodyIndex body) {
    if (impl_->context.bodies.info[body].removed) return;
    impl_->disturb(body);
    impl_->renew_pairs(body);
}

void Engine::review_pairs() { impl_->review = true; }

Workers& Engine::workers() { return impl_->context.workers; }

}  // namespace shapekit
