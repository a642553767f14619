#include <shapekit/world.h>

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <stdexcept>

#include "base/limits.h"
#include "world/checks.h"
#include "world/motion.h"
#include "world/terrain_line.h"
#include "world/world_impl.h"

namespace shapekit {
namespace {

Bounds extent_of(const Terrain& terrain, const Ground& ground) {
    Bounds extent = ground.bounds();
    for (const Vec2 point : terrain.points) extent = merged(extent, point);
    return extent;
}

/// Also clears the flag if a game object throws.
class SetWhileAlive {
public:
    explicit SetWhileAlive(bool& flag) : flag_(flag) { flag_ = true; }
    SetWhileAlive(const SetWhileAlive&) = delete;
    SetWhileAlive& operator=(const SetWhileAlive&) = delete;
    ~SetWhileAlive() { flag_ = false; }

private:
    bool& flag_;
};

}  // namespace

WorldParts::WorldParts(const WorldSettings& settings, const Compound& terrain)
    : space(settings, terrain),
      map(settings.persist_events),
      particles(settings, extent_of(settings.terrain, space.env.ground)),
      kinematics(space, settings.rate),
      walking(space, map),
      objects(space, map, particles, kinematics, walking),
      rate(settings.rate) {
    objects.attach(terrain_id, settings.terrain.object);
}

void WorldParts::retune(const WorldSettings& settings) {
    space.retune(settings);
    particles = ParticleSystem(settings, extent_of(settings.terrain, space.env.ground));
    kinematics = Kinematics(space, settings.rate);
    rate = settings.rate;
}

BodyIndex WorldParts::index_of(BodyId body) const {
    if (body == terrain_id || is_emitter(body))
        throw std::out_of_range(
            fmt::format("{} is not a body", is_emitter(body) ? "an emitter" : "the terrain"));
    if (body >= space.bodies.id_count())
        throw std::out_of_range(fmt::format("this world has no body {}", body));
    return space.bodies.index_of(body);
}

BodyIndex WorldParts::index_of_solid(BodyId body) const {
    return body == terrain_id && space.bodies.has_terrain() ? 0 : index_of(body);
}

/// Returns a body that is no longer finite, if there is one.
std::optional<BodyIndex> WorldParts::move_bodies() {
    if (space.env.map_view) map.begin_step(space);
    if (const std::optional<BodyIndex> diverged = space.engine.step()) return diverged;
    if (space.env.map_view) return map.end_step(space, events);
    for (const ContactEvent& contact : space.engine.events()) {
        events.push_back({event_type(contact.phase), contact.sensor, space.bodies.id_of(contact.a),
                          space.bodies.id_of(contact.b), contact.point, contact.normal,
                          contact.depth, contact.speed, contact.impulse});
        events.back().shape_a = contact.shape_a;
        events.back().shape_b = contact.shape_b;
    }
    return std::nullopt;
}

void WorldParts::move_particles() {
    const auto of_bodies = static_cast<std::ptrdiff_t>(events.size());
    particles.end_step(space, events);
    if (space.env.map_view) {
        for (const Event& event : std::span(events).subspan(static_cast<std::size_t>(of_bodies)))
            if (event.a < first_emitter_id && event.impulse > 0)
                space.disturb(space.bodies.index_of(event.a));
    }
    std::ranges::inplace_merge(events, events.begin() + of_bodies, {}, pair_of);
}

Result<void> WorldParts::step(const World& world) {
    const Tick tick{steps + 1, static_cast<double>(steps) / rate, space.env.dt};
    if (auto updated = objects.update(world, tick); !updated) return updated;
    for (const auto& [body, change] : kinematics.begin_step()) walking.keep_on_lift(body, change);
    objects.walk();
    events.clear();
    const bool has_particles = particles.emitter_count() > 0;
    if (has_particles) {
        if (auto emitted = particles.begin_step(space); !emitted) return emitted;
    }
    if (const std::optional<BodyIndex> body = move_bodies())
        return Error{Errc::diverged,
                     fmt::format("the state of body '{}' is no longer finite at step {}",
                                 space.bodies[*body].name, tick.step)};
    kinematics.end_step();
    if (has_particles) move_particles();
    walking.end_step();
    for (const auto& [joint, last] : space.engine.breaks())
        breaks.push_back({joint, last.anchor_b, last.force, last.torque});
    assert(std::ranges::is_sorted(events, {}, pair_of));
    ++steps;
    Result<void> reported = objects.empty() ? Result<void>() : report(world);
    retire_removed();
    return reported;
}

Result<void> WorldParts::report(const World& world) {
    try {
        return objects.report(world);
    } catch (...) {
        retire_removed();  // The engine has, and will not say so again.
        throw;
    }
}

void WorldParts::retire_removed() {
    if (space.engine.retired().empty()) return;
    for (const BodyIndex body : space.engine.retired()) {
        objects.retire(body);
        walking.retire(body);
        kinematics.retire(body);
        state_hash.retire(space, body);
    }
    space.retire_removed();
}

World::World(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Result<World> World::create(const WorldSettings& settings) {
    if (auto valid = check_settings(settings); !valid) return valid.error();
    const Result<Compound> terrain = terrain_solid(settings);
    if (!terrain) return terrain.error();
    return World(std::make_unique<Impl>(settings, *terrain));
}

Result<BodyId> World::add(const BodySettings& body) {
    Space& space = impl_->space;
    if (auto valid = check_settings(body, space.env.map_view); !valid) return valid.error();
    if (alive_count() >= limits::bodies)
        return Error{Errc::invalid_argument,
                     fmt::format("a world is limited to {} bodies at once", limits::bodies)};
    if (space.bodies.size() >= first_emitter_id)
        return Error{Errc::invalid_argument, "this world has given out every id of a body"};
    const BodyIndex end = space.bodies.size();
    const BodyIndex index = space.add(body);
    const BodyId id = space.bodies.id_of(index);
    if (space.env.map_view && index == end) impl_->map.add(body);  // Else it was, when reserved.
    if (body.path) impl_->kinematics.follow(index, *body.path);
    impl_->walking.add(index, body);
    impl_->objects.attach(id, body.object);
    return id;
}

Result<BodyId> World::add_emitter(const EmitterSettings& emitter) {
    if (auto valid = check_settings(emitter, impl_->space.env.map_view, body_count()); !valid)
        return valid.error();
    if (impl_->particles.emitter_count() >= Participant::max_emitters)
        return Error{Errc::invalid_argument,
                     fmt::format("a world is limited to {} emitters", Participant::max_emitters)};
    const BodyId id = impl_->particles.add(emitter, impl_->space);
    impl_->objects.attach(id, emitter.object);
    return id;
}

void World::fire(BodyId emitter) { impl_->particles.fire(emitter); }

void World::remove(BodyId body) { impl_->space.remove(impl_->index_of(body)); }

Result<JointId> World::add_joint(const JointSettings& joint) {
    return impl_->space.joints.add(joint);
}

Result<void> World::set_motor(JointId joint, std::optional<JointMotor> motor) {
    return impl_->space.joints.set_motor(joint, motor);
}

void World::remove_joint(JointId joint) { impl_->space.joints.remove(joint); }

std::size_t World::joint_count() const { return impl_->space.joints.size(); }

const JointSettings& World::joint(JointId joint) const { return impl_->space.joints[joint]; }

JointState World::joint_state(JointId joint) const { return impl_->space.joints.state(joint); }

std::span<const JointBreak> World::breaks() const { return impl_->breaks; }

void World::prepare() {
    impl_->space.engine.prepare();
    impl_->state_hash.prepare(impl_->space);
}

Result<void> World::step() {
    if (impl_->is_stepping)
        return Error{Errc::invalid_argument, "a step cannot be taken during a step"};
    impl_->breaks.clear();
    const SetWhileAlive stepping(impl_->is_stepping);
    if (impl_->outcome) impl_->outcome = impl_->step(*this);
    if (!impl_->outcome) impl_->events.clear();
    return impl_->outcome;
}

std::span<const Event> World::events() const { return impl_->events; }

std::optional<Overlap> World::deepest_overlap() const {
    const std::optional<ContactEvent> contact = impl_->space.engine.deepest();
    if (!contact) return std::nullopt;
    return Overlap{impl_->space.bodies.id_of(contact->a), impl_->space.bodies.id_of(contact->b),
                   contact->depth};
}

std::vector<BodyId> World::stepped_bodies() const {
    std::vector<BodyId> bodies = impl_->space.engine.stepped_bodies();
    for (BodyId& body : bodies) body = impl_->space.bodies.id_of(body);
    return bodies;
}

std::uint64_t World::step_count() const { return impl_->steps; }

std::size_t World::body_count() const { return impl_->space.bodies.id_count(); }

std::size_t World::alive_count() const { return body_count() - impl_->space.removed_count(); }

const std::string& World::name(BodyId body) const {
    if (body == terrain_id) return impl_->terrain_name;
    if (is_emitter(body)) return impl_->particles.settings(body).name;
    return impl_->space.bodies[impl_->index_of(body)].name;
}

std::string World::name(BodyId body, std::uint64_t particle) const {
    return is_emitter(body) ? fmt::format("{}#{}", name(body), particle) : name(body);
}

Kind World::kind(BodyId body) const {
    if (body == terrain_id) return Kind::terrain;
    return is_emitter(body) ? Kind::particle : impl_->space.bodies[impl_->index_of(body)].kind;
}

BodyType World::type(BodyId body) const { return impl_->space.engine.type(impl_->index_of(body)); }

BodyState motion_of(const World& world, BodyId body) {
    return world.impl_->space.state(world.impl_->index_of(body));
}

BodyState World::state(BodyId body) const {
    BodyState state = motion_of(*this, body);
    if (!impl_->space.env.map_view)
        state.standing = impl_->walking.is_standing(impl_->index_of(body));
    return state;
}

Orientation World::orientation(BodyId body) const {
    return impl_->space.orientation(impl_->index_of(body));
}

std::size_t World::particle_count() const { return impl_->particles.count(); }

std::uint64_t World::emitted_count() const { return impl_->particles.emitted(); }

std::vector<Particle> World::particles() const { return impl_->particles.list(impl_->space); }

Result<Occupancy> World::occupancy() const { return impl_->particles.occupancy(impl_->space); }

std::uint64_t World::state_hash() const {
    return impl_->state_hash.of(impl_->space) + impl_->particles.hash(impl_->space);
}

}  // namespace shapekit
