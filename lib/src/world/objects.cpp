#include "world/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "world/movement.h"

namespace shapekit {
namespace {

Hit hit_of(const World& world, const Event& event, bool seen_by_a) {
    const BodyId other = seen_by_a ? event.b : event.a;
    return {.other = other,
            .kind = world.kind(other),
            .name = world.name(other, seen_by_a ? event.particle_b : event.particle_a),
            .own_particle = seen_by_a ? event.particle_a : event.particle_b,
            .sensor = event.sensor,
            .point = event.point,
            .elevation = event.elevation,
            .normal = seen_by_a ? event.normal : -event.normal,
            .normal_up = seen_by_a ? event.normal_up : -event.normal_up,
            .speed = event.speed,
            .impulse = event.impulse};
}

}  // namespace

Objects::~Objects() {
    for (const Link& link : links_) link.object->in_world_ = false;
}

void Objects::attach(BodyId id, const std::shared_ptr<GameObject>& object) {
    if (!object) return;
    places_[id] = links_.size();
    const Link& link = links_.emplace_back(Link{id, object});
    object->in_world_ = true;
    object->requests_ = {};
    object->mass_object_ = {};
    if (!link.has_body()) {
        object->kind_ = is_emitter(id) ? Kind::particle : Kind::terrain;
        return;
    }
    const BodyIndex body = stage_.index_of(id);
    object->kind_ = stage_.traits(body).kind;
    object->filter_ = stage_.filter(body);
    show(link);
}

bool Objects::is_live(const Link& link) const {
    return !link.has_body() || !stage_.engine.state(stage_.index_of(link.id)).removed;
}

void Objects::show(const Link& link) {
    if (!link.has_body()) return;
    const BodyIndex body = stage_.index_of(link.id);
    GameObject& object = *link.object;
    object.state_ = stage_.state(body);
    object.orientation_ = stage_.orientation(body);

    MassObject& mass = object.mass_object_;
    const double inverse_mass = stage_.engine.inverse_mass(body);
    mass.velocity = object.state_.velocity;
    mass.angular_velocity = object.state_.angular_velocity;
    mass.climb = object.state_.climb;
    mass.mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
    mass.friction = stage_.traits(body).friction;
    if (stage_.map_view) {
        mass.gravity_force = map_.footing(body).pull;
        mass.friction_force = map_.footing(body).friction.flat / stage_.step_seconds;
    } else {
        mass.gravity_force = mass.mass * stage_.traits(body).gravity_scale * stage_.gravity.flat;
    }
}

/// What is impossible in what an object asks, or nothing.
std::string Objects::fault_of(const GameObject& object) const {
    const GameObject::Requests& asked = object.requests_;
    for (const BodyId emitter : asked.fire) {
        if (!is_emitter(emitter) || emitter - first_emitter_id >= particles_.emitter_count())
            return fmt::format("fires {}, which is not an emitter's id", emitter);
    }
    if (asked.filter && object.filter_.table) {
        if (const auto valid = object.filter_.table->check(object.filter_); !valid)
            return fmt::format("sets a filter that its table refuses: {}", valid.error().message);
    }
    const MassObject& mass = object.mass_object_;
    const double rest = mass.angular_velocity + mass.climb + mass.torque + asked.walk.value_or(0) +
                        asked.jump.value_or(0);
    const bool finite =
        is_finite(mass.velocity + mass.acceleration + mass.force) && std::isfinite(rest);
    return finite ? "" : "asks for a speed or a force that is not finite";
}

Result<void> Objects::carry_out(const World& world, const Link& link, bool step_follows) {
    GameObject& object = *link.object;
    if (const std::string fault = fault_of(object); !fault.empty())
        return Error{Errc::invalid_input, fmt::format("at step {}, the object of '{}' {}",
                                                      world.step_count() + (step_follows ? 1 : 0),
                                                      world.name(link.id), fault)};
    const GameObject::Requests asked = std::exchange(object.requests_, {});
    for (const BodyId emitter : asked.fire) particles_.fire(emitter);
    if (!link.has_body()) return {};

    const BodyIndex body = stage_.index_of(link.id);
    Footing* footing = stage_.map_view ? &map_.footing(body) : nullptr;
    MassObject& mass = object.mass_object_;
    if (asked.filter) stage_.set_filter(body, object.filter_);
    if (asked.turn) turn(stage_, body, *asked.turn, object.orientation_);
    if (stage_.engine.type(body) != BodyType::fixed) {
        if (asked.walk && step_follows)
            walk(stage_, body, footing, *asked.walk, mass, obstructions_);
        if (!step_follows) object.requests_.walk = asked.walk;
        if (asked.jump) jump(stage_, *asked.jump, mass);
        take_velocity(stage_, body, footing, mass);
        if (step_follows) take_forces(stage_, body, footing, mass);
    } else {
        mass = {};
    }
    if (asked.remove) stage_.remove(body);
    return {};
}

Result<void> Objects::update(const World& world, const Tick& tick) {
    const std::size_t count = links_.size();
    // NOLINTNEXTLINE(modernize-loop-convert): an object that knows its world may add to the list.
    for (std::size_t i = 0; i < count; ++i) {
        if (!is_live(links_[i])) continue;
        links_[i].object->update(tick);
        if (auto done = carry_out(world, links_[i], true); !done) return done;
    }
    return {};
}

Result<void> Objects::report(const World& world) {
    obstructions_.end_step(stage_);
    for (const Link& link : links_)
        if (!link.object->state_.removed) show(link);

    std::vector<std::size_t> told;
    for (const Event& event : world.events()) {
        if (event.type != EventType::begin) continue;
        for (const bool is_a : {true, false}) {
            const auto found = places_.find(is_a ? event.a : event.b);
            if (found == places_.end()) continue;
            told.push_back(found->second);
            links_[told.back()].object->on_hit(hit_of(world, event, is_a));
        }
    }
    std::ranges::sort(told);
    told.erase(std::ranges::unique(told).begin(), told.end());
    for (const std::size_t i : told) {
        if (auto done = carry_out(world, links_[i], false); !done) return done;
        show(links_[i]);
    }
    return {};
}

}  // namespace shapekit
