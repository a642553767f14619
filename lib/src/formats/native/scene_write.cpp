#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/findings.h"
#include "base/limits.h"
#include "formats/export/exporting.h"
#include "formats/export/separations.h"
#include "formats/level.h"
#include "formats/native/text.h"
#include "formats/native/tree.h"

namespace shapekit {
namespace {

std::string yaml_text(double value) { return scalar_text(value, Spelling::yaml); }
std::string yaml_text(bool value) { return value ? "true" : "false"; }
std::string yaml_text(Vec2 value) { return point_text(value + Vec2{}, Spelling::yaml); }
std::string yaml_text(const std::string& value) { return scalar_text(value, Spelling::yaml); }

/// The keys of a map, each with its value in YAML.
class YamlEntries {
public:
    void add_text(std::string_view key, std::string_view text) {
        entries_.push_back(fmt::format("{}: {}", key, text));
    }

    template <class T>
    void add(std::string_view key, const T& value) {
        add_text(key, yaml_text(value));
    }

    template <class T>
    void add(std::string_view key, const std::optional<T>& value) {
        if (value) add(key, *value);
    }

    template <class T>
    void add_unless(std::string_view key, const T& value, const T& usual) {
        if (value != usual) add(key, value);
    }

    std::string joined(std::string_view between) const {
        std::string text;
        for (const std::string& entry : entries_) (text += text.empty() ? "" : between) += entry;
        return text;
    }

    std::string in_braces() const { return "{" + joined(", ") + "}"; }

private:
    std::vector<std::string> entries_;
};

std::string groups_text(GroupMask mask) {
    if (mask == all_groups) return "all";
    std::string text;
    for (int n = 1; n <= 16; ++n) {
        if ((mask & group_mask(n)) != 0) text += fmt::format("{}{}", text.empty() ? "" : ", ", n);
    }
    return "[" + text + "]";
}

/// A YAML block whose lines start with `indent`.
std::string shapes_block(std::span<const Shape> shapes, std::string_view indent) {
    std::string text = "|";
    for (const Shape& shape : shapes) {
        (text += '\n') += indent;
        append_shape(text, shape);
    }
    return text;
}

/// A part for each run of shapes that have one material.
std::string parts_text(const LevelBody& body) {
    const std::vector<Material>& materials = body.settings.shape_materials;
    std::string text;
    for (std::size_t first = 0, end = 0; first < materials.size(); first = end) {
        const Material& material = materials[first];
        while (end < materials.size() && materials[end] == material) ++end;
        YamlEntries part;
        part.add("density", material.density);
        part.add("friction", material.friction);
        part.add("restitution", material.restitution);
        part.add("sensor", material.sensor);
        part.add("one_way", material.one_way);
        part.add("surface_velocity", material.surface_velocity);
        part.add_text(
            "text", shapes_block(std::span(body.shapes).subspan(first, end - first), "          "));
        text += "\n      - " + part.joined("\n        ");
    }
    return text;
}

class SceneWriter {
public:
    explicit SceneWriter(const Level& level) : level_(level), apart_(separations_of(level)) {}

    std::size_t lost_exceptions() const { return apart_.pairs.size(); }

    std::string write() {
        std::string bodies;
        for (const LevelBody& body : level_.bodies) bodies += "  - " + body_text(body) + '\n';
        std::string text = settings_text();
        text += shapes_.empty() ? "shapes: {}\n" : "shapes:\n" + shapes_;
        // Bodies of one group_id are all of its one sub-group, so they never collide.
        if (has_table_) text += "filters:\n  apart: {sub_groups: 1}\n";
        if (!level_.points.empty()) text += "points:\n";
        for (const auto& [name, position] : level_.points)
            text += fmt::format("  {}: {}\n", yaml_text(name), yaml_text(position));
        text += bodies.empty() ? "bodies: []\n" : "bodies:\n" + bodies;
        if (!level_.joints.empty()) text += "joints:\n";
        for (const JointSettings& joint : level_.joints) text += "  - " + joint_text(joint) + '\n';
        return text;
    }

private:
    std::string settings_text() const {
        const LevelWorld& world = level_.world;
        YamlEntries settings;
        settings.add("version", 1.0);
        settings.add_text("units_per_meter",
                          world.units_per_meter
                              ? yaml_text(*world.units_per_meter)
                              : "1  # for a scene in pixels, raise this and gravity alike");
        settings.add("gravity", level_.gravity());
        settings.add("rate", world.rate);
        settings.add_unless("sleep", world.sleep, true);
        return settings.joined("\n") + '\n';
    }

