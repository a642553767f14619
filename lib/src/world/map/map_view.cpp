#include "world/map/map_view.h"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <set>
#include <tuple>

#include "world/map/parting.h"
#include "world/pair_filter.h"

namespace shapekit {
namespace {

/// In metres: footprints must overlap by this much for one body to stand on the other. Bodies that
/// are only side by side then fall past each other.
constexpr double least_ledge = 0.005;

/// After this long an idle body drops its `contact_dv`. Otherwise two bodies at rest would go on
/// pressing: friction pushes against what it expects, and so causes that impulse again.
constexpr double settling_seconds = 0.5;

/// In metres: a shallower overlap is left to the engine.
constexpr double least_parting = 1e-4;

/// In radians: how far an idle body may turn.
constexpr double idle_turn = 0.005;

/// How far an idle body may stray. The ground answers contacts a step late, so bodies that lean on
/// each other waver by a part of what they would fall in a step.
double idle_reach(const Environment& env) {
    return 0.001 * env.meter +
           (env.ground.is_flat() ? 0 : length(env.gravity) * env.dt * env.dt / 4);
}

/// As the engine orders them.
std::tuple<BodyIndex, BodyIndex, bool> order_of(const ContactEvent& contact) {
    return {contact.a, contact.b, contact.sensor};
}

/// Whether the two would push each other if they met.
bool are_solid(const Space& space, const ContactEvent& contact) {
    return !contact.sensor && (space.engine.type(contact.a) == BodyType::dynamic ||
                               space.engine.type(contact.b) == BodyType::dynamic);
}

/// Whether a contact is of a body that could stand on the other.
bool is_stacked(const Space& space, const ContactEvent& contact) {
    return !contact.solid && contact.depth >= least_ledge * space.env.meter &&
           are_solid(space, contact);
}

/// Readies a body for a step in which nothing is done for it, though something may hit it.
void rest(const Space& space, BodyIndex body, MapBody& map_body) {
    map_body.free_velocity = {};
    map_body.free_angular_velocity = 0;
    if (space.env.ground.is_flat() || map_body.support || map_body.parked) return;
    PointMass point = point_mass(space, body, map_body);
    point.velocity = {};
    const Vec2 gradient = map_body.course ? map_body.course->path.gradient : Vec2{};
    map_body.course.emplace(point).path.gradient = gradient;
}

void record_start(const Space& space, BodyIndex body, MapBody& map_body) {
    const RigidState state = space.engine.state(body);
    map_body.start = {state.center, space.vertical[body].elevation};
    map_body.start_velocity = {state.velocity, space.vertical[body].climb};
}

}  // namespace

void MapView::add(const BodySettings& body) {
    const std::size_t index = map_bodies_.size();
    map_bodies_.push_back(body.type != BodyType::fixed);
    map_bodies_[index].follows_ground = body.type == BodyType::kinematic && !body.elevation;
    traction_.add(body.type);
}

void MapView::place(BodyIndex body, bool at_elevation) {
    elevations_changed_ = true;
    if (!map_bodies_.contains(body)) return;
    MapBody& old = map_bodies_[body];
    old = {.follows_ground = old.follows_ground && !at_elevation,
           .active = old.active,
           .stacked = std::move(old.stacked),
           .force = old.force,
           .torque = old.torque};
}

void MapView::activate(const Space& space, BodyIndex body) {
    if (!map_bodies_.contains(body) || map_bodies_[body].active) return;
    map_bodies_[body].active = true;
    active_.push_back(body);
    log_.wake(space.bodies.participant(body));
    recall_contacts(body);
}

void MapView::recall_contacts(BodyIndex body) {
    for (auto* dormant : {&dormant_contacts_, &dormant_sensors_})
        dormant->take(body, [&](const ContactEvent& contact) { contacts_.push_back(contact); });
}

/// A fixed body that has changed stands for those that touch it.
void MapView::activate_disturbed(Space& space) {
    std::vector<BodyIndex> bodies = std::exchange(space.disturbed, {});
    std::set<BodyIndex> fixed;
    for (const BodyIndex body : bodies) {
        if (map_bodies_.contains(body)) continue;
        fixed.insert(body);
        recall_contacts(body);
    }
    for (std::size_t i = 0; !fixed.empty() && i < contacts_.size(); ++i) {
        if (fixed.contains(contacts_[i].a)) bodies.push_back(contacts_[i].b);
        if (fixed.contains(contacts_[i].b)) bodies.push_back(contacts_[i].a);
    }
    for (const BodyIndex body : bodies) {
        if (!map_bodies_.contains(body)) continue;
        record_start(space, body, map_bodies_[body]);
        activate(space, body);
    }
}

void MapView::activate_stacks(const Space& space) {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t i = 0; i < active_.size(); ++i)
        for (const BodyIndex other : map_bodies_[active_[i]].stacked) activate(space, other);
    if (!std::ranges::is_sorted(active_)) std::ranges::sort(active_);
}

