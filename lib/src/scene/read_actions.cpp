#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/name_pattern.h"
#include "base/words.h"
#include "scene/keys.h"
#include "scene/pattern_index.h"
#include "scene/read_movement.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

/// Whether it is a name as it stands, or matches the terrain.
bool is_known_name(const SceneReading& reading, std::string_view pattern) {
    return reading.bodies.find(pattern) || reading.bodies.has_copies(pattern) ||
           reading.emitters.values.contains(stem_of(pattern)) ||
           (reading.scene.has_terrain() && matches_name(pattern, "terrain"));
}

/// Those of the reading's globs that match no body and no particle.
std::unordered_set<std::string_view> unmatched_globs(const SceneReading& reading) {
    std::unordered_set<std::string_view> unmatched;
    PatternIndex index;
    for (std::uint32_t i = 0; i < reading.globs.size(); ++i) {
        const std::string_view glob = reading.globs[i].first.text();
        if (!unmatched.insert(glob).second) continue;
        index.add(glob, i);
        index.add(glob.substr(0, glob.rfind('#')), i);  // As `could_match_copies` cuts it.
    }
    std::size_t tries = 0;
    for (const auto* names : {&reading.bodies.written(), &reading.emitters.names}) {
        for (const std::string_view name : *names) {
            // Very many globs that the index cannot tell apart would take quadratic time.
            if (unmatched.empty() || tries > 50'000'000) return {};
            for (const std::uint32_t i : index.candidates(name)) {
                const auto glob = unmatched.find(reading.globs[i].first.text());
                if (glob != unmatched.end() && could_match_copies(*glob, name))
                    unmatched.erase(glob);
                ++tries;
            }
        }
    }
    return unmatched;
}

void read_when(SceneReading& reading, Node node, Action& action) {
    DocumentReader& reader = reading.reader;
    const double at = reader.number(node["at"], zero_or_more).value_or(0);
    const auto until = reader.number(node["until"], {.min = at, .excludes_min = true});
    action.on_hit = read_pattern(reading, node["on_hit"], Severity::warning);
    if (const auto condition = reader.choice(node["if"], words("grounded", "airborne")))
        action.if_standing = *condition == 0;
    action.first_step = reading.steps_in(at) + 1;
    if (until) {
        action.last_step = std::max(reading.steps_in(*until), action.first_step);
    } else if (!action.on_hit) {
        action.last_step = action.first_step;
    }
}

void read_effects(SceneReading& reading, Node node, Action& action) {
    DocumentReader& reader = reading.reader;
    if (const Node turn = node["turn"]; reader.map(turn, scene_keys::turn)) {
        action.turn = {reading.angle(turn["pitch"]).value_or(0),
                       reading.angle(turn["yaw"]).value_or(0)};
    }
    action.velocity = read_velocity(reading, node["velocity"]);
    action.angular_velocity = reader.coordinate(node["angular_velocity"]);
    action.impulse = reader.vector(node["impulse"]);
    action.force = reader.vector(node["force"]);
    action.acceleration = reader.vector(node["acceleration"]);
    action.torque = reader.number(node["torque"]);
    action.walk = reader.coordinate(node["walk"]);
    action.jump = reader.coordinate(node["jump"]);
    action.collides_with = read_groups(reader, node["collides_with"]);
    action.remove = reader.boolean(node["remove"]).value_or(false);
    if (const BodyId* emitter = reading.find(reading.emitters, node["fire"], "emitter")) {
        action.fire = *emitter;
        reading.scene.emitters[*emitter - first_emitter_id].fires_at_start = false;
    }
}

void check_effects(SceneReading& reading, Node node, const BodySettings& body) {
    const Words effects = Words{scene_keys::action}.subspan(4);
    if (std::ranges::none_of(effects, [&](std::string_view key) { return bool{node[key]}; })) {
        reading.reader.report(Rule::bad_value, node, "this action does nothing",
                              "give it " + listed(effects));
    }
    if (node["if"] && !can_stand(reading, body)) {
        reading.reader.report({Rule::bad_value, node["if"].offset(), "this body never stands",
                               "only a solid, dynamic body that has weight does",
                               Severity::warning});
    }
    if (body.type == BodyType::dynamic) return;
    for (const std::string_view key : words("impulse", "force", "torque")) {
        reading.no_effect(node[key], "on a body that is not dynamic", "make the body dynamic");
    }
    if (body.path) {
        for (const std::string_view key : words("velocity", "acceleration", "walk"))
            reading.no_effect(node[key], "on a body that follows a path", "remove one of them");
        if (reading.scene.settings.view == View::side)
            reading.no_effect(node["jump"], "on a body that follows a path", "remove one of them");
    }
    if (body.type == BodyType::kinematic) return;
    for (const std::string_view key :
         words("velocity", "angular_velocity", "acceleration", "walk", "jump")) {
        reading.no_effect(node[key], "on a static body", "make the body kinematic, to move it");
    }
}

std::shared_ptr<const Script> read_script(SceneReading& reading, Node list,
                                          const BodySettings& body) {
    DocumentReader& reader = reading.reader;
    if (!reader.list(list) || list.size() == 0) return nullptr;
    std::vector<Action> actions(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
        const Node node = list.item(i);
        const std::size_t before = reader.count();
        reader.map(node, scene_keys::action);
        read_when(reading, node, actions[i]);
        read_effects(reading, node, actions[i]);
        if (reader.count() == before) check_effects(reading, node, body);
        if (actions[i].jump.value_or(0) > 0 && !node["if"] && can_stand(reading, body))
            actions[i].plain_jump = reading.locate(node["jump"]);
    }
    return std::make_shared<Script>(std::move(actions));
}

}  // namespace

std::optional<std::string> read_pattern(SceneReading& reading, Node pattern, Severity if_wild) {
    if (!reading.reader.text(pattern)) return std::nullopt;
    const std::string_view text = pattern.text();
    if (reading.bodies_in_doubt || reading.emitters.in_doubt || is_known_name(reading, text))
        return std::string{text};
    if (has_wildcards(text)) {
        reading.globs.emplace_back(pattern, if_wild);
    } else {
        reading.unknown_name(pattern, "body", reading.bodies.written());
    }
    return std::string{text};
}

void check_globs(SceneReading& reading) {
    const std::unordered_set<std::string_view> unmatched = unmatched_globs(reading);
    for (const auto& [glob, severity] : reading.globs) {
        if (!unmatched.contains(glob.text())) continue;
        reading.reader.report({Rule::unknown_name, glob.offset(),
                               fmt::format("{} matches no name in the scene", quote(glob.text())),
                               "", severity});
    }
}

void read_actions(SceneReading& reading) {
    for (std::size_t i = 0; i < reading.scene.groups.size(); ++i) {
        BodyGroup& group = reading.scene.groups[i];
        group.script = read_script(reading, reading.body_nodes[i]["actions"], group.first);
    }
}

}  // namespace shapekit
