#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/words.h"
#include "geometry/vector.h"
#include "scene/keys.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

std::string_view type_name(JointType type) {
    return scene_keys::joint_types.at(static_cast<std::size_t>(type));
}

/// Reads the keys of one joint whose type is known.
class JointReader {
public:
    JointReader(SceneReading& reading, Node node, JointSettings& joint)
        : reading_(reading), reader_(reading.reader), node_(node), joint_(joint) {}

    void read() {
        const std::size_t before = reading_.fault_count();
        read_anchors();
        read_axis();
        const Node length =
            key_if(is(JointType::distance), "length", "only a distance joint has one");
        joint_.length = reader_.coordinate(length, above_zero);
        read_limits(key_if(!is(JointType::weld), "limits", "a revolute joint turns within limits"));
        read_motor(key_if(!is(JointType::weld), "motor", "a revolute joint takes a motor"));
        read_spring(node_["spring"]);
        joint_.break_force = reader_.number(node_["break_force"], above_zero);
        joint_.break_torque = reader_.number(node_["break_torque"], above_zero);
        joint_.collide = reader_.boolean(node_["collide"]).value_or(false);
        if (reading_.fault_count() > before) return;
        check_length();
        check_start();
        check_effects();
    }

private:
    bool is(JointType type) const { return joint_.type == type; }
    bool has_axis() const { return is(JointType::prismatic) || is(JointType::wheel); }
    double span() const { return length(joint_.anchor_b - joint_.anchor_a); }

    /// `value` if this type takes it. Otherwise it is reported, and taken as absent.
    Node take_if(bool is_taken, Node value, std::string help) {
        if (is_taken || !value) return value;
        reader_.report(Rule::bad_value, value,
                       fmt::format("{} has no effect on a {} joint", quote(value.name()),
                                   type_name(joint_.type)),
                       std::move(help));
        return {};
    }

    Node key_if(bool is_taken, std::string_view key, std::string help) {
        return take_if(is_taken, node_[key], std::move(help));
    }

    /// An angle, a travel or a length, as the type has it.
    std::optional<double> position(Node value) {
        if (is(JointType::distance)) return reader_.coordinate(value, zero_or_more);
        return has_axis() ? reader_.coordinate(value) : reading_.angle(value);
    }

    void read_anchors() {
        const std::string_view own = node_["anchor_a"] ? "anchor_a" : "anchor_b";
        reading_.one_of(node_, "anchor", own);
        const bool has_two = node_[own] || is(JointType::distance);
        const auto anchor = [&](std::string_view key) {
            return reader_.vector(reader_.required(node_, key)).value_or(Vec2{});
        };
        if (has_two && !node_["anchor"]) {
            joint_.anchor_a = anchor("anchor_a");
            joint_.anchor_b = anchor("anchor_b");
        } else if (!reader_.is_in_doubt(node_, "anchor_a") &&
                   !reader_.is_in_doubt(node_, "anchor_b")) {
            joint_.anchor_a = joint_.anchor_b = anchor("anchor");
        }
    }

    void read_axis() {
        const Node axis = has_axis() ? reader_.required(node_, "axis")
                                     : key_if(false, "axis", "prismatic and wheel joints have one");
        joint_.axis = reader_.vector(axis).value_or(joint_.axis);
        if (length(joint_.axis) > 0) return;
        reader_.report(Rule::bad_value, axis, "the axis is zero, so it has no direction",
                       "give the direction of travel, such as [0, 1]");
    }

    void read_limits(Node limits) {
        if (!reader_.tuple(limits, 2, "two numbers, [lower, upper]")) return;
        const std::optional<double> lower = position(limits.item(0));
        const std::optional<double> upper = position(limits.item(1));
        if (!lower || !upper) return;
        joint_.limits = {*lower, *upper};
        if (*lower <= *upper) return;
        reader_.report(Rule::bad_value, limits,
                       fmt::format("the limits are crossed: {} is above {}", *lower, *upper),
                       fmt::format("write the lower one first, as in [{}, {}]", *upper, *lower));
    }

