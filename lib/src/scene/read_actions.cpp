#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "scene/keys.h"
#include "scene/read_movement.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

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

std::optional<Action::Drive> read_drive(SceneReading& reading, Node node) {
    DocumentReader& reader = reading.reader;
    if (!node["motor"] && !node["speed"]) return std::nullopt;
    const Node name = reader.required(node, "motor");
    const std::optional<JointId> joint = reading.find_joint(name);
    const std::optional<double> speed = reader.coordinate(reader.required(node, "speed"));
    if (!joint || !speed) return std::nullopt;
    if (const std::optional<JointMotor>& motor = reading.scene.joints[*joint].motor)
        return Action::Drive{*joint, {*speed, motor->max_force}};
    if (!reading.joints_in_doubt) {
        reader.report(Rule::bad_value, name,
                      fmt::format("the joint {} has no motor", quote(name.text())),
                      "give it one under `joints`, which says how strong it is");
    }
    return std::nullopt;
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
    action.drive = read_drive(reading, node);
    action.breaks = reading.find_joint(node["break"]);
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
    const std::size_t motor_keys = node["at"] ? 4 : 3;  // With `speed` and `until`.
    if (node["motor"] && node.size() == motor_keys) {
        reading.no_effect(node["until"], "on a motor, which keeps its speed",
                          "add an action at that time that sets another speed");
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
        const std::size_t before = reading.fault_count();
        reader.map(node, scene_keys::action);
        read_when(reading, node, actions[i]);
        read_effects(reading, node, actions[i]);
        if (reading.fault_count() == before) check_effects(reading, node, body);
        if (actions[i].jump.value_or(0) > 0 && !node["if"] && can_stand(reading, body))
            actions[i].plain_jump = reading.locate(node["jump"]);
    }
    return std::make_shared<Script>(std::move(actions));
}

}  // namespace

void read_actions(SceneReading& reading) {
    for (const std::size_t i : reading.scene.groups.own()) {
        BodyGroup& group = reading.scene.groups.edit(i);
        group.script = read_script(reading, reading.body_nodes[i]["actions"], group.first);
    }
}

}  // namespace shapekit