    /// Writes the shapes under a new name, unless another body has the same.
    const std::string& shape_name(const LevelBody& body) {
        const std::string text = body.settings.shape_materials.empty()
                                     ? "text: " + shapes_block(body.shapes, "      ")
                                     : "parts:" + parts_text(body);
        const auto [entry, is_new] = names_by_text_.try_emplace(text);
        if (!is_new) return entry->second;
        entry->second = yaml_text(shape_names_.claim(identifier(body.settings.name)));
        shapes_ += fmt::format("  {}:\n", entry->second);
        if (level_.y_axis == YAxis::down) shapes_ += "    y_axis: down\n";
        if (level_.max_vertices != default_max_vertices)
            shapes_ += fmt::format("    max_vertices: {}\n", level_.max_vertices);
        shapes_ += fmt::format("    {}\n", text);
        return entry->second;
    }

    std::string body_text(const LevelBody& whole) {
        const BodySettings& body = whole.settings;
        const BodySettings usual;
        YamlEntries keys;
        const auto add = [&](std::string_view key, auto member) {
            keys.add_unless(key, body.*member, usual.*member);
        };
        keys.add("name", body.name);
        keys.add_text("shape", shape_name(whole));
        keys.add_text("type", body_type_words.at(static_cast<std::size_t>(body.type)));
        keys.add_unless("position", body.pose.position, {});
        keys.add_unless("angle", body.pose.angle, 0.0);
        add("velocity", &BodySettings::velocity);
        add("angular_velocity", &BodySettings::angular_velocity);
        add("density", &BodySettings::density);
        add("mass", &BodySettings::mass);
        add("center_of_mass", &BodySettings::center_of_mass);
        add("inertia", &BodySettings::inertia);
        add("friction", &BodySettings::friction);
        add("restitution", &BodySettings::restitution);
        add("sensor", &BodySettings::sensor);
        add("one_way", &BodySettings::one_way);
        add("surface_velocity", &BodySettings::surface_velocity);
        add("damping", &BodySettings::damping);
        add("angular_damping", &BodySettings::angular_damping);
        add("gravity_scale", &BodySettings::gravity_scale);
        add("fixed_rotation", &BodySettings::fixed_rotation);
        add_filter(keys, body.filter,
                   apart_.is_all_apart[static_cast<std::size_t>(&whole - level_.bodies.data())]);
        return keys.in_braces();
    }

    void add_filter(YamlEntries& keys, const Filter& filter, bool is_all_apart) {
        if (filter.belongs_to != Filter{}.belongs_to)
            keys.add_text("belongs_to", groups_text(filter.belongs_to));
        if (filter.collides_with != Filter{}.collides_with)
            keys.add_text("collides_with", groups_text(filter.collides_with));
        if (!filter.group_id || !is_all_apart) return;
        keys.add_text("filter", fmt::format("{{table: apart, group_id: {}}}", *filter.group_id));
        has_table_ = true;
    }

    std::string joint_text(const JointSettings& joint) const {
        constexpr auto types =
            std::to_array<std::string_view>({"revolute", "distance", "prismatic", "wheel", "weld"});
        const bool is_wheel = joint.type == JointType::wheel;
        YamlEntries keys;
        keys.add_unless("name", joint.name, {});
        keys.add_text("type", types.at(static_cast<std::size_t>(joint.type)));
        if (joint.a) keys.add("a", level_.bodies[*joint.a].settings.name);
        keys.add("b", level_.bodies[joint.b].settings.name);
        keys.add(joint.anchor_a == joint.anchor_b ? "anchor" : "anchor_a", joint.anchor_a);
        keys.add_unless("anchor_b", joint.anchor_b, joint.anchor_a);
        if (is_wheel || joint.type == JointType::prismatic) keys.add("axis", joint.axis);
        keys.add("length", joint.length);
        if (joint.limits) keys.add("limits", Vec2{joint.limits->lower, joint.limits->upper});
        if (joint.motor) {
            YamlEntries motor;
            motor.add("speed", joint.motor->speed);
            motor.add(is_wheel || joint.type == JointType::revolute ? "max_torque" : "max_force",
                      joint.motor->max_force);
            keys.add_text("motor", motor.in_braces());
        }
        if (joint.spring) {
            YamlEntries spring;
            spring.add("hertz", joint.spring->hertz);
            spring.add("damping_ratio", joint.spring->damping_ratio);
            spring.add("target", joint.spring->target);
            keys.add_text("spring", spring.in_braces());
        }
        keys.add("break_force", joint.break_force);
        keys.add("break_torque", joint.break_torque);
        keys.add_unless("collide", joint.collide, false);
        return keys.in_braces();
    }

    const Level& level_;
    Separations apart_;
    std::string shapes_;
    bool has_table_ = false;
    NameClaims shape_names_;
    std::unordered_map<std::string, std::string> names_by_text_;
};

}  // namespace

std::string scene_text(const Level& level) { return SceneWriter(level).write(); }

Result<Written> write_scene(const Level& level) {
    SceneWriter writer(level);
    Written written{writer.write()};
    count_loss(written, "collision exception", writer.lost_exceptions());
    if (written.content.size() <= limits::scene_bytes) return written;
    return failure(error_at(Rule::limit, {}, "the scene would pass the limit of 64 MiB",
                            "write a scene that names the file under `levels`"));
}

}  // namespace shapekit
