#pragma once

#include <shapekit/draw.h>
#include <shapekit/export.h>
#include <shapekit/result.h>
#include <shapekit/scene.h>
#include <shapekit/vec2.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

// Whether a player can get there by walking and jumping, as shapekit-reach(1) describes it. The
// same input gives the same ways within one release. Messages call an option by the command's flag.
//
//     Result<Reachability> found = find_ways(*scene, {.player = "hero", .speed = 5, .jump = 8});
//     for (const ReachTarget& target : found->targets) use(target.name, target.reached);

namespace shapekit {

struct ReachProgress {
    double explored = 0;  ///< From 0 to 1: how much of the level's width the player has stood in.
    std::size_t targets = 0;
    std::size_t reached = 0;
};

struct ReachOptions {
    std::string player;              ///< A body's name.
    double speed = 0;                ///< The fastest that it walks, or steers in the air.
    double jump = 0;                 ///< Its upward speed as it jumps; 0 if it cannot.
    std::vector<std::string> to;     ///< Globs of the targets; empty: the sensors.
    std::vector<std::string> avoid;  ///< Globs of what it must not touch.
    int threads = 1;                 ///< At most this many; 0 is one a core.
    Simd simd = Simd::best;
    std::function<void(const ReachProgress&)> progress;  ///< Called often, on the caller's thread.
};

/// One of a scene's `actions`: a `walk` from `at` until `until`, or a `jump` from the ground.
struct WayAction {
    double at = 0;  ///< In seconds.
    double until = 0;
    double speed = 0;
    bool is_jump = false;
};

/// What the player does from the start. The engine has run it.
struct Way {
    std::vector<WayAction> actions;
    double time = 0;  ///< How long it takes, in seconds.
    Vec2 end;         ///< The player's position then.
};

struct ReachTarget {
    std::string name;
    bool reached = false;  ///< False says that no way was found, not that there is none.
    Way way;               ///< To its first touch, or else to the nearest approach.
    double distance = 0;   ///< Between the two shapes at the end of that way.
};

/// A place from which the player can fall out of the level.
struct LevelFall {
    Way way;
    std::vector<Vec2> path;  ///< Its positions, from where it last stood to below the level.
};

struct Reachability {
    BodyId player = 0;                 ///< In the scene.
    std::vector<ReachTarget> targets;  ///< In the scene's order.
    std::vector<LevelFall> falls;      ///< From left to right.
    std::vector<std::string> avoid;    ///< Those of the options' globs that match something.

    std::vector<std::vector<Vec2>> ground;  ///< Lines along which the player's feet have walked.
    std::vector<std::vector<Vec2>> paths;   ///< Its positions on the targets' ways, each part once.

    std::vector<std::string> notes;     ///< What the search changed or left out, in sentences.
    std::vector<std::string> warnings;  ///< Options that are likely to be mistakes.
};

/// Searches all the ground that the player can reach. Fails with `Errc::invalid_argument` for the
/// map view, a player that cannot walk, a speed out of range or a glob of `to` that fits no target.
[[nodiscard]] SHAPEKIT_API Result<Reachability> find_ways(const Scene& scene,
                                                          const ReachOptions& options);

/// A list that a scene takes for a body's `actions`, on one line.
[[nodiscard]] SHAPEKIT_API std::string to_json(std::span<const WayAction> actions);

/// The level, with the ground that was reached, the ways, the missed targets and the falls. Of the
/// options it takes the title, the format and the region.
[[nodiscard]] SHAPEKIT_API Result<Drawing> draw_reach(const Scene& scene, const Reachability& reach,
                                                      const DrawOptions& options = {});

/// The text of a scene, to be saved at `path`, in which the player takes the longest way to a
/// target; failing that, the first nearest approach or the first fall. `reach` is of the scene that
/// `file` builds with `overrides`. The text is run before it is given, and this fails with
/// `Errc::invalid_input` if that ends anywhere else or there is no way to take.
[[nodiscard]] SHAPEKIT_API Result<std::string> replay_scene(const SceneFile& file,
                                                            std::span<const Override> overrides,
                                                            const Reachability& reach,
                                                            const std::string& path);

}  // namespace shapekit
