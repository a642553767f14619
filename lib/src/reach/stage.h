#pragma once

#include <shapekit/reach.h>

#include <optional>
#include <unordered_map>

#include "base/function_ref.h"
#include "geometry/vector.h"
#include "scene/scene_data.h"

namespace shapekit::reach {

/// One step of free flight, as the engine takes it. It is linear in the velocity.
struct Ballistics {
    double kept = 0;     ///< The share of the velocity that is left.
    double pull = 0;     ///< What gravity adds to the upward speed...
    double sag = 0;      ///< ...and to the height.
    double seconds = 0;  ///< The move for each unit of velocity.

    double rise(double climb) const { return seconds * climb + sag; }
    double next(double climb) const { return kept * climb + pull; }
};

/// What a static body is to the search, if it is more than scenery.
struct BodyRole {
    std::optional<std::size_t> target;  ///< Unset: it is to be avoided.
    bool sensors_only = false;          ///< Whether touching its solid shapes does not count.
};

/// What of a scene takes part: the player, the terrain and the static bodies. The search has a
/// frame of its own, in which gravity is towards -y and a positive `walk` towards +x.
class Stage {
public:
    /// Fills in the player, the targets' names, the globs, the notes and the warnings of `reach`.
    static Result<Stage> make(const Scene& scene, const ReachOptions& options, Reachability& reach);

    /// A world of those bodies, in which `controls` moves the player.
    Result<World> start(const std::shared_ptr<GameObject>& controls) const;

    /// Visits the terrain and the static bodies, with their ids in that world.
    void for_each_static(FunctionRef<void(BodyId, const BodySettings&)> visit) const;

    Vec2 to_frame(Vec2 v) const { return {dot(v, right), dot(v, up)}; }
    Vec2 to_world(Vec2 v) const { return v.x * right + v.y * up; }

    WorldSettings settings;
    BodySettings player;
    BodyId player_id = 0;
    std::unordered_map<BodyId, BodyRole> roles;
    std::vector<BodySettings> targets;

    Vec2 right;
    Vec2 up;
    Ballistics air;
    double speed = 0;
    double jump = 0;
    double stride = 0;       ///< How far a step takes the player for each unit of `walk`...
    double run = 0;          ///< ...and at full speed.
    double jump_height = 0;  ///< Of a jump on level ground...
    double jump_length = 0;  ///< ...at full speed.

private:
    Result<void> take_player(const Scene& scene, const std::string& name, Reachability& reach);
    Result<void> measure_flight();
    void take_bodies(Reachability& reach);
    Result<void> take_roles(const ReachOptions& options, Reachability& reach);
    std::string mismatch(const std::string& glob) const;

    std::shared_ptr<const SceneData> scene_;
    std::vector<BodyId> bodies_;  ///< In the scene, by their ids in the world.
    BodySettings terrain_;
};

/// Whether the search has to make the player dynamic, which it then also keeps upright.
inline bool needs_weight(const BodySettings& player) { return player.type != BodyType::dynamic; }

/// Whether it has to make it of the kind `player`, so that it faces the same way as it turns.
inline bool needs_facing(const BodySettings& player) {
    return !needs_weight(player) && !player.fixed_rotation && player.kind != Kind::player;
}

}  // namespace shapekit::reach