    void read_motor(Node motor) {
        if (!reader_.map(motor, scene_keys::motor)) return;
        const bool turns = is(JointType::revolute) || is(JointType::wheel);
        const std::string_view strength = turns ? "max_torque" : "max_force";
        const Node wrong = motor[turns ? "max_force" : "max_torque"];
        take_if(
            false, wrong,
            fmt::format("its motor {}, so it takes `{}`", turns ? "turns" : "slides", strength));
        const Node most = wrong ? motor[strength] : reader_.required(motor, strength);
        joint_.motor = {reader_.coordinate(motor["speed"]).value_or(0),
                        reader_.number(most, zero_or_more).value_or(0)};
    }

    void read_spring(Node spring) {
        if (!reader_.map(spring, scene_keys::spring)) return;
        joint_.spring = {
            reader_.coordinate(reader_.required(spring, "hertz"), above_zero).value_or(0),
            reader_.coordinate(spring["damping_ratio"], zero_or_more).value_or(0),
            position(spring["target"])};
    }

    void check_length() {
        if (!is(JointType::distance) || span() > 0) return;
        if (joint_.length || joint_.limits || joint_.spring || joint_.motor) return;
        reader_.report(Rule::bad_value, node_, "the rod has no length: its anchors are one point",
                       "move `anchor_a` and `anchor_b` apart, or make it a revolute joint");
    }

    void check_start() {
        if (!joint_.limits) return;
        const auto [lower, upper] = *joint_.limits;
        const double start = is(JointType::distance) ? span() : 0;
        const double rounding = 1e-3 * start;  // A length such as 1.414 is typed short.
        if (start >= lower - rounding && start <= upper + rounding) return;
        reading_.advise(Rule::starts_outside_limits, node_["limits"],
                        fmt::format("the joint starts at {:.4g}, outside its limits [{}, {}]",
                                    start, lower, upper),
                        is(JointType::distance)
                            ? "widen the limits, or move the anchors"
                            : "limits count from where the bodies start, so they should include 0");
    }

    /// Warns of keys that the type takes, but that its other keys leave nothing to do.
    void check_effects() {
        const bool is_driven = joint_.limits || joint_.motor || joint_.spring;
        const bool rests_at_length = joint_.spring ? !joint_.spring->target : !is_driven;
        if (!rests_at_length) {
            reading_.no_effect(node_["length"], "on a joint that is free to change its length",
                               "remove it; it is a rod's length, or where a spring without a "
                               "`target` rests");
        }
        const bool turns_freely = is(JointType::distance) ||
                                  (is(JointType::revolute) && !is_driven) ||
                                  (is(JointType::wheel) && !joint_.motor);
        if (turns_freely) {
            reading_.no_effect(node_["break_torque"], "on a joint that turns freely",
                               "use `break_force`");
        }
        if (joint_.collide && !node_["a"]) {
            reading_.no_effect(node_["collide"], "on a joint to the world", "remove it");
        }
    }

    SceneReading& reading_;
    DocumentReader& reader_;
    Node node_;
    JointSettings& joint_;
};

std::optional<BodyId> read_first_body(SceneReading& reading, Node a) {
    const bool means_world = a.is_null() || a.text() == "world" || a.text() == "terrain";
    if (!means_world || reading.bodies.find(a.text())) return reading.find_body(a);
    reading.reader.report(Rule::unknown_name, a, "`a` names no body",
                          "leave it out to join `b` to the world");
    return std::nullopt;
}

