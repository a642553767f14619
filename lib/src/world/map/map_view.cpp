#include "world/map/map_view.h"

#include <algorithm>
#include <iterator>

namespace shapekit {
namespace {

/// In metres: footprints must overlap by this much for one body to stand on the other. Bodies that
/// are only side by side then fall past each other.
constexpr double least_ledge = 0.005;

/// Friction that expects a shove also keeps it up, so bodies that nothing drives must forget
/// theirs.
constexpr int most_idle_steps = 30;

bool is_busy(const Stage& stage, BodyIndex body, const Footing& footing) {
    const bool too_steep = length(footing.pull) * stage.step_seconds >
                           friction_between(stage, body, footing.support) * footing.pressure *
                               stage.ground.normal(footing.start.flat).up;
    return too_steep || footing.force != Vec2{} || footing.torque != 0 ||
           length(stage.engine.state(body).velocity) > 0.01 * stage.meter;
}

/// Whether the two would push each other if they met.
bool are_solid(const Stage& stage, BodyIndex a, BodyIndex b) {
    return !stage.traits(a).sensor && !stage.traits(b).sensor &&
           (stage.engine.type(a) == BodyType::dynamic || stage.engine.type(b) == BodyType::dynamic);
}

}  // namespace

void MapView::add(const BodySettings& body) {
    footings_.push_back({.follows_ground = body.type == BodyType::kinematic && !body.elevation});
}

// The rest keep their order, which is that of their memory.
void MapView::order_stacks() {
    const auto in_stack = [&](BodyIndex body) { return footings_[body].in_stack; };
    std::vector<BodyIndex> stacked;
    std::ranges::copy_if(dynamic_, std::back_inserter(stacked), in_stack);
    std::erase_if(dynamic_, in_stack);
    std::ranges::sort(stacked, {},
                      [&](BodyIndex body) { return std::pair(footings_[body].start.up, body); });
    dynamic_.insert(dynamic_.end(), stacked.begin(), stacked.end());
}

void MapView::begin_step(Stage& stage) {
    dynamic_.clear();
    for (const BodyIndex body : stage.movers()) {
        const RigidState state = stage.engine.state(body);
        if (state.removed) continue;
        Level& level = stage.levels[body];
        if (level.climb != 0) levels_changed_ = true;
        Footing& footing = footings_[body];
        if (footing.support && stage.engine.state(*footing.support).removed) level.standing = false;
        footing.start = {state.center, level.elevation};
        footing.start_climb = level.climb;
        if (stage.engine.type(body) != BodyType::dynamic) continue;
        footing.dormant = state.asleep && level.standing && !footing.in_stack &&
                          footing.force == Vec2{} && footing.torque == 0;
        dynamic_.push_back(body);
    }
    order_stacks();
    active_.clear();
    std::ranges::copy_if(dynamic_, std::back_inserter(active_),
                         [&](BodyIndex body) { return !footings_[body].dormant; });
    traction_.apply(stage, active_, footings_);
    if (levels_changed_) stage.engine.review_pairs();
}

void MapView::note_shoves(const Stage& stage, std::span<const ContactEvent> touches) {
    for (const BodyIndex body : active_) {
        Footing& footing = footings_[body];
        footing.shove = {};
        footing.twist = 0;
        footing.idle_steps =
            is_busy(stage, body, footing) ? 0 : std::min(footing.idle_steps + 1, most_idle_steps);
    }
    for (const ContactEvent& touch : touches) {
        if (!touch.solid || touch.impulse <= 0) continue;
        for (const auto& [body, other] :
             {std::pair(touch.a, touch.b), std::pair(touch.b, touch.a)}) {
            if (stage.engine.type(body) != BodyType::dynamic) continue;
            Footing& footing = footings_[body];
            if (stage.engine.type(other) == BodyType::dynamic)
                footing.idle_steps = std::min(footing.idle_steps, footings_[other].idle_steps + 1);
            const RigidState state = stage.engine.state(body);
            if (footing.idle_steps == most_idle_steps || state.asleep || footing.dormant) continue;
            footing.shove = state.velocity - footing.free_velocity;
            footing.twist = state.angular_velocity - footing.free_spin;
        }
    }
}

void MapView::find_stackings(const Stage& stage, std::span<const ContactEvent> touches) {
    stackings_.clear();
    for (const BodyIndex body : dynamic_) footings_[body].in_stack = false;
    for (const ContactEvent& touch : touches) {
        if (touch.solid || touch.depth < least_ledge * stage.meter ||
            !are_solid(stage, touch.a, touch.b))
            continue;
        const bool a_above = stage.levels[touch.a].elevation > stage.levels[touch.b].elevation;
        const BodyIndex upper = a_above ? touch.a : touch.b;
        const BodyIndex lower = a_above ? touch.b : touch.a;
        footings_[upper].in_stack = true;
        footings_[lower].in_stack = true;
        // A dynamic body above is no ceiling: it is lifted.
        stackings_.push_back(stage.engine.type(upper) == BodyType::dynamic
                                 ? Stacking{upper, lower, true, touch.point}
                                 : Stacking{lower, upper, false, touch.point});
    }
    std::ranges::sort(stackings_, {}, [](const Stacking& s) { return std::pair(s.body, s.other); });
}

void MapView::move_dynamic(Stage& stage, BodyIndex body) {
    Footing& footing = footings_[body];
    if (!footing.dormant || footing.in_stack || !stage.engine.state(body).asleep) {
        fall(stage, body, footing, std::ranges::equal_range(stackings_, body, {}, &Stacking::body),
             log_);
        return;
    }
    log_.add({.parties = {Party::of(terrain_id), stage.party(body)},
              .point = footing.start,
              .normal = stage.ground.normal(footing.start.flat),
              .impulse = footing.pressure,
              .sensor = stage.traits(body).sensor});
}

void MapView::move_kinematic(Stage& stage, BodyIndex body) {
    const Vec2 center = stage.engine.state(body).center;
    const double ground = stage.ground.height(center);
    Level& level = stage.levels[body];
    if (footings_[body].follows_ground) {
        level.climb = (ground - level.elevation) / stage.step_seconds;
        level.elevation = ground;
    } else {
        level.elevation += level.climb * stage.step_seconds;
    }
    level.standing = level.elevation <= ground;
    if (level.standing)
        log_.add({.parties = {Party::of(terrain_id), stage.party(body)},
                  .point = {center, ground},
                  .normal = stage.ground.normal(center),
                  .depth = ground - level.elevation,
                  .sensor = stage.traits(body).sensor});
}

/// Hands each ceiling, at the height that it ends the step with, down through the stack under it.
void MapView::find_headroom(const Stage& stage) {
    std::vector<std::pair<BodyIndex, double>> tops;
    for (const Stacking& stacking : stackings_) {
        const Level& other = stage.levels[stacking.other];
        if (!stacking.other_is_below)
            tops.emplace_back(stacking.body, other.elevation + other.climb * stage.step_seconds);
    }
    while (!tops.empty()) {
        const auto [body, top] = tops.back();
        tops.pop_back();
        const double underside = top - stage.levels[body].height;
        for (const Stacking& own :
             std::ranges::equal_range(stackings_, body, {}, &Stacking::body)) {
            double& highest = footings_[own.other].highest_top;
            if (!own.other_is_below || highest <= underside) continue;
            highest = underside;
            tops.emplace_back(own.other, underside);
        }
    }
}

/// Logs a touch of footprints if it is a touch of the bodies. `fall` logs those of stacked solids.
void MapView::log_touch(const Stage& stage, const ContactEvent& touch) {
    const Level& a = stage.levels[touch.a];
    const Level& b = stage.levels[touch.b];
    if (!touch.solid) {
        const auto was_at = [&](BodyIndex body) {
            const bool fixed = stage.engine.type(body) == BodyType::fixed;
            return fixed ? stage.levels[body].elevation : footings_[body].start.up;
        };
        const bool passed = (was_at(touch.a) < was_at(touch.b)) != (a.elevation < b.elevation);
        const bool meet = stage.height_overlap(touch.a, touch.b) >= 0 || passed;
        if (!meet || are_solid(stage, touch.a, touch.b)) return;
    }
    const double middle = (std::max(a.elevation, b.elevation) + std::min(a.top(), b.top())) / 2;
    log_.add({{stage.party(touch.a), stage.party(touch.b)},
              {touch.point, middle},
              {touch.normal},
              touch.depth,
              touch.speed,
              touch.impulse,
              stage.traits(touch.a).sensor || stage.traits(touch.b).sensor});
}

std::optional<BodyIndex> MapView::end_step(Stage& stage, std::vector<Event>& events) {
    const std::vector<ContactEvent> touches = stage.engine.touching();
    note_shoves(stage, touches);
    find_stackings(stage, touches);
    find_headroom(stage);
    for (const BodyIndex body : stage.movers()) {
        if (stage.engine.type(body) == BodyType::kinematic && !stage.engine.state(body).removed)
            move_kinematic(stage, body);
    }
    order_stacks();
    for (const BodyIndex body : dynamic_) move_dynamic(stage, body);
    for (const ContactEvent& touch : touches) log_touch(stage, touch);
    log_.close(events);

    levels_changed_ = false;
    for (const BodyIndex body : stage.movers()) {
        Footing& footing = footings_[body];
        footing.highest_top = open_sky;
        footing.force = {};
        footing.torque = 0;
        footing.walking = false;
        if (stage.levels[body].elevation == footing.start.up) continue;
        const RigidState state = stage.engine.state(body);
        if (state.removed) continue;
        if (!std::isfinite(stage.levels[body].elevation)) return body;
        levels_changed_ = true;
        // The engine reviews only the pairs of bodies that are awake.
        if (state.asleep) stage.engine.wake(body);
    }
    return std::nullopt;
}

}  // namespace shapekit