/// Bodies that are in no stack stay in index order, for the cache.
void MapView::list_dynamic(const Space& space) {
    dynamic_.clear();
    std::vector<BodyIndex> stacked;
    for (const BodyIndex body : active_) {
        if (space.engine.type(body) == BodyType::dynamic && !space.engine.state(body).removed)
            (map_bodies_[body].in_stack ? stacked : dynamic_).push_back(body);
    }
    std::ranges::sort(stacked, {},
                      [&](BodyIndex body) { return std::pair(map_bodies_[body].start.z, body); });
    dynamic_.insert(dynamic_.end(), stacked.begin(), stacked.end());
}

void MapView::begin_step(Space& space) {
    assert(map_bodies_.size() == space.bodies.size());
    std::erase_if(active_, [&](BodyIndex body) {
        record_start(space, body, map_bodies_[body]);
        const BodyState state = space.state(body);
        map_bodies_[body].active = !state.asleep && !state.removed;
        if (state.asleep) rest(space, body, map_bodies_[body]);
        if (state.removed && space.bodies.is_retired(body)) {
            map_bodies_.erase(body);
            traction_.retire(body);
        }
        return state.asleep || state.removed;
    });
    activate_disturbed(space);
    activate_stacks(space);
    for (const BodyIndex body : active_) {
        MapBody& map_body = map_bodies_[body];
        if (space.vertical[body].climb != 0) elevations_changed_ = true;
        if (map_body.support && space.engine.state(*map_body.support).removed)
            space.vertical[body].standing = false;
        if (map_body.force != Vec2{} || map_body.torque != 0 || !space.vertical[body].standing ||
            length(map_body.start_velocity) * space.env.dt > idle_reach(space.env))
            map_body.parked = false;
    }
    list_dynamic(space);
    traction_.apply(space, dynamic_, map_bodies_);
    if (elevations_changed_) space.engine.review_pairs();
}

/// Activates what the engine's step has woken or touched, and brings `contacts_` up to date. The
/// engine lists only the pairs that are awake; any other lasts from its begin to its end.
void MapView::gather_contacts(const Space& space) {
    std::vector<ContactEvent> awake = space.engine.touching_awake();
    const std::span<const ContactEvent> changes = space.engine.events();
    for (const BodyIndex body : space.engine.stepped_bodies()) activate(space, body);
    for (const ContactEvent& contact : changes) {
        for (const BodyIndex body : {contact.a, contact.b}) activate(space, body);
    }
    for (const ContactEvent& contact : awake) {
        if (!is_stacked(space, contact)) continue;
        for (const BodyIndex body : {contact.a, contact.b}) activate(space, body);
    }
    activate_stacks(space);

    const auto lists = [](std::span<const ContactEvent> sorted, const ContactEvent& contact) {
        return std::ranges::binary_search(sorted, order_of(contact), {}, order_of);
    };
    std::erase_if(contacts_, [&](const ContactEvent& contact) {
        if (lists(awake, contact) || lists(changes, contact)) return true;
        if (map_bodies_[contact.a].active || map_bodies_[contact.b].active) return false;
        (contact.sensor ? dormant_sensors_ : dormant_contacts_)
            .put({contact.a, contact.b}, contact);
        return true;
    });
    for (const ContactEvent& contact : changes)
        if (contact.phase == ContactPhase::begin && !lists(awake, contact))
            contacts_.push_back(contact);
    contacts_.insert(contacts_.end(), awake.begin(), awake.end());
}

void MapView::track_idleness(const Space& space) {
    for (const BodyIndex body : active_) {
        MapBody& map_body = map_bodies_[body];
        const Pose pose = space.engine.state(body).pose;
        map_body.idle_seconds += space.env.dt;
        if (map_body.force == Vec2{} && map_body.torque == 0 && space.vertical[body].standing &&
            length(pose.position - map_body.idle_pose.position) <= idle_reach(space.env) &&
            std::abs(pose.angle - map_body.idle_pose.angle) <= idle_turn)
            continue;
        map_body.idle_seconds = 0;
        map_body.idle_pose = pose;
    }
    for (const ContactEvent& contact : space.engine.events()) {
        if (!contact.solid) continue;
        for (const BodyIndex body : {contact.a, contact.b}) map_bodies_[body].idle_seconds = 0;
    }
    const auto shares = [&](BodyIndex body) {
        return map_bodies_[body].active && space.engine.type(body) == BodyType::dynamic;
    };
    for (const ContactEvent& contact : contacts_) {
        if (!contact.solid || !shares(contact.a) || !shares(contact.b)) continue;
        double& a = map_bodies_[contact.a].idle_seconds;
        double& b = map_bodies_[contact.b].idle_seconds;
        a = b = std::min(a, b);
    }
}

