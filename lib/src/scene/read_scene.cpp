#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "scene/keys.h"
#include "scene/read_levels.h"

namespace shapekit {
namespace {

/// False for a later version, whose other keys cannot be judged.
bool read_version(DocumentReader& reader, Node version) {
    if (number_in(version).value_or(0) <= 1) {
        if (number_in(version) != 1) reader.expected(version, "1");
        return true;
    }
    reader.report(Rule::unsupported, version,
                  fmt::format("the scene is of version {}, and this shapekit reads version 1",
                              quote(version.text())),
                  "use a later shapekit");
    return false;
}

void read_view(SceneReading& reading) {
    constexpr auto views = words("side", "map");
    const Node view = reading.root["view"];
    const auto choice = reading.reader.choice(view, views);
    reading.scene.settings.view = static_cast<View>(choice.value_or(0));
    reading.view_in_doubt = !choice && (view || reading.reader.is_in_doubt(reading.root, "view"));
}

void read_gravity(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    WorldSettings& settings = reading.scene.settings;
    const Node gravity = reading.root["gravity"];
    const bool is_map = reading.view_in_doubt ? gravity.is_scalar() : settings.view == View::map;
    if (is_map && (gravity.is_list() || gravity.is_map())) {
        reader.expected(gravity, "one number in the map view", "it acts downwards, as in 10");
    } else if (is_map) {
        settings.map_gravity = reader.coordinate(gravity, zero_or_more);
    } else {
        settings.gravity = reader.vector(gravity, default_gravity(reading));
        if (!gravity && !reading.levels.empty()) settings.gravity = default_gravity(reading);
    }
}

void read_settings(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node root = reading.root;
    WorldSettings& settings = reading.scene.settings;
    settings.rate = reader.number(root["rate"], above_zero).value_or(settings.rate);
    settings.units_per_meter =
        reader.number(root["units_per_meter"], above_zero).value_or(settings.units_per_meter);
    settings.sleep = reader.boolean(root["sleep"]).value_or(settings.sleep);
    settings.seed = static_cast<std::uint64_t>(reader.integer(root["seed"], 0).value_or(0));
    read_view(reading);
    read_gravity(reading);

    reading.one_of(root, "steps", "duration");
    if (const auto steps = reader.integer(root["steps"], 0)) {
        reading.scene.steps = static_cast<std::uint64_t>(*steps);
    }
    if (const auto duration = reader.coordinate(root["duration"], zero_or_more)) {
        reading.scene.steps = reading.steps_in(*duration);
    }
}

/// All that follows the bodies, but for `check_globs`.
void read_happenings(SceneReading& reading) {
    add_level_joints(reading);
    read_joints(reading);
    read_emitters(reading);
    read_actions(reading);
    check_first_particles(reading);
    read_expectations(reading);
}

}  // namespace

void read_scene(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node root = reading.root;
    if (root.is_null()) {
        reader.report(Rule::empty, root, "the scene is empty", "give it `shapes` and `bodies`");
        return;
    }
    if (!root.is_map()) {
        reader.report(Rule::syntax, root, "this is not a scene",
                      "a scene is YAML or JSON with the keys `shapes` and `bodies`");
        return;
    }
    if (!root["shapes"] && !root["levels"] && root["bodies"].item(0)["shapes"].is_list()) {
        reader.report(Rule::unsupported, root, "this is a file of shapes, not a scene",
                      "name it under a scene's `shapes`");
        return;
    }
    if (!read_version(reader, root["version"])) return;
    reader.map(root, scene_keys::top, scene_keys::free_prefixes);
    read_levels(reading);
    read_settings(reading);
    read_terrain(reading);
    read_grid(reading);
    read_shapes(reading);
    read_filter_tables(reading);
    read_bodies(reading);
    read_happenings(reading);
    check_globs(reading);
}

bool reread_scene(SceneReading& reading, std::span<const std::size_t> groups) {
    take_level_settings(reading);
    read_settings(reading);
    read_grid(reading);
    read_shapes(reading);
    if (!reread_bodies(reading, groups)) return false;
    read_happenings(reading);
    const auto text = [](const auto& glob) { return glob.first.text(); };
    if (reading.emitters.names == reading.earlier->emitters.names &&
        std::ranges::equal(reading.globs, reading.earlier->globs, {}, text, text))
        reading.globs.clear();  // They have been matched with every name.
    check_globs(reading);
    return true;
}

}  // namespace shapekit
