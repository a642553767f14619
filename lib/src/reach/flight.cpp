#include "reach/flight.h"
#include "geometry/elementary.h"

#include <cmath>

namespace shapekit::reach {
namespace {

constexpr std::size_t most_layers = 20'000;

/// In radians: the steepest ground on which a player without a `max_slope` stands.
constexpr double floor_slope = 0.8;

/// Of the steepest slope that a walker without a `max_slope` may get up.
constexpr double climbable_cosine = 0.4;

Stretch far_towards(double way) { return Stretch::at(std::copysign(1e18, way)); }

}  // namespace

Flight::Flight(const Stage& stage, const FreeSpace& space, const TakeOff& take_off)
    : stage_(stage), space_(space), take_off_(take_off), layers_{{take_off.y, {{take_off.xs}}}} {
    Slice slice(space, {take_off.xs.middle(), take_off.y});
    for (double climb = take_off.climb; layers_.size() < most_layers;
         climb = stage.air.next(climb)) {
        const Layer& last = layers_.back();
        if (last.lanes.empty()) return;
        bounds_ = merged(bounds_,
                         {{last.lanes.front().xs.lo, last.y}, {last.lanes.back().xs.hi, last.y}});
        if (last.y < space.bottom) break;
        layers_.push_back(next_layer(slice, last.y + stage.air.rise(climb)));
    }
    for (const Lane& lane : layers_.back().lanes) {
        const double x = lane.xs.clamp(take_off.xs.middle());
        const Stretch to = lane.xs & Stretch::at(x).padded(space.width);
        aims_.push_back({Aim::Goal::out, layers_.size() - 1, lane.xs, to, to, {{x, space.bottom}}});
    }
}

Flight::Layer Flight::next_layer(Slice& slice, double y) {
    const Layer& last = layers_.back();
    Layer next{y};
    // The player may start nearer to a wall than a plan would take it.
    const double leeway = layers_.size() == 1 ? 2 * space_.slop : 0;
    for (const Lane& lane : last.lanes) {
        const Stretch ends = ends_from(lane.xs);
        slice.take(lane.xs, ends, last.y, y);
        for (const Stretch surface : slice.surfaces) {
            if (y < last.y) aim_at_floor(slice, lane.xs, surface);
            if (y > last.y) aim_at_ceiling(slice, lane.xs, surface);
        }
        for (const auto& [zone, inside] : slice.zones) aim_at_target(space_[zone], lane.xs, inside);
        for (const Stretch gap : slice.gaps) {
            const Stretch from = lane.xs.padded(leeway) & gap;
            if (from.empty()) continue;
            // A wall stops a drift that is too strong to steer against.
            const Stretch to = ends_from(from) & ends;
            const Lane made{{gap.clamp(to.lo), gap.clamp(to.hi)}, gap};
            if (next.lanes.empty() || next.lanes.back().xs.hi < made.xs.lo) {
                next.lanes.push_back(made);
            } else {
                next.lanes.back() = {next.lanes.back().xs | made.xs, next.lanes.back().room | gap};
            }
        }
    }
    return next;
}

/// A slope gives an aim in every layer, of which few are worth keeping.
void Flight::add(const Aim& aim, double spacing) {
    const auto is_like = [&](const Aim& other) {
        return other.goal == aim.goal && length(other.point.at - aim.point.at) < spacing &&
               dot(other.point.normal, aim.point.normal) > 0 && other.step != aim.step;
    };
    const std::size_t recent = std::min<std::size_t>(aims_.size(), 16);
    if (std::ranges::none_of(std::span(aims_).last(recent), is_like)) aims_.push_back(aim);
}

void Flight::aim_at_floor(const Slice& slice, Stretch from, Stretch surface) {
    const double floor_cosine = portable::cos(stage_.player.max_slope.value_or(floor_slope) + 1e-3);
    const double spacing = std::max(space_.width / 2, stage_.run);
    const auto parts = static_cast<int>(std::ceil(surface.size() / spacing));
    const double half = surface.size() / parts / 2;
    const Stretch ends = ends_from(from);
    for (int part = 0; part < parts; ++part) {
        const double x = surface.lo + (2 * part + 1) * half;
        const std::optional<OutlinePoint> point = slice.surface_at(x);
        if (!point || !space_.limits.contains(x)) continue;
        const Stretch to = Stretch::at(x).padded(half / 2);
        Aim aim{Aim::Goal::floor, layers_.size() - 1, from, to, to.padded(half / 2), *point};
        if (point->normal.y < floor_cosine) {
            aim.goal = Aim::Goal::slope;
            aim.then = far_towards(point->normal.x);
            if (point->normal.y > climbable_cosine && !stage_.player.max_slope) {
                add(aim, spacing);
                aim.then = far_towards(-point->normal.x);
            }
        } else if (parts == 1 && (surface.lo == ends.lo) != (surface.hi == ends.hi)) {
            // Only just within reach: the player is to get as far onto it as it can.
            aim.to = Stretch::at(surface.lo == ends.lo ? ends.lo : ends.hi);
            aim.then = far_towards(aim.to.lo - x);
        }
        add(aim, spacing);
    }
}

/// Where the player goes on to from between the ends, it can also go from one of them.
void Flight::aim_at_ceiling(const Slice& slice, Stretch from, Stretch surface) {
    const Stretch inner = surface.padded(-std::min(space_.slop, surface.size() / 4));
    for (const double x : {inner.lo, inner.hi}) {
        if (const std::optional<OutlinePoint> point = slice.surface_at(x)) {
            add({Aim::Goal::ceiling, layers_.size() - 1, from, Stretch::at(x),
                 far_towards(x - surface.middle()), *point},
                std::max(space_.width / 2, stage_.run));
        }
    }
}

/// Keeps one aim for each target: the first that is well inside it, or else the deepest.
void Flight::aim_at_target(const Blocker& zone, Stretch from, Stretch inside) {
    if (inside.empty()) return;
    const Stretch to = inside.padded(-std::min(inside.size(), space_.width) / 4);
    const Stretch then = Stretch::at((zone.bounds.min.x + zone.bounds.max.x) / 2);
    const Aim aim{
        Aim::Goal::target, layers_.size() - 1, from, to, then, {{to.middle(), layers_.back().y}},
        zone.target};
    const auto known = std::ranges::find_if(aims_, [&](const Aim& other) {
        return other.goal == aim.goal && other.target == aim.target;
    });
    if (known == aims_.end()) {
        aims_.push_back(aim);
    } else if (known->to.size() < std::min(to.size(), space_.width / 4)) {
        *known = aim;
    }
}

std::vector<Stretch> Flight::corridor(const Aim& aim) const {
    std::vector<Stretch> corridor(aim.step + 2);
    corridor.back() = aim.to;
    Stretch room = aim.from;
    for (std::size_t step = aim.step + 1; step-- > 0;) {
        const Stretch starts = corridor[step + 1].shifted(-take_off_.drift).padded(stage_.run);
        const Stretch wanted{room.clamp(starts.lo), room.clamp(starts.hi)};
        const Lane& lane = *std::ranges::max_element(
            layers_[step].lanes, {}, [&](const Lane& each) { return (each.xs & wanted).size(); });
        corridor[step] = {lane.xs.clamp(wanted.lo), lane.xs.clamp(wanted.hi)};
        room = lane.room;
    }
    return corridor;
}

}  // namespace shapekit::reach
