#include "reach/nearest.h"

#include <shapekit/query.h>

#include "collide/piece_tree.h"

namespace shapekit::reach {
namespace {

constexpr std::size_t most_flights_tried = 32;

struct PlannedApproach {
    const PastFlight* flight = nullptr;
    Aim aim;
    double distance = endless;
};

void approach_in(const PastFlight& past, const Flight& flight, std::uint32_t zone,
                 const FreeSpace& space, PlannedApproach& best) {
    const Bounds& box = space[zone].bounds;
    const double middle = (box.min.x + box.max.x) / 2;
    for (std::size_t step = 0; step < flight.layers().size(); ++step) {
        for (const Flight::Lane& lane : flight.layers()[step].lanes) {
            const Vec2 at{lane.xs.clamp(middle), flight.layers()[step].y};
            if (exact::distance_between(box, {at, at}) >= best.distance) continue;
            const double distance = exact::gap_to_point({space.outline(zone)}, at).distance;
            if (distance >= best.distance - space.slop / 10) continue;
            const Stretch to = Stretch::at(at.x);
            best = {&past, {Aim::Goal::target, step, to, to, Stretch::at(middle)}, distance};
        }
    }
}

PlannedApproach plan_approach(std::span<const std::uint32_t> zones, const Stage& stage,
                              const FreeSpace& space, std::span<const PastFlight> flights) {
    // A flight's box says how near it can come at best. Its take-off ranks those that tie.
    std::vector<std::tuple<double, double, std::size_t, std::uint32_t>> ranked;
    ranked.reserve(flights.size());
    for (std::size_t i = 0; i < flights.size(); ++i) {
        const TakeOff& from = flights[i].take_off;
        const auto rank = [&](std::uint32_t zone) {
            const Bounds& box = space[zone].bounds;
            return std::tuple(
                exact::distance_between(box, flights[i].bounds),
                exact::distance_between(box, {{from.xs.lo, from.y}, {from.xs.hi, from.y}}), i,
                zone);
        };
        ranked.push_back(rank(std::ranges::min(zones, {}, rank)));
    }
    const auto tried = std::span(ranked).first(std::min(ranked.size(), most_flights_tried));
    std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(tried), {}, [](const auto& each) {
        return std::pair(std::get<0>(each) + std::get<1>(each), std::get<2>(each));
    });
    PlannedApproach best;
    for (const auto& [least, from_take_off, index, zone] : tried) {
        if (least >= best.distance) continue;
        approach_in(flights[index], Flight(stage, space, flights[index].take_off), zone, space,
                    best);
    }
    return best;
}

/// Of the steps from `first` to `last`.
NearestStep nearest_step(const Stage& stage, const BodySettings& target, const Footsteps& footsteps,
                         Footsteps::Index first, Footsteps::Index last) {
    NearestStep best;
    for (Footsteps::Index step = last;; step = footsteps[step].before) {
        const Pose pose{footsteps[step].position, stage.player.pose.angle};
        const double distance =
            collide(stage.player.shape, pose, target.shape, target.pose).distance;
        if (distance <= best.distance) best = {step, distance};
        if (step == first) return best;
    }
}

}  // namespace

std::vector<NearestStep> approach_missed(const Stage& stage, const FreeSpace& space,
                                         Explorer& explorer, Pilot& pilot, Workers& workers) {
    std::vector<PlannedApproach> plans(stage.targets.size());
    workers.run(plans.size(), [&](std::size_t i) {
        if (!pilot.arrivals()[i] && !space.zones[i].empty())
            plans[i] = plan_approach(space.zones[i], stage, space, explorer.flights());
    });
    std::vector<NearestStep> nearest(plans.size());
    for (std::size_t i = 0; i < plans.size(); ++i) {
        if (pilot.arrivals()[i]) continue;
        const PastFlight* past = plans[i].flight;
        const Footsteps::Index first = past != nullptr ? past->from : Footsteps::start;
        pilot.revisit(first);
        if (past != nullptr) explorer.fly(Flight(stage, space, past->take_off), plans[i].aim);
        pilot.footsteps().keep();
        nearest[i] =
            nearest_step(stage, stage.targets[i], pilot.footsteps(), first, pilot.now().step);
    }
    return nearest;
}

}  // namespace shapekit::reach
