#include <shapekit/reach.h>

#include <fmt/core.h>

#include "base/findings.h"
#include "reach/nearest.h"

namespace shapekit {
namespace {

constexpr double most_crossing_steps = 1e7;

void fill_targets(reach::Pilot& pilot, std::span<const reach::NearestStep> nearest,
                  Reachability& found) {
    std::vector<reach::Footsteps::Index> ends;
    for (std::size_t i = 0; i < found.targets.size(); ++i) {
        ReachTarget& target = found.targets[i];
        const std::optional<reach::Pilot::Arrival>& arrival = pilot.arrivals()[i];
        ends.push_back(arrival ? arrival->step : nearest[i].step);
        target.reached = arrival.has_value();
        target.way = pilot.footsteps().way_to(ends.back());
        target.distance = arrival ? 0 : nearest[i].distance;
    }
    found.paths = pilot.footsteps().paths_to(ends);
}

}  // namespace

Result<Reachability> find_ways(const Scene& scene, const ReachOptions& options) {
    using namespace reach;
    Reachability found;
    const Result<Stage> stage = Stage::make(scene, options, found);
    if (!stage) return stage.error();
    const FreeSpace space(*stage);
    if (space.limits.size() / stage->run > most_crossing_steps) {
        return bad_argument(fmt::format(
            "at --speed {}, crossing the level takes over ten million steps; is that in its units?",
            options.speed));
    }
    Result<Pilot> pilot = Pilot::make(*stage, space);
    if (!pilot) return pilot.error();
    Workers workers(options.threads);
    Explorer explorer(*stage, space, *pilot, workers);
    while (explorer.advance()) {
        if (options.progress)
            options.progress(
                {explorer.ground().explored(), found.targets.size(), pilot->reached()});
    }
    found.falls = explorer.falls().finish(pilot->footsteps());
    found.ground = explorer.ground().lines();
    if (found.ground.empty()) {
        found.warnings.push_back(
            quote(stage->player.name) +
            " never stands: it finds no floor, or starts on what it must avoid");
    }
    fill_targets(*pilot, approach_missed(*stage, space, explorer, *pilot, workers), found);
    return found;
}

std::string to_json(std::span<const WayAction> actions) {
    std::string json = "[";
    for (const WayAction& action : actions) {
        if (json.size() > 1) json += ", ";
        json += action.is_jump ? fmt::format(R"({{"at": {}, "jump": {}, "if": "grounded"}})",
                                             action.at, action.speed)
                               : fmt::format(R"({{"at": {}, "until": {}, "walk": {}}})", action.at,
                                             action.until, action.speed);
    }
    return json + "]";
}

}  // namespace shapekit
