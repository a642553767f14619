#include <fmt/core.h>

#include "world/checks.h"
#include "world/movement.h"
#include "world/world_impl.h"

// What a program does to a body between steps. It takes the way of a game object's requests, so
// that walkers, the map view and the body's own object all see it.

namespace shapekit {
namespace {

Error refusal(const Space& space, BodyIndex body, std::string_view why) {
    return {Errc::invalid_argument, fmt::format("body '{}': {}", space.bodies[body].name, why)};
}

Error terrain_refusal() { return {Errc::invalid_argument, "the terrain cannot be changed"}; }

/// Lets `change` work on the body's motion as a game object would, unless the body is removed.
void change_motion(WorldParts& world, BodyIndex body, const auto& change) {
    if (world.space.engine.state(body).removed) return;
    const MassObject before = world.objects.motion_of(body);
    MassObject after = before;
    change(after);
    world.space.engine.wake(body);
    world.space.disturb(body);
    world.objects.move(body, after, std::nullopt, std::nullopt, true);
    world.objects.tell_of_change(body, before);
}

/// The moment of `push` at a point, about the body's centre of mass.
double moment_of(const Space& space, BodyIndex body, Vec2 push, std::optional<Vec2> point) {
    return point ? cross(*point - space.engine.state(body).center, push) : 0;
}

/// For any id that a query or an event may give.
bool is_dynamic(const World& world, BodyId id) {
    if (id < first_emitter_id) return world.type(id) == BodyType::dynamic;
    (void)world.name(id);  // Throws for an emitter that is not there.
    return false;
}

}  // namespace

Result<void> World::apply_impulse(BodyId body, Vec2 impulse, std::optional<Vec2> point) {
    if (auto valid = check_finite(name(body), "impulse", impulse, point); !valid) return valid;
    if (!is_dynamic(*this, body)) return {};
    const BodyIndex index = impl_->index_of(body);
    const Space& space = impl_->space;
    change_motion(*impl_, index, [&](MassObject& mass) {
        mass.apply_impulse(impulse);
        mass.angular_velocity +=
            space.engine.inverse_inertia(index) * moment_of(space, index, impulse, point);
    });
    return {};
}

Result<void> World::apply_force(BodyId body, Vec2 force, std::optional<Vec2> point) {
    if (auto valid = check_finite(name(body), "force", force, point); !valid) return valid;
    if (!is_dynamic(*this, body)) return {};
    const BodyIndex index = impl_->index_of(body);
    change_motion(*impl_, index, [&](MassObject& mass) {
        mass.force = force;
        mass.torque = moment_of(impl_->space, index, force, point);
    });
    return {};
}

Result<void> World::apply_torque(BodyId body, double torque) {
    if (auto valid = check_finite(name(body), "torque", {torque}); !valid) return valid;
    if (is_dynamic(*this, body))
        change_motion(*impl_, impl_->index_of(body),
                      [&](MassObject& mass) { mass.torque = torque; });
    return {};
}

Result<void> World::set_velocity(BodyId body, Vec2 velocity,
                                 std::optional<double> angular_velocity) {
    if (body == terrain_id) return terrain_refusal();
    const BodyIndex index = impl_->index_of(body);
    const double spin = angular_velocity.value_or(0);
    if (auto valid = check_finite(name(body), "velocity", velocity); !valid) return valid;
    if (auto valid = check_finite(name(body), "angular_velocity", {spin}); !valid) return valid;
    if (impl_->space.engine.state(index).removed) return {};
    if (impl_->kinematics.has_path(index))
        return refusal(impl_->space, index, "its path decides its velocity");
    if (type(body) == BodyType::fixed) {
        if (velocity == Vec2{} && spin == 0) return {};
        return refusal(impl_->space, index, "a fixed body has no velocity; make it kinematic");
    }
    change_motion(*impl_, index, [&](MassObject& mass) {
        mass.velocity = velocity;
        mass.angular_velocity = angular_velocity.value_or(mass.angular_velocity);
    });
    return {};
}

Result<void> World::set_pose(BodyId body, const Pose& pose, std::optional<double> elevation) {
    if (body == terrain_id) return terrain_refusal();
    const BodyIndex index = impl_->index_of(body);
    Space& space = impl_->space;
    if (space.engine.state(index).removed) return {};
    if (auto valid = check_placement(name(body), pose, elevation, space.env.map_view); !valid)
        return valid;
    if (impl_->kinematics.has_path(index))
        return refusal(space, index, "its path decides its pose");
    if (type(body) == BodyType::fixed && !space.engine.joints_of(index).empty())
        return refusal(space, index,
                       "a fixed body cannot take its joints along; make it kinematic");
    const MassObject before = impl_->objects.motion_of(index);
    space.place(index, pose, elevation);
    if (space.env.map_view) impl_->map.place(index, elevation.has_value());
    impl_->walking.place(index);
    impl_->particles.refit();
    impl_->objects.tell_of_change(index, before);
    return {};
}

Result<void> World::set_filter(BodyId body, const Filter& filter) {
    if (body == terrain_id) return terrain_refusal();
    const BodyIndex index = impl_->index_of(body);
    if (impl_->space.engine.state(index).removed) return {};
    if (filter.table) {
        if (const Result<void> valid = filter.table->check(filter); !valid)
            return refusal(impl_->space, index, valid.error().message);
    }
    impl_->space.set_filter(index, filter);
    impl_->space.disturb(index);
    impl_->objects.tell_of_change(index, impl_->objects.motion_of(index));
    return {};
}

Result<void> World::set_mass(BodyId body, double mass) {
    if (body == terrain_id) return terrain_refusal();
    const BodyIndex index = impl_->index_of(body);
    Space& space = impl_->space;
    if (space.engine.state(index).removed) return {};
    if (!is_dynamic(*this, body)) return refusal(space, index, "only a dynamic body has a mass");
    if (auto valid = check_mass(name(body), mass); !valid) return valid;
    space.engine.set_mass(index, mass);
    space.disturb(index);
    impl_->objects.tell_of_change(index, impl_->objects.motion_of(index));
    return {};
}

Result<void> World::set_shape(BodyId body, const Compound& shape,
                              const std::vector<Material>& shape_materials) {
    if (body == terrain_id) return terrain_refusal();
    const BodyIndex index = impl_->index_of(body);
    Space& space = impl_->space;
    const RigidState state = space.engine.state(index);
    if (state.removed) return {};
    BodySettings settings = space.settings_of(index);
    settings.shape = shape;
    settings.shape_materials = shape_materials;
    if (auto valid = check_settings(settings, false); !valid) return valid;
    settings.pose = state.pose;
    if (!space.engine.joints_of(index).empty() || impl_->kinematics.has_path(index))
        settings.center_of_mass =
            Rotation::of(-state.pose.angle)(state.center - state.pose.position);
    const MassObject before = impl_->objects.motion_of(index);
    space.reshape(index, settings);
    impl_->walking.reshape(index);
    impl_->particles.refit();
    impl_->objects.tell_of_change(index, before);
    return {};
}

const Compound& World::shape(BodyId body) const {
    return impl_->space.bodies[impl_->index_of_solid(body)].shape;
}

const Filter& World::filter(BodyId body) const {
    return impl_->space.bodies.filter(impl_->index_of_solid(body));
}

double World::mass(BodyId body) const {
    if (!is_dynamic(*this, body)) return 0;
    const BodyIndex index = impl_->index_of(body);
    const double inverse = impl_->space.engine.inverse_mass(index);
    return inverse > 0 && !impl_->space.engine.state(index).removed ? 1 / inverse : 0;
}

double World::inertia(BodyId body) const {
    if (mass(body) == 0) return 0;
    const double inverse = impl_->space.engine.inverse_inertia(impl_->index_of(body));
    return inverse > 0 ? 1 / inverse : 0;
}

Vec2 World::center_of_mass(BodyId body) const {
    return impl_->space.centroid(impl_->index_of_solid(body));
}

}  // namespace shapekit
