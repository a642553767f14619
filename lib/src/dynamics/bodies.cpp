#include "dynamics/bodies.h"

#include <numbers>

#include "geometry/elementary.h"

namespace shapekit {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

constexpr Extents no_extents{.min_extent = std::numeric_limits<float>::max()};

float narrow(double value) { return static_cast<float>(value); }

/// Two floats whose sum is nearest to `value`. It is not inlined because GCC 12, when it vectorises
/// two of these, takes a double that has been through a float to be unchanged.
[[gnu::noinline]] std::pair<float, float> high_and_low(double value) {
    return {narrow(value), narrow(value - narrow(value))};
}

double angle_of(const RotationOf<float>& turn, const Extents& extents) {
    return extents.turns * full_turn + (double{turn.angle} + turn.angle_low);
}

}  // namespace

BodyIndex Bodies::add(const RigidBody& body, const EngineSettings& settings, const Tuning& tuning) {
    const BodyIndex index = take_index(body.type);
    BodyInfo about{.type = body.type};
    if (body.type == BodyType::dynamic) {
        const Vec2 gain = settings.gravity * (body.gravity_scale / settings.rate / tuning.substeps);
        about.weight = {narrow(gain.x), narrow(gain.y)};
    }
    info.put(index, about);
    if (body.type == BodyType::fixed) {
        shape_static(body, index);
    } else {
        add_moving(body, index, tuning);
    }
    return index;
}

const BodyInfo& Bodies::reserve(const Compound& shape) {
    const auto index = static_cast<BodyIndex>(info.size());
    BodyInfo about{.slot = static_cast<Slot>(owner.size()), .type = BodyType::dynamic};
    fill_slot(about.slot, index, true);
    take_pieces(about, shape);
    for (const PieceIndex piece : about.pieces()) {
        shapes.put(piece, {});
        pieces.put(piece, {about.slot, index, 0, 0});
        sources.put(piece, {});
    }
    info.push_back(about);
    reserved_.push_back(index);
    return info[index];
}

/// A reserved one makes its slot and its pieces the next to be taken.
BodyIndex Bodies::take_index(BodyType type) {
    if (type == BodyType::fixed || reserved_taken_ == reserved_.size())
        return static_cast<BodyIndex>(info.size());
    const BodyIndex index = reserved_[reserved_taken_++];
    moving_.slots.give(info[index].slot, 1);
    moving_.pieces.give(info[index].first_piece, info[index].piece_count);
    return index;
}

Slot Bodies::add_anchor(BodyIndex body, Vec2 point) {
    const Slot slot = static_.slots.take(1, owner.size());
    fill_slot(slot, body, false);
    set_frame(slot, {point});
    return slot;
}

void Bodies::remove(BodyIndex body) {
    info.edit(body).removed = true;
    if (++removed_ < movable_.size() / 2) return;
    std::erase_if(movable_, [&](Slot slot) { return info[owner[slot]].removed; });
    removed_ = 0;
}

void Bodies::reshape(BodyIndex index, const RigidBody& body) {
    if (info[index].type == BodyType::fixed) {
        shape_static(body, index);
    } else {
        shape_moving(body, index);
        awake_changed_ = true;
    }
}

void Bodies::release(const BodyInfo& old) {
    for (const PieceIndex piece : old.pieces()) surfaces.release(sources[piece].surface);
    hulls.release(old.hulls);
    vacancies(old.type).pieces.give(old.first_piece, old.piece_count);
    if (old.type == BodyType::fixed) static_.slots.give(old.slot, old.piece_count);
}

void Bodies::retire(BodyIndex body) {
    const RigidState last = state(body);
    BodyInfo& about = info.edit(body);
    release(about);
    if (about.type != BodyType::fixed) moving_.slots.give(about.slot, 1);
    about.remainder = last.pose;
    about.local_center = last.center;
    about.weight = velocity[about.slot];
    about.piece_count = 0;
    about.retired = true;
}

std::span<const Hull> Bodies::take_pieces(BodyInfo& about, const Compound& shape) {
    about.hulls = hulls.acquire(shape, about.type == BodyType::fixed);
    const std::span<const Hull> own = hulls[about.hulls];
    about.first_piece = vacancies(about.type).pieces.take(own.size(), pieces.size());
    about.piece_count = static_cast<std::uint32_t>(own.size());
    about.compound |= own.size() > 1;
    return own;
}

void Bodies::shape_static(const RigidBody& body, BodyIndex index) {
    BodyInfo& about = info.edit(index);
    const std::span<const Hull> own = take_pieces(about, body.shape);
    about.slot = static_.slots.take(own.size(), owner.size());
    about.remainder = body.pose;
    const Rotation turn = Rotation::of(body.pose.angle);
    for (std::uint32_t i = 0; i < own.size(); ++i) {
        fill_slot(about.slot + i, index, false);
        set_frame(about.slot + i, {body.pose.position + turn(own[i].center), body.pose.angle});
        fill_piece(about.first_piece + i, body, about.slot + i, own[i], {});
    }
}

