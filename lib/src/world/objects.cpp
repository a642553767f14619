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

/// Carries out an object's requests of joints. Gives why one is invalid; empty if none is.
std::string work_joints(JointTable& joints, const auto& asked) {
    const auto unknown = [](JointId joint) {
        return fmt::format("names {}, which is not a joint's id", joint);
    };
    for (const auto& [joint, motor] : asked.motors) {
        if (joint >= joints.size()) return unknown(joint);
        if (const Result<void> set = joints.set_motor(joint, motor); !set)
            return "asks for a motor that is refused: " + set.error().message;
    }
    for (const JointId joint : asked.breaks) {
        if (joint >= joints.size()) return unknown(joint);
        joints.remove(joint);
    }
    return {};
}

void sort_unique(std::vector<std::size_t>& places) {
    if (!std::ranges::is_sorted(places)) std::ranges::sort(places);
    places.erase(std::ranges::unique(places).begin(), places.end());
}

}  // namespace

void Objects::attach(BodyId id, const std::shared_ptr<GameObject>& object) {
    if (!object) return;
    places_[id] = attachments_.all.size();
    agenda_[next_step_].push_back(attachments_.all.size());
    if (!object->scheduled_) unscheduled_.push_back(attachments_.all.size());
    const Attachment& attached = attachments_.all.emplace_back(Attachment{
        id, object, object->scheduled_ ? static_cast<ScheduledObject*>(object.get()) : nullptr});
    object->in_world_ = true;
    object->requests_ = {};
    object->mass_object_ = {};
    if (!attached.has_body()) {
        object->kind_ = is_emitter(id) ? Kind::particle : Kind::terrain;
        return;
    }
    const BodyIndex body = space_.bodies.index_of(id);
    object->kind_ = space_.bodies[body].kind;
    object->filter_ = space_.bodies.filter(body);
    if (attached.scheduled == nullptr || attached.scheduled->needs_footing()) walking_.track(body);
    sync(attached);
}

void Objects::retire(BodyIndex body) {
    const auto place = places_.extract(space_.bodies.id_of(body));
    if (!place) return;
    Attachment& attached = attachments_.all[place.mapped()];
    if (attached.object.use_count() == 1) orphans_.push_back(attached.object);
    Attachments::detach(attached);
    if (2 * places_.size() < attachments_.all.size()) close_gaps();
}

/// Drops the attachments that have lost their objects, and keeps the order of the rest.
void Objects::close_gaps() {
    std::vector<Attachment>& all = attachments_.all;
    std::size_t kept = 0;
    for (const Attachment& attached : all)
        if (attached.object) places_[attached.id] = kept++;
    const auto renumber = [&](std::vector<std::size_t>& places) {
        std::erase_if(places, [&](std::size_t place) { return !all[place].object; });
        for (std::size_t& place : places) place = places_[all[place].id];
    };
    renumber(unscheduled_);
    for (auto& [step, places] : agenda_) renumber(places);
    std::erase_if(all, [](const Attachment& attached) { return !attached.object; });
}

MassObject Objects::motion_of(BodyIndex body) const {
    const RigidState state = space_.engine.state(body);
    const double* own_spin = kinematics_.own_spin(body);
    const double inverse_mass = space_.engine.inverse_mass(body);
    return {.velocity = state.velocity,
            .angular_velocity = own_spin != nullptr ? *own_spin : state.angular_velocity,
            .climb = space_.vertical_of(body).climb,
            .mass = inverse_mass > 0 ? 1 / inverse_mass : 0};
}

void Objects::tell_of_change(BodyIndex body, const MassObject& before) {
    const auto place = places_.find(space_.bodies.id_of(body));
    if (place == places_.end()) return;
    const Attachment& attached = attachments_.all[place->second];
    GameObject& object = *attached.object;
    if (!object.requests_.filter) object.filter_ = space_.bodies.filter(body);
    MassObject& mass = object.mass_object_;
    const MassObject asked = mass;
    Orientation turned = object.orientation_;
    const double angle = object.state_.pose.angle;
    sync(attached);
    if (object.requests_.turn) {
        if (object.state_.pose.angle != angle && space_.bodies[body].faces_its_angle)
            turned.swivel(object.state_.pose.angle - angle);
        object.orientation_ = turned;
    }
    for (Walk& waiting : walks_)
        if (waiting.body == body) waiting.velocity += mass.velocity - before.velocity;
    mass.velocity += asked.velocity - before.velocity;
    mass.angular_velocity += asked.angular_velocity - before.angular_velocity;
    mass.climb = asked.climb;
}

bool Objects::is_live(const Attachment& attached) const {
    return !attached.has_body() ||
           !space_.engine.state(space_.bodies.index_of(attached.id)).removed;
}

void Objects::sync(const Attachment& attached) {
    if (!attached.has_body()) return;
    const BodyIndex body = space_.bodies.index_of(attached.id);
    GameObject& object = *attached.object;
    object.state_ = space_.state(body);
    if (!space_.env.map_view) object.state_.standing = walking_.is_tracked_standing(body);
    object.orientation_ = space_.orientation(body);

    MassObject& mass = object.mass_object_;
    const MassObject now = motion_of(body);
    mass.velocity = now.velocity;
    mass.angular_velocity = now.angular_velocity;
    mass.climb = now.climb;
    mass.mass = now.mass;
    mass.friction = space_.bodies[body].friction;
    if (space_.env.map_view) {
        mass.gravity_force = map_.map_body(body).slope_force;
        mass.friction_force = map_.map_body(body).friction_impulse.xy / space_.env.dt;
    } else {
        mass.gravity_force = mass.mass * space_.bodies[body].gravity_scale * space_.env.gravity.xy;
    }
}

