#include "dynamics/bodies.h"

#include <numbers>

namespace shapekit {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

float narrow(double value) { return static_cast<float>(value); }

double angle_of(const Turn& turn, const Gauge& gauge) {
    return gauge.turns * full_turn + (double{turn.angle} + turn.angle_low);
}

}  // namespace

BodyIndex Bodies::add(const RigidBody& body, const EngineSettings& settings, const Tuning& tuning) {
    const auto index = static_cast<BodyIndex>(info.size());
    info.push_back({.slot = static_cast<Slot>(owner.size()),
                    .first_piece = static_cast<PieceIndex>(pieces.size()),
                    .type = body.type,
                    .sensor = body.sensor});
    if (body.type == BodyType::dynamic) {
        const Vec2 gain = settings.gravity * (body.gravity_scale / settings.rate / tuning.substeps);
        info.back().weight = {narrow(gain.x), narrow(gain.y)};
    }
    const Substance stuff{0, 0, narrow(std::sqrt(body.friction)), narrow(body.restitution)};
    if (body.type == BodyType::fixed) {
        add_static(body, index, stuff);
    } else {
        add_moving(body, index, stuff, tuning);
    }
    info.back().piece_count = static_cast<PieceIndex>(pieces.size()) - info.back().first_piece;
    return index;
}

void Bodies::add_static(const RigidBody& body, BodyIndex index, const Substance& stuff) {
    info[index].residue = body.pose;
    const Rotation rotation = Rotation::of(body.pose.angle);
    for (const Hull& hull : hulls.of(body.shape).hulls) {
        const Slot slot = add_slot(index, stuff);
        set_frame(slot, {body.pose.position + rotation(hull.center), body.pose.angle});
        add_piece(slot, hull, {});
    }
}

void Bodies::add_moving(const RigidBody& body, BodyIndex index, Substance stuff,
                        const Tuning& tuning) {
    Hulls::Entry& shape = hulls.of(body.shape);
    const MassProperties& region = shape.mass();
    const bool dynamic = body.type == BodyType::dynamic;
    if (dynamic) {
        const double mass = body.mass.value_or(body.density * region.area);
        stuff.inverse_mass = narrow(1 / mass);
        if (!body.fixed_rotation)
            stuff.inverse_inertia = narrow(region.area / region.inertia / mass);
    }
    const Slot slot = add_slot(index, stuff);
    for (const Hull& hull : shape.hulls) add_piece(slot, hull, hull.center - region.centroid);
    info[index].local_center = region.centroid;
    set_pose(index, body.pose);

    const double spin = body.fixed_rotation ? 0 : body.angular_velocity;
    velocity[slot] = {narrow(body.velocity.x), narrow(body.velocity.y), narrow(spin)};
    unforced[slot] = velocity[slot];
    kick[slot] = info[index].weight;
    if (dynamic) {
        const float kept = narrow(std::exp(-body.damping * tuning.substep));
        decay[slot] = {kept, kept, narrow(std::exp(-body.angular_damping * tuning.substep))};
    }
    movable_.push_back(slot);
    set_awake(slot, true);
}

Slot Bodies::add_slot(BodyIndex body, const Substance& stuff) {
    owner.push_back(body);
    place.emplace_back();
    turn.emplace_back();
    material.push_back(stuff);
    gauge.push_back({.core = std::numeric_limits<float>::max()});
    for (auto* twists : {&velocity, &unforced, &kick, &entry, &sweep, &shift})
        twists->emplace_back();
    decay.push_back({1, 1, 1});
    awake.push_back(0);
    return static_cast<Slot>(owner.size() - 1);
}

void Bodies::add_piece(Slot slot, const Hull& hull, Vec2 offset) {
    const bool circle = hull.corners == 0;
    const double swing = length(offset) + (circle ? 0 : hull.outer);
    shapes.push_back(
        {{narrow(offset.x), narrow(offset.y), circle ? narrow(hull.outer) : 0, narrow(hull.outer)},
         {narrow(hull.half_size.x), narrow(hull.half_size.y), narrow(swing), narrow(hull.inner)}});
    pieces.push_back({slot, owner[slot], hull.first, hull.corners});
    gauge[slot].reach = std::max(gauge[slot].reach, narrow(length(offset) + hull.outer));
    gauge[slot].core = std::min(gauge[slot].core, narrow(hull.inner));
}

/// Returns what the floats could not hold.
Pose Bodies::set_frame(Slot slot, const Pose& pose) {
    const auto [x, y] = pose.position;
    place[slot] = {narrow(x), narrow(y), narrow(x - narrow(x)), narrow(y - narrow(y))};
    const double angle = std::remainder(pose.angle, full_turn);
    const Rotation rotation = Rotation::of(angle);
    turn[slot] = {narrow(rotation.cos), narrow(rotation.sin), narrow(angle),
                  narrow(angle - narrow(angle))};
    gauge[slot].turns = narrow(std::round((pose.angle - angle) / full_turn));
    return {pose.position - place[slot].value(), pose.angle - angle_of(turn[slot], gauge[slot])};
}

void Bodies::set_pose(BodyIndex body, const Pose& pose) {
    BodyInfo& about = info[body];
    const Vec2 center = pose.position + Rotation::of(pose.angle)(about.local_center);
    about.residue = set_frame(about.slot, {center, pose.angle});
}

RigidState Bodies::state(BodyIndex body) const {
    const BodyInfo& about = info[body];
    if (about.type == BodyType::fixed)
        return {.pose = about.residue, .center = about.residue.position, .removed = about.removed};
    const Slot slot = about.slot;
    const Vec2 center = place[slot].value() + about.residue.position;
    const double angle = angle_of(turn[slot], gauge[slot]) + about.residue.angle;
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
    gauge[slot].calm_steps = 0;
    awake_changed_ = true;
    if (!value) entry[slot] = sweep[slot] = shift[slot] = {};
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
