#include <shapekit/query_input.h>
#include <shapekit/scene.h>

#include <algorithm>

#include "scene/joined_pairs.h"
#include "world/terrain_line.h"

namespace shapekit {
namespace {

/// What decides whether two colliders can meet, wherever they are in the plane.
struct Reach {
    Filter filter;
    double bottom = 0;
    double top = 0;
};

}  // namespace

Result<SceneColliders> colliders_of(const Scene& scene, PairChoice choice) {
    const bool all = choice == PairChoice::all;
    const bool map = scene.settings().view == View::map;
    SceneColliders result;
    std::vector<Reach> reaches;
    result.colliders.reserve(scene.body_count() + 1);
    result.names.reserve(scene.body_count() + 1);
    reaches.reserve(scene.body_count() + 1);
    for (BodyId id = 0; id < scene.body_count(); ++id) {
        BodySettings body = scene.body(id);
        result.colliders.push_back(
            {std::move(body.shape), body.pose, !all && body.type == BodyType::fixed});
        result.names.push_back(std::move(body.name));
        reaches.push_back({all ? Filter{} : std::move(body.filter), 0, body.height});
    }

    if (map) {
        const Result<World> world = scene.start();  // It stands the bodies on the ground.
        if (!world) return world.error();
        for (BodyId id = 0; id < scene.body_count(); ++id) {
            reaches[id].bottom = world->state(id).elevation;
            reaches[id].top += reaches[id].bottom;
        }
    } else if (!scene.settings().terrain.points.empty()) {
        const Result<Compound> terrain = terrain_solid(scene.settings());
        if (!terrain) return terrain.error();
        result.colliders.insert(result.colliders.begin(), {*terrain, {}, !all});
        result.names.insert(result.names.begin(), "terrain");
        reaches.insert(reaches.begin(), {all ? Filter{} : Filter{all_groups, all_groups}});
    }

    const auto is_plain = [](const Reach& reach) { return reach.filter == Filter{}; };
    JoinedPairs joined;
    for (JointId id = 0; !all && id < scene.joint_count(); ++id) joined.add(scene.joint(id));
    if (!map && joined.empty() && std::ranges::all_of(reaches, is_plain)) return result;
    const auto first =
        static_cast<BodyId>(reaches.size() - scene.body_count());  // After the terrain.
    result.options.wanted = [list = std::move(reaches), joined = std::move(joined), first](
                                std::uint32_t a, std::uint32_t b) {
        return list[a].bottom <= list[b].top && list[b].bottom <= list[a].top &&
               can_collide(list[a].filter, list[b].filter) &&
               !joined.contains(a - first, b - first);
    };
    return result;
}

}  // namespace shapekit