void MapView::record_contact_response(const Space& space) {
    for (const ContactEvent& contact : contacts_) {
        if (!contact.solid) continue;
        for (const BodyIndex body : {contact.a, contact.b}) {
            if (!map_bodies_[body].active) continue;
            map_bodies_[body].touched = true;
            map_bodies_[body].pressed |= contact.impulse > 0;
        }
    }
    for (const BodyIndex body : dynamic_) {
        MapBody& map_body = map_bodies_[body];
        const RigidState state = space.engine.state(body);
        const bool settled = map_body.idle_seconds >= settling_seconds;
        const bool recurs = std::exchange(map_body.pressed, false) && !settled && !state.asleep;
        const Vec2 dv = recurs ? state.velocity - map_body.free_velocity : Vec2{};
        const double shared = dot(dv, map_body.contact_dv);
        map_body.steady_dv = shared > 0 ? std::min(shared / dot(dv, dv), 1.0) * dv : Vec2{};
        map_body.contact_dv = dv;
        map_body.contact_dw = recurs ? state.angular_velocity - map_body.free_angular_velocity : 0;

        const bool leans = std::exchange(map_body.touched, false) || map_body.in_stack;
        const bool was_parked = std::exchange(
            map_body.parked, settled && leans && !map_body.support && !space.env.ground.is_flat());
        if (was_parked && !map_body.parked && !map_body.walking) rest(space, body, map_body);
    }
}

void MapView::find_stacked_pairs(const Space& space) {
    stacked_pairs_.clear();
    for (const BodyIndex body : active_) {
        map_bodies_[body].in_stack = false;
        map_bodies_[body].stacked.clear();
    }
    for (const ContactEvent& contact : contacts_) {
        if (!is_stacked(space, contact)) continue;
        const bool a_above =
            space.vertical[contact.a].elevation > space.vertical[contact.b].elevation;
        const BodyIndex upper = a_above ? contact.a : contact.b;
        const BodyIndex lower = a_above ? contact.b : contact.a;
        for (const auto& [body, other] : {std::pair(upper, lower), {lower, upper}}) {
            if (space.engine.type(body) == BodyType::fixed) continue;
            map_bodies_[body].in_stack = true;
            if (space.engine.type(other) != BodyType::fixed)
                map_bodies_[body].stacked.push_back(other);
        }
        // A dynamic body above is no ceiling: it is lifted.
        const bool rests = space.engine.type(upper) == BodyType::dynamic;
        const auto [a, b] = std::pair(contact.a, contact.b);
        stacked_pairs_.push_back(
            rests == a_above
                ? StackedPair{a, b, rests, contact.point, contact.shape_a, contact.shape_b}
                : StackedPair{b, a, rests, contact.point, contact.shape_b, contact.shape_a});
    }
    std::ranges::stable_sort(stacked_pairs_, {},
                             [](const StackedPair& s) { return std::pair(s.body, s.other); });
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
        if (!meet || are_solid(space, contact)) return;
    }
    const double middle = (std::max(a.elevation, b.elevation) + std::min(a.top(), b.top())) / 2;
    log_.add({{space.bodies.participant(contact.a), space.bodies.participant(contact.b)},
              {contact.point, middle},
              {contact.normal},
              contact.depth,
              contact.speed,
              contact.impulse,
              contact.sensor,
              contact.shape_a,
              contact.shape_b});
}

/// Those that this step pressed into another, unless they have settled; some more than once.
std::vector<BodyIndex> MapView::pressed_bodies(double least_depth) const {
    std::vector<BodyIndex> pressed;
    for (const ContactEvent& contact : contacts_) {
        if (!contact.solid || contact.impulse <= 0 || contact.depth < least_depth) continue;
        for (const BodyIndex body : {contact.a, contact.b})
            if (map_bodies_[body].idle_seconds < settling_seconds) pressed.push_back(body);
    }
    return pressed;
}

std::optional<BodyIndex> MapView::end_step(Space& space, std::vector<Event>& events) {
    gather_contacts(space);
    find_stacked_pairs(space);
    find_headroom(space);
    list_dynamic(space);
    track_idleness(space);
    record_contact_response(space);
    for (const BodyIndex body : active_) {
        if (space.engine.type(body) == BodyType::kinematic && !space.engine.state(body).removed)
            move_kinematic(space, body);
    }
    for (const BodyIndex body : dynamic_)
        step_vertically(space, body, map_bodies_[body],
                        std::ranges::equal_range(stacked_pairs_, body, {}, &StackedPair::body),
                        log_);
    if (!space.env.ground.is_flat())
        part_overlaps(space, pressed_bodies(least_parting * space.env.meter), map_bodies_);
    for (const ContactEvent& contact : contacts_) log_contact(space, contact);
    const auto is_active = [&](Participant side) {
        return side.id() != terrain_id && map_bodies_[space.bodies.index_of(side.id())].active;
    };
    log_.close(events, [&](ParticipantPair pair) {
        return !is_active(pair.first) && !is_active(pair.second);
    });

    elevations_changed_ = false;
    for (const BodyIndex body : active_) {
        MapBody& map_body = map_bodies_[body];
        map_body.max_top = no_ceiling;
        map_body.force = {};
        map_body.torque = 0;
        map_body.walking = false;
        const double rise = space.vertical[body].elevation - map_body.start.z;
        if (std::abs(rise) <= negligible_speed * space.env.meter * space.env.dt) continue;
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
