#include "reach/slice.h"

#include <utility>

namespace shapekit::reach {

void Slice::take(Stretch from, Stretch to, double from_y, double to_y) {
    gaps.clear();
    surfaces.clear();
    zones.clear();
    blocked_.clear();
    met_.clear();
    is_falling_ = to_y < from_y;
    open_ = to;
    const Stretch xs = from | to;
    const Stretch ys = Stretch::at(from_y) | Stretch::at(to_y);
    space_.near(xs, ys, near_);
    for (const std::uint32_t index : near_) add(index, from, from_y, ys);

    for (auto& zone : zones) zone.second = zone.second & open_;
    list_surfaces();
    unite(blocked_);
    double free_from = xs.lo;
    for (const Stretch taken : blocked_) {
        if (taken.lo > free_from) gaps.push_back({free_from, std::min(taken.lo, xs.hi)});
        free_from = std::max(free_from, taken.hi);
        if (free_from >= xs.hi) return;
    }
    gaps.push_back({free_from, xs.hi});
}

/// They are cut where a hazard ends, so that what is left beside it gets aims of its own.
void Slice::list_surfaces() {
    std::vector<Stretch> hazards;
    for (const auto& [index, taken] : met_) {
        if ((taken & open_).size() <= 0) continue;
        (space_[index].effect == Blocker::Effect::hazard ? hazards : surfaces)
            .push_back(taken & open_);
    }
    unite(surfaces);
    unite(hazards);
    for (const Stretch hazard : hazards) {
        for (const double cut : {hazard.lo, hazard.hi}) {
            const auto found = std::ranges::find_if(
                surfaces, [&](Stretch each) { return each.lo < cut && cut < each.hi; });
            if (found != surfaces.end()) surfaces.push_back({cut, std::exchange(found->hi, cut)});
        }
    }
}

void Slice::add(std::uint32_t index, Stretch from, double from_y, Stretch ys) {
    using Effect = Blocker::Effect;
    const Blocker& blocker = space_[index];
    if (blocker.effect == Effect::ledge && !is_falling_) return;
    const Vec2 middle = (blocker.bounds.min + blocker.bounds.max) / 2;
    if (blocker.effect == Effect::gate && dot(origin_ - middle, blocker.side) < 0) return;
    const Stretch xs = space_.extent(index, ys.padded(blocker.margin)).padded(blocker.margin);
    if (xs.empty()) return;
    if (blocker.effect == Effect::target) {
        zones.emplace_back(index, xs);
        return;
    }
    const Stretch beside = space_.extent(index, Stretch::at(from_y));
    if (beside.empty()) {
        block(index, xs);
    } else if (blocker.effect == Effect::ledge) {
        // What is already in a ledge passes through.
        if (xs.lo < beside.lo) block(index, {xs.lo, beside.lo});
        if (xs.hi > beside.hi) block(index, {beside.hi, xs.hi});
    } else {
        block(index, xs);
        open_ = open_ & (beside.middle() < from.middle() ? Stretch{beside.hi, endless}
                                                         : Stretch{-endless, beside.lo});
    }
}

void Slice::block(std::uint32_t index, Stretch xs) {
    blocked_.push_back(xs.padded(space_.slop));
    met_.emplace_back(index, xs);
}

std::optional<OutlinePoint> Slice::surface_at(double x) const {
    std::optional<OutlinePoint> first;
    bool is_hazard = false;
    for (const auto& [index, xs] : met_) {
        const auto point = xs.contains(x) ? space_.surface(index, x, is_falling_) : std::nullopt;
        if (!point || (first && (point->at.y > first->at.y) != is_falling_)) continue;
        first = point;
        is_hazard = space_[index].effect == Blocker::Effect::hazard;
    }
    return is_hazard ? std::nullopt : first;
}

}  // namespace shapekit::reach
