#include "reach/explorer.h"

#include <cmath>

namespace shapekit::reach {
namespace {

constexpr int edge_bisections = 5;
constexpr std::size_t glide_seconds = 6;  ///< After its plan has ended.
constexpr int most_branches = 3;          ///< Of one glide, which may bounce for ever.

/// In slops: a jump is planned from this far above the floor, in which the player rests a little.
constexpr double lift_slops = 0.4;

/// The level stretches of a trail and, on slopes, its ends, its peaks and points `spacing` apart.
std::vector<TakeOff> take_offs_along(std::span<const Vec2> trail, double spacing,
                                     const Stage& stage, const FreeSpace& space) {
    const double lift = lift_slops * space.slop;
    const auto belt = [&](std::size_t i) { return space.belt_under(trail[i]).value_or(0); };
    std::vector<TakeOff> take_offs;
    for (std::size_t first = 0, end = 0; first < trail.size(); first = end) {
        const double y = trail[first].y;
        const double own_belt = belt(first);
        Stretch xs;
        for (; end < trail.size() && std::abs(trail[end].y - y) < lift / 2 && belt(end) == own_belt;
             ++end)
            xs = xs | Stretch::at(trail[end].x);
        const bool is_kept = first == 0 || end == trail.size() || end - first > 1 ||
                             (y > trail[first - 1].y && y > trail[end].y) ||
                             std::abs(xs.lo - take_offs.back().xs.clamp(xs.lo)) >= spacing;
        if (is_kept)
            take_offs.push_back({xs, y + lift, stage.jump, own_belt * stage.air.seconds, true});
    }
    return take_offs;
}

int most_tries(Aim::Goal goal) {
    if (goal == Aim::Goal::target) return 16;
    return goal == Aim::Goal::floor ? 6 : 1;
}

}  // namespace

Explorer::Explorer(const Stage& stage, const FreeSpace& space, Pilot& pilot, Workers& workers)
    : stage_(stage),
      space_(space),
      pilot_(pilot),
      workers_(workers),
      second_(static_cast<std::size_t>(std::clamp(stage.settings.rate, 8.0, 1000.0))),
      ground_(stage, space),
      falls_(stage, space) {
    if (!pilot.step(0)) return;
    if (pilot.now().standing) {
        land();
        return;
    }
    branch_in_air(0);
    glide({}, {-endless, endless}, false, 1);
}

void Explorer::schedule(double cost, std::function<void()> task) {
    tasks_.emplace(cost, std::move(task));
}

bool Explorer::advance() {
    if (tasks_.empty()) return false;
    tasks_.extract(tasks_.begin()).mapped()();
    return true;
}

void Explorer::land() {
    const PlayerState& now = pilot_.now();
    if (ground_.contains(now.at) || !space_.limits.contains(now.at.x)) return;
    schedule(now.cost, [this, from = pilot_.checkpoint()] {
        if (ground_.contains(from->player.at)) return;
        walk_on(from, 1);
        walk_on(from, -1);
    });
}

/// For up to a second, after which the rest waits its turn.
void Explorer::walk_on(const From& from, double way) {
    pilot_.resume(*from);
    const PlayerState& now = pilot_.now();
    std::vector<Vec2> trail{now.at};
    for (bool goes_on = true; goes_on;) {
        const bool is_safe = pilot_.step(way * stage_.speed);
        if (!is_safe || !now.standing) {
            if (is_safe) branch_in_air(way);
            if (is_safe) glide({}, {-endless, endless}, false, way);
            if (const auto edge = find_edge(*from, way, trail.size() - 1)) trail.push_back(*edge);
            break;
        }
        goes_on = std::abs(now.at.x - trail.back().x) > stage_.run / 100 &&
                  !ground_.contains(now.at) && space_.limits.contains(now.at.x);
        trail.push_back(now.at);
        if (!goes_on || trail.size() <= second_) continue;
        schedule(now.cost, [this, next = pilot_.checkpoint(), way] { walk_on(next, way); });
        break;
    }
    ground_.add(trail);
    jump_from(from, trail);
}

/// How far into the step after these `steps` the player can go, and still stand.
std::optional<Vec2> Explorer::find_edge(const Checkpoint& from, double way, std::size_t steps) {
    pilot_.resume(from);
    for (std::size_t i = 0; i < steps; ++i) (void)pilot_.step(way * stage_.speed);
    const From brink = pilot_.checkpoint();
    std::optional<Vec2> edge;
    Stretch shares{0, 1};
    for (int i = 0; i < edge_bisections; ++i) {
        pilot_.resume(*brink);
        const bool stands =
            pilot_.step(way * stage_.speed * shares.middle()) && pilot_.now().standing;
        (stands ? shares.lo : shares.hi) = shares.middle();
        if (stands) edge = pilot_.now().at;
    }
    return edge;
}

void Explorer::jump_from(const From& from, std::span<const Vec2> trail) {
    const double spacing = std::max(space_.width, stage_.jump_length / 8);
    std::vector<TakeOff> take_offs = take_offs_along(trail, spacing, stage_, space_);
    std::vector<std::shared_ptr<const Flight>> flights(take_offs.size());
    workers_.split(take_offs.size(), 2, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i)
            flights[i] = std::make_shared<Flight>(stage_, space_, take_offs[i]);
    });
    for (const auto& flight : flights) {
        drop_into_holes(from, flight->take_off());
        propose(from, flight, 0);
    }
}

