#include "scene/start.h"

#include <utility>

#include "scene/same_level.h"
#include "world/staging.h"

namespace shapekit {
namespace {

WorldSettings settings_for(const SceneData& scene, const RunOptions& options) {
    WorldSettings settings = scene.settings;
    settings.threads = options.threads;
    settings.simd = options.simd;
    settings.persist_events = options.persist_events;
    return settings;
}

/// With `has_level`, the static bodies are there already, but without their actions.
Result<void> add_bodies(World& world, const BodyGroup& group, bool has_level,
                        const std::shared_ptr<ActionWarnings>& warnings) {
    const bool is_there = has_level && group.first.type == BodyType::fixed;
    if (is_there && !group.script) return {};
    for (std::uint32_t copy = 0; copy < group.count; ++copy) {
        BodySettings body = group.body(copy);
        if (group.script) body.object = Script::make_object(group.script, body.name, warnings);
        if (is_there) {
            WorldStaging::attach(world, group.first_id + copy, body.object);
        } else if (const Result<BodyId> added = world.add(body); !added) {
            return added.error();
        }
    }
    return {};
}

Result<void> populate(World& world, const SceneData& scene, bool has_level,
                      const std::shared_ptr<ActionWarnings>& warnings) {
    const std::vector<std::size_t> own =
        has_level ? scene.groups.own() : std::vector<std::size_t>{};
    for (std::size_t i = 0; i < (has_level ? own.size() : scene.groups.size()); ++i) {
        const BodyGroup& group = scene.groups[has_level ? own[i] : i];
        if (Result<void> added = add_bodies(world, group, has_level, warnings); !added)
            return added;
    }
    for (const JointSettings& joint : scene.joints)
        if (const Result<JointId> added = world.add_joint(joint); !added) return added.error();
    for (const SceneEmitter& emitter : scene.emitters) {
        const Result<BodyId> added = world.add_emitter(emitter.settings);
        if (!added) return added.error();
        if (emitter.fires_at_start) world.fire(*added);
    }
    world.prepare();
    return {};
}

/// The static bodies, and a place for each moving one that comes before any of them.
Result<void> add_level_of(World& world, const SceneData& scene) {
    for (std::size_t i = 0, count = count_level_groups(scene); i < count; ++i) {
        const BodyGroup& group = scene.groups[i];
        for (std::uint32_t copy = 0; copy < group.count; ++copy) {
            if (group.first.type != BodyType::fixed) {
                WorldStaging::reserve(world, group.first);
            } else if (const Result<BodyId> added = world.add(group.body(copy)); !added) {
                return added.error();
            }
        }
    }
    world.prepare();
    return {};
}

}  // namespace

Result<World> start_world(const SceneData& scene, const RunOptions& options,
                          const std::shared_ptr<ActionWarnings>& warnings) {
    if (options.threads < 0) return Error{Errc::invalid_argument, "threads must be 0 or more"};
    Result<World> world = World::create(settings_for(scene, options));
    const Result<void> filled = world ? populate(*world, scene, false, warnings) : world.error();
    if (filled) return world;
    // What a world refuses comes from the scene, not from the caller.
    return Error{Errc::invalid_input, filled.error().message, filled.error().findings};
}

Result<World> WorldStarter::start(const std::shared_ptr<const SceneData>& scene,
                                  std::optional<World> used,
                                  const std::shared_ptr<ActionWarnings>& warnings) {
    // A snapshot costs a copy of the level, so one that has just changed must come twice to get it.
    const bool has_changed = last_ && !have_same_level(*last_, *scene);
    last_ = scene;
    if (has_changed) {
        level_.reset();
        used.reset();
    } else if (Result<World> world = start_level(*scene, std::move(used));
               world && populate(*world, *scene, true, warnings)) {
        return world;
    }
    ++levels_built_;
    return start_world(*scene, options_, warnings);  // Which also words any failure.
}

Result<World> WorldStarter::start_level(const SceneData& scene, std::optional<World> used) {
    const WorldSettings settings = settings_for(scene, options_);
    Result<World> world = used && level_ ? *std::move(used) : World::create(settings);
    if (!world) return world;
    Result<void> ready =
        level_ ? WorldStaging::go_back(*world, *level_) : add_level_of(*world, scene);
    if (ready && !level_) {
        ++levels_built_;
        level_ = world->snapshot();
    }
    if (ready) ready = WorldStaging::retune(*world, settings);
    if (!ready) return ready.error();
    return world;
}

}  // namespace shapekit
