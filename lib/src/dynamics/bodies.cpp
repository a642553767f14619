#include "dynamics/bodies.h"

#include <numbers>

namespace shapekit {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

float narrow(double value) { return static_cast<float>(value); }

double angle_of(const RotationOf<float>& turn, const Extents& extents) {
    return extents.turns * full_turn + (double{turn.angle} + turn.angle_low);
}

}  // namespace

BodyIndex Bodies::add(const RigidBody& body, const EngineSettings& settings, const Tuning& tuning) {
    const auto index = static_cast<BodyIndex>(info.size());
    info.push_back({.slot = static_cast<Slot>(owner.size()),
                    .first_piece = static_cast<PieceIndex>(pieces.size()),
                    .type = body.type});
    if (body.type == BodyType::dynamic) {
        const Vec2 gain = settings.gravity * (body.gravity_scale / settings.rate / tuning.substeps);
        info.back().weight = {narrow(gain.x), narrow(gain.y)};
    }
    if (body.type == BodyType::fixed) {
        add_static(body, index);
    } else {
        add_moving(body, index, tuning);
    }
    info.back().piece_count = static_cast<PieceIndex>(pieces.size()) - info.back().first_piece;
    return index;
}

Slot Bodies::add_anchor(BodyIndex body, Vec2 point) {
    const Slot slot = add_slot(body, {});
    set_frame(slot, {point});
    return slot;
}

void Bodies::remove(BodyIndex body) {
    info[body].removed = true;
    if (++removed_ < movable_.size() / 2) return;
    std::erase_if(movable_, [&](Slot slot) { return info[owner[slot]].removed; });
    removed_ = 0;
}

void Bodies::add_static(const RigidBody& body, BodyIndex index) {
    info[index].remainder = body.pose;
    const Rotation turn = Rotation::of(body.pose.angle);
    for (const Hull& hull : hulls.of(body.shape).hulls) {
        const Slot slot = add_slot(index, {});
        set_frame(slot, {body.pose.position + turn(hull.center), body.pose.angle});
        add_piece(body, slot, hull, {});
    }
}

void Bodies::add_moving(const RigidBody& body, BodyIndex index, const Tuning& tuning) {
    Hulls::Entry& shape = hulls.of(body.shape);
    const BodyMass mass = shape.weigher.weigh(body);
    MassAndMaterial properties;
    const bool dynamic = body.type == BodyType::dynamic;
    if (dynamic) {
        properties.inverse_mass = narrow(1 / mass.mass);
        if (!body.fixed_rotation) properties.inverse_inertia = narrow(mass.inverse_inertia);
    }
    const Slot slot = add_slot(index, properties);
    for (const Hull& hull : shape.hulls) add_piece(body, slot, hull, hull.center - mass.center);
    info[index].local_center = mass.center;
    set_pose(index, body.pose);

    const double spin = body.fixed_rotation ? 0 : body.angular_velocity;
    velocity[slot] = {narrow(body.velocity.x), narrow(body.velocity.y), narrow(spin)};
    velocity_gain[slot] = info[index].weight;
    if (dynamic) {
        const float kept = narrow(std::exp(-body.damping * tuning.substep));
        damping[slot] = {kept, kept, narrow(std::exp(-body.angular_damping * tuning.substep))};
    }
    movable_.push_back(slot);
    set_awake(slot, true);
}

Slot Bodies::add_slot(BodyIndex body, const MassAndMaterial& properties) {
    owner.push_back(body);
    position.emplace_back();
    rotation.emplace_back();
    material.push_back(properties);
    extents.push_back({.min_extent = std::numeric_limits<float>::max()});
    for (auto* twists : {&velocity, &constraint_gain, &velocity_gain, &start_velocity,
                         &predicted_delta, &delta_position})
        twists->emplace_back();
    damping.push_back({1, 1, 1});
    awake.push_back(0);
    return static_cast<Slot>(owner.size() - 1);
}