void check_sides(SceneReading& reading, Node node, const JointSettings& joint) {
    const SceneData& scene = reading.scene;
    const auto is_dynamic = [&](BodyId body) {
        const std::size_t group = scene.group_of(body);
        return scene.groups[group].first.type == BodyType::dynamic;
    };
    const std::string b = quote(node["b"].text());
    if (joint.a == joint.b) {
        reading.reader.report(Rule::bad_value, node["b"], fmt::format("{} is joined to itself", b),
                              "name another body, or leave `a` out to join it to the world");
    } else if (!is_dynamic(joint.b) && !(joint.a && is_dynamic(*joint.a))) {
        reading.reader.report(
            Rule::bad_value, node["b"],
            joint.a ? fmt::format("neither {} nor {} is dynamic, so the joint can move nothing",
                                  quote(node["a"].text()), b)
                    : fmt::format("{} is joined to the world, but is not dynamic", b),
            "a joint moves only dynamic bodies; make one so, or remove the joint");
    }
}

void read_sides(SceneReading& reading, Node node, JointSettings& joint) {
    const std::optional<BodyId> a = read_first_body(reading, node["a"]);
    const std::optional<BodyId> b = reading.find_body(reading.reader.required(node, "b"));
    if (b && (a || !(node["a"] || reading.reader.is_in_doubt(node, "a")))) {
        joint.a = a;
        joint.b = *b;
        check_sides(reading, node, joint);
        return;
    }
    // The body that is known may overlap the one that was meant.
    if (const std::optional<BodyId> known = a ? a : b)
        reading.unsound_groups.insert(reading.scene.group_of(*known));
}

void take_joint_name(SceneReading& reading, Node node, JointSettings& joint) {
    const Node name = node["name"];
    if (name.text().empty()) {
        reading.reader.expected(name, "a name");
        reading.joints_in_doubt |= name || reading.reader.is_in_doubt(node, "name");
        return;
    }
    joint.name = name.text();
    if (reading.joints.add(name.text(), static_cast<JointId>(reading.scene.joints.size()))) return;
    reading.reader.report(Rule::duplicate_key, name,
                          fmt::format("another joint is already named {}", quote(name.text())),
                          "rename one, or leave the name out to have it numbered");
}

JointSettings read_joint(SceneReading& reading, Node node) {
    DocumentReader& reader = reading.reader;
    JointSettings joint;
    reader.map(node, scene_keys::joint);
    take_joint_name(reading, node, joint);
    read_sides(reading, node, joint);
    if (const auto type =
            reader.choice<JointType>(reader.required(node, "type"), scene_keys::joint_types)) {
        joint.type = *type;
        JointReader(reading, node, joint).read();
        reading.joints_in_doubt |=
            !joint.motor && (node["motor"] || reader.is_in_doubt(node, "motor"));
    } else {
        reading.joints_in_doubt = true;
    }
    return joint;
}

/// Last, so that no number takes a name that the scene gives further down.
void number_unnamed_joints(SceneReading& reading) {
    for (JointId id = 0; id < reading.scene.joints.size(); ++id) {
        JointSettings& joint = reading.scene.joints[id];
        if (!joint.name.empty()) continue;
        const std::string_view stem = type_name(joint.type);
        joint.name = fmt::format("{}#{}", stem, reading.joints.add_next(stem, id, 1));
    }
}

}  // namespace

void read_joints(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    std::vector<JointSettings>& joints = reading.scene.joints;
    const Node list = reading.root["joints"];
    bool is_whole = reader.list(list);
    const std::size_t room = limits::joints - std::min(joints.size(), limits::joints);
    if (is_whole && list.size() > room) {
        reader.report(Rule::limit, list.item(room),
                      "the scene passes the limit of 2 million joints");
        is_whole = false;
    }
    reading.joints_in_doubt |= (list && !is_whole) || reader.is_in_doubt(reading.root, "joints");
    if (is_whole) {
        joints.reserve(joints.size() + list.size());
        for (std::size_t i = 0; i < list.size(); ++i)
            joints.push_back(read_joint(reading, list.item(i)));
    }
    number_unnamed_joints(reading);
}

}  // namespace shapekit
