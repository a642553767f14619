#include "scene/check_level.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/words.h"
#include "check/box2d_limits.h"
#include "check/snags.h"
#include "geometry/vector.h"
#include "scene/reading.h"
#include "world/terrain_line.h"

namespace shapekit {
namespace {

void add_solids_of(const BodySettings& body, std::vector<StaticPiece>& solids) {
    for (const Piece& piece : body.shape.pieces()) {
        const Material own =
            body.shape_materials.empty() ? Material{} : body.shape_materials[piece.shape];
        if (!own.sensor.value_or(body.sensor))
            solids.push_back(
                {posed(piece, body.pose), own.one_way.value_or(body.one_way) != Vec2{}});
    }
}

/// Against gravity; zero where there is none.
Vec2 up_in(const WorldSettings& settings) {
    const Vec2 gravity = settings.gravity.value_or(Vec2{0, -1});
    return settings.view == View::map || gravity == Vec2{} ? Vec2{} : -gravity / length(gravity);
}

/// The level that both bodies are from, or null.
const SceneLevel* level_of_both(const SceneReading& reading, const LevelFault& found) {
    const auto level = std::ranges::find_if(reading.levels, [&](const SceneLevel& each) {
        return std::ranges::all_of(found.bodies, [&](BodyId id) {
            return id >= each.first_body && id - each.first_body < each.level->bodies.size();
        });
    });
    return level == reading.levels.end() ? nullptr : &*level;
}

}  // namespace

std::vector<LevelFault> level_faults(const WorldSettings& settings, std::size_t count,
                                     FunctionRef<BodySettings(BodyId)> body_of,
                                     const CheckOptions& options) {
    std::vector<LevelFault> faults;
    const bool snags = seeks_snags(options);
    const bool far_bodies = seeks_far_bodies(options);
    if (!snags && !far_bodies) return faults;

    std::vector<StaticPiece> solids;
    if (const Result<Compound> ground = terrain_solid(settings);
        ground && settings.view == View::side)
        add_solids_of({.shape = *ground}, solids);
    std::vector<BodyId> owners(solids.size(), terrain_id);
    const Piece* judged = nullptr;  // The copies that `repeat` makes share their pieces.
    for (BodyId id = 0; id < count; ++id) {
        const BodySettings body = body_of(id);
        if (snags && body.type == BodyType::fixed) add_solids_of(body, solids);
        owners.resize(solids.size(), id);
        if (!far_bodies || body.type != BodyType::dynamic || body.fixed_rotation ||
            std::exchange(judged, body.shape.pieces().data()) == body.shape.pieces().data())
            continue;
        if (const std::optional<Vec2> center = far_center_of(body.shape.pieces()))
            faults.push_back({far_fault(body.name, *center),
                              body.pose.position + Rotation::of(body.pose.angle)(*center),
                              {id, id}});
    }
    const auto label = [&](BodyId id) {
        return id == terrain_id ? "the terrain" : quote(body_of(id).name);
    };
    for (const Snag& snag : find_snags(solids, up_in(settings), options)) {
        const std::array bodies{owners[snag.sides[0]], owners[snag.sides[1]]};
        faults.push_back({fault_of(snag, label(bodies[0]), label(bodies[1])), snag.point, bodies});
        faults.back().fault.subject = snag_subject(snag.rule, snag.point, options);
    }
    return faults;
}

void check_level(SceneReading& reading) {
    const SceneData& scene = reading.scene;
    const CheckOptions& options = reading.references.check();
    if (reading.view_in_doubt || reading.bodies_in_doubt || !reading.unsound_groups.empty()) return;
    const auto body_of = [&](BodyId id) {
        const BodyGroup& group = scene.groups[scene.group_of(id)];
        return group.body(id - group.first_id);
    };
    // What a level has by itself is told where it is written, with its cells.
    std::map<const SceneLevel*, Findings> alone;
    Findings in_levels;
    for (LevelFault& found : level_faults(scene.settings, scene.body_count(), body_of, options)) {
        if (const SceneLevel* level = level_of_both(reading, found)) {
            const auto [known, is_new] = alone.try_emplace(level);
            if (is_new) known->second = reading.references.snags_of(*level->file, level->choice);
            const auto same = std::ranges::find_if(known->second, [&](const Finding& each) {
                return each.rule == found.fault.rule &&
                       snag_subject(each.rule, each.point.value_or(Vec2{}), options) ==
                           found.fault.subject;
            });
            if (same != known->second.end()) {
                in_levels.push_back(*same);
                continue;
            }
        }
        const BodyId last = found.bodies[1];
        const Node node =
            last == terrain_id ? reading.root["terrain"] : reading.body_nodes[scene.group_of(last)];
        reading.advise(std::move(found.fault), node, found.point);
    }
    reading.add_foreign(&reading.levels, in_levels);
}

}  // namespace shapekit