void Bodies::shape_moving(const RigidBody& body, BodyIndex index) {
    BodyInfo& about = info.edit(index);
    const std::span<const Hull> own = take_pieces(about, body.shape);
    const BodyMass mass = hulls.weigh(about.hulls, body);
    if (body.type == BodyType::dynamic)
        material.edit(about.slot) = {narrow(1 / mass.mass),
                                     body.fixed_rotation ? 0 : narrow(mass.inverse_inertia)};
    extents[about.slot] = no_extents;
    for (std::uint32_t i = 0; i < own.size(); ++i)
        fill_piece(about.first_piece + i, body, about.slot, own[i], own[i].center - mass.center);
    about.local_center = mass.center;
    set_pose(index, body.pose);
}

void Bodies::add_moving(const RigidBody& body, BodyIndex index, const Tuning& tuning) {
    const Slot slot = info.edit(index).slot = moving_.slots.take(1, owner.size());
    fill_slot(slot, index, true);
    shape_moving(body, index);

    const double spin = body.fixed_rotation ? 0 : body.angular_velocity;
    velocity[slot] = {narrow(body.velocity.x), narrow(body.velocity.y), narrow(spin)};
    velocity_gain[slot] = info[index].weight;
    if (body.type == BodyType::dynamic) {
        const auto kept = [&](double rate) {
            return narrow(portable::exp(-rate * tuning.substep));
        };
        damping.edit(slot) = {kept(body.damping), kept(body.damping), kept(body.angular_damping)};
    }
    insert_sorted(movable_, slot);
    set_awake(slot, true);
}

void Bodies::fill_slot(Slot slot, BodyIndex body, bool moves) {
    owner.put(slot, body);
    material.put(slot, {});
    damping.put(slot, {1, 1, 1});
    position.put(slot, moves);
    rotation.put(slot, moves);
    extents.put(slot, moves, no_extents);
    for (auto* twists : {&velocity, &constraint_gain, &velocity_gain, &start_velocity,
                         &predicted_delta, &delta_position})
        twists->put(slot, moves);
    awake.put(slot, moves);
    rest.put(slot, moves);
    last_effort.put(slot, moves);
    colors.put(slot, moves);
}

std::uint32_t Bodies::add_surface(Surface surface) {
    if (surface.is_one_way())
        surface.one_way = surface.one_way / portable::hypot(surface.one_way.x, surface.one_way.y);
    has_one_way |= surface.is_one_way();
    has_conveyor |= surface.velocity != Vec2{};
    if (surfaces.users(last_surface_) > 0 && surfaces[last_surface_] == surface)
        return surfaces.share(last_surface_);
    return last_surface_ = surfaces.add(surface);
}

void Bodies::fill_piece(PieceIndex piece, const RigidBody& body, Slot slot, const Hull& hull,
                        Vec2 offset) {
    const bool circle = hull.corners == 0;
    const double turn_radius = length(offset) + (circle ? 0 : hull.outer);
    shapes.put(piece, {{narrow(offset.x), narrow(offset.y), circle ? narrow(hull.outer) : 0,
                        narrow(hull.outer)},
                       {narrow(hull.half_size.x), narrow(hull.half_size.y), narrow(turn_radius),
                        narrow(hull.inner)}});
    pieces.put(piece, {slot, owner[slot], hull.first, hull.corners});
    sources.put(piece, {hull.shape, add_surface(surface_of(body, hull.shape)), hull.piece});
    extents[slot].max_extent =
        std::max(extents[slot].max_extent, narrow(length(offset) + hull.outer));
    extents[slot].min_extent = std::min(extents[slot].min_extent, narrow(hull.inner));
}

/// Returns what the floats could not hold.
Pose Bodies::set_frame(Slot slot, const Pose& pose) {
    const auto [x, x_low] = high_and_low(pose.position.x);
    const auto [y, y_low] = high_and_low(pose.position.y);
    position[slot] = {x, y, x_low, y_low};
    const double angle = std::remainder(pose.angle, full_turn);
    const Rotation turn = Rotation::of(angle);
    const auto [high, low] = high_and_low(angle);
    rotation[slot] = {narrow(turn.cos), narrow(turn.sin), high, low};
    extents[slot].turns = narrow(std::round((pose.angle - angle) / full_turn));
    return {pose.position - position[slot].value(),
            pose.angle - angle_of(rotation[slot], extents[slot])};
}

void Bodies::set_pose(BodyIndex body, const Pose& pose) {
    BodyInfo& about = info.edit(body);
    const Vec2 center = pose.position + Rotation::of(pose.angle)(about.local_center);
    about.remainder = set_frame(about.slot, {center, pose.angle});
}

RigidState Bodies::state(BodyIndex body) const {
    const BodyInfo& about = info[body];
    if (about.retired)
        return {.pose = about.remainder,
                .center = about.local_center,
                .velocity = about.weight.at({}),
                .angular_velocity = about.weight.angle,
                .removed = true};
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