/// Readies a scheduled object for a call.
void Objects::catch_up(const Attachment& attached, std::uint64_t step) {
    if (attached.scheduled == nullptr) return;
    attached.scheduled->step_ = step;
    sync(attached);
}

void Objects::book_next_update(std::size_t place) {
    Attachment& attached = attachments_.all[place];
    const std::optional<std::uint64_t> step =
        attached.scheduled != nullptr ? attached.scheduled->next_update() : next_step_;
    if (step && std::exchange(attached.booked, *step) != *step) agenda_[*step].push_back(place);
}

/// Why an object's requests are invalid; empty if they are not.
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

void Objects::move(BodyIndex body, MassObject& mass, std::optional<double> walk_speed,
                   std::optional<double> jump_speed, bool step_follows) {
    MapBody* map_body = space_.env.map_view ? &map_.map_body(body) : nullptr;
    if (jump_speed) jump(space_, body, *jump_speed, mass);
    walking_.let_go(body, mass);
    if (walk_speed) walking_.walk(body, *walk_speed, mass);
    if (jump_speed)
        jump(space_, body, *jump_speed, mass);  // A walk without weight sets every part.
    if (double* own_spin = kinematics_.own_spin(body)) *own_spin = mass.angular_velocity;
    if (kinematics_.has_path(body)) {
        mass.velocity = space_.engine.state(body).velocity;
        mass.acceleration = {};
    }
    apply_velocity(space_, body, map_body, mass);
    if (step_follows) apply_forces(space_, body, map_body, mass);
}

void Objects::walk() {
    for (const Walk& each : walks_) {
        MassObject& mass = each.object->mass_object_;
        mass.velocity += space_.engine.state(each.body).velocity - each.velocity;  // By its lift.
        move(each.body, mass, each.speed, each.jump, true);
    }
    walks_.clear();
}

Result<void> Objects::apply_requests(const World& world, const Attachment& attached,
                                     bool step_follows) {
    GameObject& object = *attached.object;
    std::string fault = fault_of(object);
    if (fault.empty()) fault = work_joints(space_.joints, object.requests_);
    if (!fault.empty())
        return Error{Errc::invalid_input, fmt::format("at step {}, the object of '{}' {}",
                                                      world.step_count() + (step_follows ? 1 : 0),
                                                      world.name(attached.id), fault)};
    const GameObject::Requests asked = std::exchange(object.requests_, {});
    for (const BodyId emitter : asked.fire) particles_.fire(emitter);
    if (!attached.has_body()) return {};

    const BodyIndex body = space_.bodies.index_of(attached.id);
    const BodyType type = space_.engine.type(body);
    if (asked.filter) space_.set_filter(body, object.filter_);
    if (asked.turn && type == BodyType::kinematic) {
        kinematics_.turn(body, *asked.turn, object.orientation_);
    } else if (asked.turn) {
        turn(space_, body, *asked.turn, object.orientation_);
    }
    if (!step_follows) object.requests_.walk = asked.walk;
    const std::optional<double> walk_speed = step_follows ? asked.walk : std::nullopt;
    if (type == BodyType::fixed) {
        object.mass_object_ = {};
    } else if (walk_speed && type == BodyType::dynamic && !asked.remove) {
        walks_.push_back(
            {body, &object, *walk_speed, asked.jump, space_.engine.state(body).velocity});
    } else {
        move(body, object.mass_object_, walk_speed, asked.jump, step_follows);
    }
    if (asked.remove) space_.remove(body);
    return {};
}

/// By place, since an object that knows its world may add to the attachments.
Result<void> Objects::update_one(const World& world, const Tick& tick, std::size_t place) {
    if (!is_live(attachments_.all[place])) return {};
    catch_up(attachments_.all[place], tick.step);
    attachments_.all[place].object->update(tick);
    Result<void> done = apply_requests(world, attachments_.all[place], true);
    if (done) book_next_update(place);
    return done;
}

Result<void> Objects::update(const World& world, const Tick& tick) {
    next_step_ = tick.step + 1;
    for (const BodyIndex body : walking_.begin_step())
        attachments_.all[places_.at(space_.bodies.id_of(body))].object->state_.standing = true;
    auto due = agenda_.extract(tick.step);
    if (!due) return {};
    sort_unique(due.mapped());
    for (auto next = due.mapped().begin(); next != due.mapped().end(); ++next) {
        try {
            if (auto done = update_one(world, tick, *next); !done) return done;
        } catch (...) {
            agenda_[tick.step].assign(next, due.mapped().end());
            throw;
        }
    }
    return {};
}

Result<void> Objects::report(const World& world) {
    for (const std::size_t i : unscheduled_) {
        const Attachment& attached = attachments_.all[i];
        if (attached.object && !attached.object->state_.removed) sync(attached);
    }

    const std::uint64_t step = world.step_count();
    std::vector<std::size_t> told;
    for (const Event& event : world.events()) {
        if (event.type != EventType::begin) continue;
        for (const bool is_a : {true, false}) {
            const auto found = places_.find(is_a ? event.a : event.b);
            if (found == places_.end()) continue;
            const std::size_t i = told.emplace_back(found->second);
            // Once only, or a second hit would undo what the first asked for.
            if (std::exchange(attachments_.all[i].last_hit, step) != step)
                catch_up(attachments_.all[i], step);
            attachments_.all[i].object->on_hit(hit_of(world, event, is_a));
        }
    }
    sort_unique(told);
    for (const std::size_t i : told) {
        if (auto done = apply_requests(world, attachments_.all[i], false); !done) return done;
        sync(attachments_.all[i]);
        agenda_[next_step_].push_back(i);  // A force or a walk waits for that step.
    }
    return {};
}

}  // namespace shapekit