std::uint32_t Bodies::add_surface(Surface surface) {
    if (surface.is_one_way())
        surface.one_way = surface.one_way / std::hypot(surface.one_way.x, surface.one_way.y);
    has_one_way |= surface.is_one_way();
    has_conveyor |= surface.velocity != Vec2{};
    if (surfaces.empty() || surfaces.back() != surface) surfaces.push_back(surface);
    return static_cast<std::uint32_t>(surfaces.size() - 1);
}

void Bodies::add_piece(const RigidBody& body, Slot slot, const Hull& hull, Vec2 offset) {
    const bool circle = hull.corners == 0;
    const double turn_radius = length(offset) + (circle ? 0 : hull.outer);
    shapes.push_back(
        {{narrow(offset.x), narrow(offset.y), circle ? narrow(hull.outer) : 0, narrow(hull.outer)},
         {narrow(hull.half_size.x), narrow(hull.half_size.y), narrow(turn_radius),
          narrow(hull.inner)}});
    pieces.push_back({slot, owner[slot], hull.first, hull.corners});
    sources.push_back({hull.shape, add_surface(surface_of(body, hull.shape))});
    extents[slot].max_extent =
        std::max(extents[slot].max_extent, narrow(length(offset) + hull.outer));
    extents[slot].min_extent = std::min(extents[slot].min_extent, narrow(hull.inner));
}

/// Returns what the floats could not hold.
Pose Bodies::set_frame(Slot slot, const Pose& pose) {
    const auto [x, y] = pose.position;
    position[slot] = {narrow(x), narrow(y), narrow(x - narrow(x)), narrow(y - narrow(y))};
    const double angle = std::remainder(pose.angle, full_turn);
    const Rotation turn = Rotation::of(angle);
    rotation[slot] = {narrow(turn.cos), narrow(turn.sin), narrow(angle),
                      narrow(angle - narrow(angle))};
    extents[slot].turns = narrow(std::round((pose.angle - angle) / full_turn));
    return {pose.position - position[slot].value(),
            pose.angle - angle_of(rotation[slot], extents[slot])};
}

void Bodies::set_pose(BodyIndex body, const Pose& pose) {
    BodyInfo& about = info[body];
    const Vec2 center = pose.position + Rotation::of(pose.angle)(about.local_center);
    about.remainder = set_frame(about.slot, {center, pose.angle});
}

RigidState Bodies::state(BodyIndex body) const {
    const BodyInfo& about = info[body];
    if (about.type == BodyType::fixed)
        return {
            .pose = about.remainder, .center = about.remainder.position, .removed = about.removed};
    const Slot slot = about.slot;
    const Vec2 center = position[slot].value() + about.remainder.position;
    const double angle = angle_of(rotation[slot], extents[slot]) + about.remainder.angle;
    const bool centered = about.local_center == Vec2{};
    const Vec2 origin = centered ? center : center - Rotation::of(angle)(about.local_center);
    return {.pose = {origin, angle},
            .center = center,
            .velocity = velocity[slot].at({}),
            .angular_velocity = velocity[slot].angle,
            .asleep = !is_awake(slot) && !about.removed,
            .removed = about.removed};
}

void Bodies::set_awake(Slot slot, bool value) {
    awake[slot] = value ? 1 : 0;
    extents[slot].sleep_steps = 0;
    awake_changed_ = true;
    if (!value) start_velocity[slot] = predicted_delta[slot] = delta_position[slot] = {};
}

bool Bodies::list_awake() {
    if (!awake_changed_) return false;
    awake_changed_ = false;
    awake_slots.clear();
    awake_pieces.clear();
    for (const Slot slot : movable_) {
        if (!is_awake(slot)) continue;
        awake_slots.push_back(slot);
        const BodyInfo& about = info[owner[slot]];
        for (std::uint32_t i = 0; i < about.piece_count; ++i)
            awake_pieces.push_back(about.first_piece + i);
    }
    return true;
}

}  // namespace shapekit
