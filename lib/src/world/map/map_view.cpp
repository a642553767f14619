#include "world/map/map_view.h"

#include <algorithm>
#include <cassert>
#include <iterator>

#include "world/pair_filter.h"

namespace shapekit {
namespace {

/// In metres: footprints must overlap by this much for one body to stand on the other. Bodies that
/// are only side by side then fall past each other.
constexpr double least_ledge = 0.005;

/// After this many idle steps a body drops its `contact_dv`. Otherwise two bodies at rest would go
/// on pressing: friction pushes against what it expects, and so causes that impulse again.
constexpr int most_idle_steps = 30;

bool is_busy(const Space& space, BodyIndex body, const MapBody& map_body) {
    const bool too_steep = length(map_body.slope_force) * space.env.dt >
                           friction_between(space, body, map_body.support) *
                               map_body.normal_impulse *
                               space.env.ground.normal(map_body.start.xy).z;
    return too_steep || map_body.force != Vec2{} || map_body.torque != 0 ||
           length(space.engine.state(body).velocity) > 0.01 * space.env.meter;
}

/// Whether the two would push each other if they met.
bool are_solid(const Space& space, BodyIndex a, BodyIndex b) {
    return !space.bodies[a].sensor && !space.bodies[b].sensor &&
           (space.engine.type(a) == BodyType::dynamic || space.engine.type(b) == BodyType::dynamic);
}

}  // namespace

void MapView::add(const BodySettings& body) {
    map_bodies_.push_back({.follows_ground = body.type == BodyType::kinematic && !body.elevation});
}

/// Moves stacked bodies to the end, lowest first. The rest stay in index order, for the cache.
void MapView::order_stacks() {
    const auto in_stack = [&](BodyIndex body) { return map_bodies_[body].in_stack; };
    std::vector<BodyIndex> stacked;
    std::ranges::copy_if(dynamic_, std::back_inserter(stacked), in_stack);
    std::erase_if(dynamic_, in_stack);
    std::ranges::sort(stacked, {},
                      [&](BodyIndex body) { return std::pair(map_bodies_[body].start.z, body); });
    dynamic_.insert(dynamic_.end(), stacked.begin(), stacked.end());
}

void MapView::begin_step(Space& space) {
    assert(map_bodies_.size() == space.bodies.size());
    dynamic_.clear();
    for (const BodyIndex body : space.bodies.movers()) {
        const RigidState state = space.engine.state(body);
        if (state.removed) continue;
        VerticalState& vertical = space.vertical[body];
        if (vertical.climb != 0) elevations_changed_ = true;
        MapBody& map_body = map_bodies_[body];
        if (map_body.support && space.engine.state(*map_body.support).removed)
            vertical.standing = false;
        map_body.start = {state.center, vertical.elevation};
        map_body.start_climb = vertical.climb;
        if (space.engine.type(body) != BodyType::dynamic) continue;
        map_body.dormant = state.asleep && vertical.standing && !map_body.in_stack &&
                           map_body.force == Vec2{} && map_body.torque == 0;
        dynamic_.push_back(body);
    }
    order_stacks();
    active_.clear();
    std::ranges::copy_if(dynamic_, std::back_inserter(active_),
                         [&](BodyIndex body) { return !map_bodies_[body].dormant; });
    traction_.apply(space, active_, map_bodies_);
    if (elevations_changed_) space.engine.review_pairs();
}

void MapView::record_contact_response(const Space& space, std::span<const ContactEvent> contacts) {
    for (const BodyIndex body : active_) {
        MapBody& map_body = map_bodies_[body];
        map_body.contact_dv = {};
        map_body.contact_dw = 0;
        map_body.idle_steps =
            is_busy(space, body, map_body) ? 0 : std::min(map_body.idle_steps + 1, most_idle_steps);
    }
    for (const ContactEvent& contact : contacts) {
        if (!contact.solid || contact.impulse <= 0) continue;
        for (const auto& [body, other] :
             {std::pair(contact.a, contact.b), std::pair(contact.b, contact.a)}) {
            if (space.engine.type(body) != BodyType::dynamic) continue;
            MapBody& map_body = map_bodies_[body];
            if (space.engine.type(other) == BodyType::dynamic)
                map_body.idle_steps =
                    std::min(map_body.idle_steps, map_bodies_[other].idle_steps + 1);
            const RigidState state = space.engine.state(body);
            if (map_body.idle_steps == most_idle_steps || state.asleep || map_body.dormant)
                continue;
            map_body.contact_dv = state.velocity - map_body.free_velocity;
            map_body.contact_dw = state.angular_velocity - map_body.free_angular_velocity;
        }
    }
}

void MapView::find_stacked_pairs(const Space& space, std::span<const ContactEvent> contacts) {
    stacked_pairs_.clear();
    for (const BodyIndex body : dynamic_) map_bodies_[body].in_stack = false;
    for (const ContactEvent& contact : contacts) {
        if (contact.solid || contact.depth < least_ledge * space.env.meter ||
            !are_solid(space, contact.a, contact.b))
            continue;
        const bool a_above =
            space.vertical[contact.a].elevation > space.vertical[contact.b].elevation;
        const BodyIndex upper = a_above ? contact.a : contact.b;
        const BodyIndex lower = a_above ? contact.b : contact.a;
        map_bodies_[upper].in_stack = true;
        map_bodies_[lower].in_stack = true;
        // A dynamic body above is no ceiling: it is lifted.
        stacked_pairs_.push_back(space.engine.type(upper) == BodyType::dynamic
                                     ? StackedPair{upper, lower, true, contact.point}
                                     : StackedPair{lower, upper, false, contact.point});
    }
    std::ranges::sort(stacked_pairs_, {},
                      [](const StackedPair& s) { return std::pair(s.body, s.other); });
}

void MapView::move_dynamic(Space& space, BodyIndex body) {
    MapBody& map_body = map_bodies_[body];
    if (!map_body.dormant || map_body.in_stack || !space.engine.state(body).asleep) {
        step_vertically(space, body, map_body,
                        std::ranges::equal_range(stacked_pairs_, body, {}, &StackedPair::body),
                        log_);
        return;
    }
    log_.add({.pair = {Participant::of(terrain_id), space.bodies.participant(body)},
              .point = map_body.start,
              .normal = space.env.ground.normal(map_body.start.xy),
              .impulse = map_body.normal_impulse,
              .sensor = space.bodies[body].sensor});
}

void MapView::move_kinematic(Space& space, BodyIndex body) {
    const Vec2 center = space.engine.state(body).center;
    const double ground = space.env.ground.height(center);
    VerticalState& vertical = space.vertical[body];
    if (map_bodies_[body].follows_ground) {
        vertical.climb = (ground - vertical.elevation) / space.env.dt;
        vertical.elevation = ground;
    } else {
        vertical.elevation += vertical.climb * space.env.dt;
    }
    vertical.standing = vertical.elevation <= ground;
    if (vertical.standing)
        log_.add({.pair = {Participant::of(terrain_id), space.bodies.participant(body)},
                  .point = {center, ground},
                  .normal = space.env.ground.normal(center),
                  .depth = ground - vertical.elevation,
                  .sensor = space.bodies[body].sensor});
}

/// Hands each ceiling, at the height that it ends the step with, down through the stack under it.
void MapView::find_headroom(const Space& space) {
    std::vector<std::pair<BodyIndex, double>> tops;
    for (const StackedPair& stacked : stacked_pairs_) {
        const VerticalState& other = space.vertical[stacked.other];
        if (!stacked.other_is_below)
            tops.emplace_back(stacked.body, other.elevation + other.climb * space.env.dt);
    }
    while (!tops.empty()) {
        const auto [body, top] = tops.back();
        tops.pop_back();
        const double underside = top - space.vertical[body].height;
        for (const StackedPair& own :
             std::ranges::equal_range(stacked_pairs_, body, {}, &StackedPair::body)) {
            double& highest = map_bodies_[own.other].max_top;
            if (!own.other_is_below || highest <= underside) continue;
            highest = underside;
            tops.emplace_back(own.other, underside);
        }
    }
}

/// Logs a contact of footprints if the heights meet too. `step_vertically` logs stacked solids.
void MapView::log_contact(const Space& space, const ContactEvent& contact) {
    const VerticalState& a = space.vertical[contact.a];
    const VerticalState& b = space.vertical[contact.b];
    if (!contact.solid) {
        const auto was_at = [&](BodyIndex body) {
            const bool fixed = space.engine.type(body) == BodyType::fixed;
            return fixed ? space.vertical[body].elevation : map_bodies_[body].start.z;
        };
        const bool passed = (was_at(contact.a) < was_at(contact.b)) != (a.elevation < b.elevation);
        const bool meet = height_overlap(space, contact.a, contact.b) >= 0 || passed;
        if (!meet || are_solid(space, contact.a, contact.b)) return;
    }
    const double middle = (std::max(a.elevation, b.elevation) + std::min(a.top(), b.top())) / 2;
    log_.add({{space.bodies.participant(contact.a), space.bodies.participant(contact.b)},
              {contact.point, middle},
              {contact.normal},
              contact.depth,
              contact.speed,
              contact.impulse,
              space.bodies[contact.a].sensor || space.bodies[contact.b].sensor});
}

std::optional<BodyIndex> MapView::end_step(Space& space, std::vector<Event>& events) {
    const std::vector<ContactEvent> contacts = space.engine.touching();
    record_contact_response(space, contacts);
    find_stacked_pairs(space, contacts);
    find_headroom(space);
    for (const BodyIndex body : space.bodies.movers()) {
        if (space.engine.type(body) == BodyType::kinematic && !space.engine.state(body).removed)
            move_kinematic(space, body);
    }
    order_stacks();
    for (const BodyIndex body : dynamic_) move_dynamic(space, body);
    for (const ContactEvent& contact : contacts) log_contact(space, contact);
    log_.close(events);

    elevations_changed_ = false;
    for (const BodyIndex body : space.bodies.movers()) {
        MapBody& map_body = map_bodies_[body];
        map_body.max_top = no_ceiling;
        map_body.force = {};
        map_body.torque = 0;
        map_body.walking = false;
        if (space.vertical[body].elevation == map_body.start.z) continue;
        const RigidState state = space.engine.state(body);
        if (state.removed) continue;
        if (!std::isfinite(space.vertical[body].elevation)) return body;
        elevations_changed_ = true;
        // The engine reviews only the pairs of bodies that are awake.
        if (state.asleep) space.engine.wake(body);
    }
    return std::nullopt;
}

}  // namespace shapekit