/// Those that a whole step would take the player across.
void Explorer::drop_into_holes(const From& from, const TakeOff& level) {
    Slice under(space_, {level.xs.middle(), level.y});
    under.take(level.xs, level.xs, level.y, level.y - 2 * space_.slop);
    for (const Stretch hole : under.gaps) {
        if (hole.lo <= level.xs.lo || hole.hi >= level.xs.hi) continue;
        schedule(from->player.cost + 1, [this, from, hole] {
            pilot_.resume(*from);
            const double way = hole.middle() - pilot_.now().at.x;
            if (!pilot_.walk_into(hole)) return;
            branch_in_air(way);
            glide({}, hole, false, way);
        });
    }
}

/// Plans anew from where the pilot is. `pit_way` is the way that it has just walked off the ground.
void Explorer::branch_in_air(double pit_way) {
    const PlayerState& now = pilot_.now();
    const double climb_class = std::round(now.climb / stage_.air.pull / 2);
    if (!branches_.emplace(square_of(now.at, stage_.run / 2), climb_class).second) return;
    schedule(now.cost, [this, from = pilot_.checkpoint(), pit_way] {
        const PlayerState& then = from->player;
        const TakeOff take_off{Stretch::at(then.at.x), then.at.y, then.climb, then.drift};
        propose(from, std::make_shared<Flight>(stage_, space_, take_off), pit_way);
    });
}

void Explorer::propose(const From& from, const std::shared_ptr<const Flight>& flight,
                       double pit_way) {
    const PlayerState& start = from->player;
    flights_.push_back({start.step, flight->take_off(), flight->bounds()});
    for (const Aim& aim : flight->aims()) {
        const double across = std::abs(aim.to.clamp(start.at.x) - start.at.x);
        const double way = aim.goal == Aim::Goal::out && across < space_.width ? pit_way : 0;
        if (way != 0) falls_.cover(aim.from);
        // Walking gets to a place before a jump is tried, and a clean jump before a knock.
        const bool is_clean =
            aim.goal == Aim::Goal::floor || aim.goal == Aim::Goal::target || way != 0;
        const double steps = std::max(static_cast<double>(aim.step), across / stage_.run);
        const double cost =
            start.cost + steps / stage_.settings.rate +
            Pilot::penalty * ((flight->take_off().jumps ? 1 : 0) + (is_clean ? 0.2 : 3));
        if (!is_wanted(aim, cost, way)) continue;
        schedule(cost, [this, from, flight, &aim, cost, way] {
            if (!is_wanted(aim, cost, way)) return;
            ++tries_[key_of(aim)];
            pilot_.resume(*from);
            fly(*flight, aim, way);
        });
    }
}

/// How far the player gets under a flat ceiling can decide a gap, so those squares are small.
Explorer::TryKey Explorer::key_of(const Aim& aim) const {
    const bool is_flat_ceiling = aim.goal == Aim::Goal::ceiling && aim.point.normal.y < -0.999;
    const double size = is_flat_ceiling ? stage_.run / 2 : std::max(space_.width / 2, stage_.run);
    const bool heads_right = aim.goal != Aim::Goal::floor && aim.then.middle() > aim.point.at.x;
    return {aim.goal, aim.target, heads_right, square_of(aim.point.at, size)};
}

bool Explorer::is_wanted(const Aim& aim, double cost, double pit_way) {
    if (pit_way != 0) return true;
    if (aim.goal == Aim::Goal::floor && ground_.contains(aim.point.at)) return false;
    if (aim.goal == Aim::Goal::out && falls_.is_covered(aim.from)) return false;
    if (aim.goal == Aim::Goal::target) {
        const std::optional<Pilot::Arrival>& best = pilot_.arrivals()[aim.target];
        if (best && best->cost <= cost + Pilot::penalty) return false;
    }
    const auto tried = tries_.find(key_of(aim));
    return tried == tries_.end() || tried->second < most_tries(aim.goal);
}

void Explorer::fly(const Flight& flight, const Aim& aim, double pit_way) {
    if (pit_way != 0 && !falls_.is_new_pit(pilot_.now().last_ground, pit_way)) return;
    const std::vector<Stretch> corridor = flight.corridor(aim);
    const bool jumps = flight.take_off().jumps;
    if (jumps && !(pilot_.walk_into(corridor.front()) && pilot_.now().standing)) return;
    glide(std::span(corridor).subspan(1), aim.then, jumps && stage_.jump > 0, pit_way);
}

void Explorer::glide(std::span<const Stretch> corridor, Stretch then, bool jumps, double pit_way) {
    const PlayerState& now = pilot_.now();
    const std::size_t steps = corridor.size() + glide_seconds * second_;
    int branches = 0;
    for (std::size_t i = 0, stuck = 0; i < steps; ++i) {
        const PlayerState before = now;
        const double walk =
            pilot_.steer(i < corridor.size() ? corridor.subspan(i) : std::span(&then, 1));
        if (!pilot_.step(walk, jumps && i == 0)) return;
        if (now.standing) {
            land();
            return;
        }
        if (now.at.y < space_.bottom) {
            if (falls_.add(now, pit_way)) pilot_.footsteps().keep();
            return;
        }
        stuck = now.knocked && length(now.at - before.at) < stage_.run / 50 ? stuck + 1 : 0;
        if (stuck > second_ / 4) break;
        if (before.knocked && !now.knocked && ++branches <= most_branches) branch_in_air(0);
    }
    branch_in_air(0);
}

}  // namespace shapekit::reach
