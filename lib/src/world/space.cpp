#include "world/space.h"

#include <algorithm>
#include <cassert>

#include "world/pair_filter.h"

namespace shapekit {
namespace {

Isa isa_for(Simd simd) {
    if (simd == Simd::scalar) return Isa::scalar;
    if (simd == Simd::best || simd == Simd::avx512) return best_isa();
    return std::min(simd == Simd::sse4 ? Isa::sse4 : Isa::avx2, best_isa());
}

EngineSettings engine_settings(const WorldSettings& settings, Vec2 gravity) {
    return {.gravity = gravity,
            .rate = settings.rate,
            .units_per_meter = settings.units_per_meter,
            .sleep = settings.sleep,
            .persist_events = settings.persist_events && settings.view == View::side,
            .threads = settings.threads,
            .isa = isa_for(settings.simd)};
}

RigidBody rigid_body(const BodySettings& body) {
    return {.shape = body.shape,
            .type = body.type,
            .pose = body.pose,
            .velocity = body.velocity,
            .angular_velocity = body.angular_velocity,
            .density = body.density,
            .mass = body.mass,
            .friction = body.friction,
            .restitution = body.restitution,
            .damping = body.damping,
            .angular_damping = body.angular_damping,
            .gravity_scale = body.gravity_scale,
            .fixed_rotation = body.fixed_rotation,
            .sensor = body.sensor,
            .one_way = body.one_way,
            .surface_velocity = body.surface_velocity,
            .shape_materials = body.shape_materials,
            .center_of_mass = body.center_of_mass,
            .inertia = body.inertia};
}

}  // namespace

Space::Space(const WorldSettings& settings, const Compound& terrain)
    : env(settings),
      engine(engine_settings(settings, env.gravity.xy)),
      bodies(!terrain.pieces().empty()) {
    engine.set_pair_rule([this](BodyIndex a, BodyIndex b) { return pair_mode(*this, a, b); });
    engine.ask_pair_rule(env.map_view);  // Not until a world needs it, since each new pair asks.
    if (terrain.pieces().empty()) return;
    add({.shape = terrain,
         .type = BodyType::fixed,
         .friction = settings.terrain.friction,
         .filter = {all_groups, all_groups}});
}

BodyIndex Space::add(const BodySettings& body) {
    const BodyIndex index = engine.add(rigid_body(body));
    assert(index <= bodies.size());
    bodies.add(index, body, engine.state(index).pose.angle, env.gravity.xy);
    if (body.type == BodyType::fixed) ++fixed_changes_;
    if (body.filter != bodies.filter(index)) {
        bodies.set_filter(index, body.filter);  // It has no pairs yet to ask about again.
        engine.ask_pair_rule(true);
    }
    if (env.map_view)
        vertical.put(index, body.type != BodyType::fixed, starting_vertical(index, body));
    disturb(index);
    return index;
}

void Space::set_realm(BodyIndex body, Realm realm) {
    engine.set_realm(body, realm);
    insert_sorted(in_realms_, body);
}

void Space::reserve(const Compound& shape) {
    if (env.map_view) vertical.put(bodies.size(), true);
    engine.reserve(shape);
    bodies.reserve();
}

void Space::retune(const WorldSettings& settings) {
    env.retune(settings);
    engine.retune(engine_settings(settings, env.gravity.xy));
}

VerticalState Space::starting_vertical(BodyIndex index, const BodySettings& body) const {
    if (body.type == BodyType::fixed) {
        const auto [lowest, highest] = env.ground.range_under(body.shape, body.pose);
        if (body.elevation) return {*body.elevation, body.height, 0, *body.elevation <= highest};
        return {lowest, highest - lowest + body.height, 0, true};
    }
    const double floor = env.ground.height(engine.state(index).center);
    double elevation = body.elevation.value_or(floor);
    if (body.type == BodyType::dynamic) elevation = std::max(elevation, floor);
    return {elevation, body.height, 0, elevation <= floor};
}

void Space::remove(BodyIndex body) {
    if (engine.state(body).removed) return;
    engine.remove(body);
    ++removed_count_;
    disturb(body);
    if (engine.type(body) == BodyType::fixed) ++fixed_changes_;
}

void Space::set_filter(BodyIndex body, const Filter& filter) {
    if (engine.state(body).removed) return;
    bodies.set_filter(body, filter);
    engine.ask_pair_rule(true);
    engine.refilter(body);
    if (env.map_view && engine.type(body) == BodyType::fixed) disturbed.push_back(body);
}

Ground::HeightRange Space::ground_under(BodyIndex body) const {
    if (!env.map_view) return {};
    const RigidState now = engine.state(body);
    if (engine.type(body) == BodyType::fixed)
        return env.ground.range_under(bodies[body].shape, now.pose);
    return {env.ground.height(now.center), env.ground.height(now.center)};
}

/// Keeps a body as far above the ground as it was. A fixed one that is set into it stays so.
void Space::follow_ground(BodyIndex body, Ground::HeightRange before) {
    if (!env.map_view) return;
    const Ground::HeightRange now = ground_under(body);
    VerticalState& at = vertical.edit(body);
    if (at.elevation == before.lowest) {
        at.height += (now.highest - now.lowest) - (before.highest - before.lowest);
        at.elevation = now.lowest;
    } else {
        at.elevation += now.lowest - before.lowest;
    }
}

void Space::place(BodyIndex body, const Pose& pose, std::optional<double> elevation) {
    if (engine.type(body) == BodyType::fixed) {
        BodySettings settings = settings_of(body);
        settings.pose = pose;
        reshape(body, settings);
    } else {
        const Ground::HeightRange before = ground_under(body);
        engine.place(body, pose);
        follow_ground(body, before);
        disturb(body);
    }
    if (!env.map_view) return;
    const double floor = ground_under(body).highest;
    VerticalState& at = vertical.edit(body);
    at.elevation = elevation.value_or(at.elevation);
    if (engine.type(body) == BodyType::dynamic) at.elevation = std::max(at.elevation, floor);
    at.standing = at.elevation <= floor;
}

BodySettings Space::settings_of(BodyIndex body) const {
    BodySettings settings = bodies.settings_of(body);
    settings.type = engine.type(body);
    if (engine.inverse_mass(body) > 0) settings.mass = 1 / engine.inverse_mass(body);
    settings.fixed_rotation = engine.inverse_inertia(body) == 0;
    return settings;
}

void Space::reshape(BodyIndex body, const BodySettings& settings) {
    const Ground::HeightRange before = ground_under(body);
    engine.reshape(body, rigid_body(settings));
    bodies.reshape(body, settings);
    follow_ground(body, before);
    if (settings.type == BodyType::fixed) ++fixed_changes_;
    if (env.map_view) disturbed.push_back(body);  // A fixed one too, for what touches it.
}

void Space::retire_removed() {
    bodies.retire(engine.retired());
    for (const BodyIndex body : engine.retired()) vertical.settle(body);
}

BodyState Space::state(BodyIndex body) const {
    const RigidState rigid = engine.state(body);
    const VerticalState at = vertical_of(body);
    const bool airborne = env.map_view && engine.type(body) == BodyType::dynamic && !at.standing;
    return {.pose = rigid.pose,
            .velocity = rigid.velocity,
            .angular_velocity = rigid.angular_velocity,
            .asleep = rigid.asleep && !airborne && at.climb == 0,
            .removed = rigid.removed,
            .standing = at.standing,
            .elevation = at.elevation,
            .climb = at.climb};
}

Vec2 Space::centroid(BodyIndex body) const {
    const RigidState state = engine.state(body);
    if (engine.type(body) != BodyType::fixed || state.removed) return state.center;
    return state.pose.position +
           Rotation::of(state.pose.angle)(measure(bodies[body].shape).centroid);
}

}  // namespace shapekit
