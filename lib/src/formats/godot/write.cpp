#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "formats/export/exporting.h"
#include "formats/foreign.h"

// A Godot 4 scene: a node for each body, under one root.

namespace shapekit {
namespace {

/// Without what Godot forbids in a node's name, or would take as an escape.
std::string godot_node_name(std::string_view name) {
    std::string text = terminal_text(name);
    std::ranges::replace_if(
        text,
        [](char c) { return std::string_view(".:@/\"%\\").find(c) != std::string_view::npos; },
        '_');
    return text;
}

std::string godot_vector(Vec2 vector) {
    return fmt::format("Vector2({}, {})", plain_number(vector.x), plain_number(vector.y));
}

class GodotWriter {
public:
    explicit GodotWriter(const Asset& asset) : asset_(asset), axes_(to_y_down(asset)) {}

    Written write() && {
        for (const AssetBody& body : asset_.bodies) add_body(body);
        written_.content = fmt::format(
            "[gd_scene load_steps={} format=3]\n{}\n[node name=\"Shapes\" type=\"Node2D\"]\n{}",
            references_.size() + 1, resources_, nodes_);
        return std::move(written_);
    }

private:
    /// What refers to the resource, which is written once however many nodes use it.
    const std::string& resource(std::string_view type, const std::string& properties) {
        const auto [entry, is_new] = references_.try_emplace(properties);
        if (!is_new) return entry->second;
        const std::string id = fmt::format("{}_{}", type, references_.size());
        resources_ +=
            fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}", type, id, properties);
        return entry->second = fmt::format("SubResource(\"{}\")", id);
    }

    void add_node(std::string_view name, std::string_view type, std::string_view parent,
                  const Pose& pose = {}) {
        nodes_ +=
            fmt::format("\n[node name=\"{}\" type=\"{}\" parent=\"{}\"]\n", name, type, parent);
        if (pose.position != Vec2{})
            nodes_ += fmt::format("position = {}\n", godot_vector(axes_(pose.position)));
        if (pose.angle != 0)
            nodes_ += fmt::format("rotation = {}\n", plain_number(pose.angle * axes_.y.y));
    }

    void add_shape(const Shape& shape, std::size_t index, std::string_view parent) {
        const std::string name = fmt::format("Shape{}", index);
        const auto add_primitive = [&](const Pose& pose, std::string_view type,
                                       const std::string& property) {
            add_node(name, "CollisionShape2D", parent, pose);
            nodes_ += fmt::format("shape = {}\n", resource(type, property + "\n"));
        };
        if (const auto* circle = std::get_if<Circle>(&shape)) {
            add_primitive({circle->center}, "CircleShape2D",
                          "radius = " + plain_number(circle->radius));
        } else if (const auto* box = std::get_if<Box>(&shape)) {
            const Placement& place = box->placement;
            add_primitive({place.offset, place.angle}, "RectangleShape2D",
                          "size = " + godot_vector({std::abs(box->size.x * place.scale.x),
                                                    std::abs(box->size.y * place.scale.y)}));
        } else {
            add_node(name, "CollisionPolygon2D", parent);
            nodes_ += fmt::format("polygon = PackedVector2Array({})\n",
                                  coordinates(moved_piece(shape, axes_).vertices, ", ", ", "));
        }
    }

    void add_surface(const Material& material) {
        std::string properties;
        if (material.friction)
            properties += fmt::format("friction = {}\n", plain_number(*material.friction));
        if (material.restitution)
            properties += fmt::format("bounce = {}\n", plain_number(*material.restitution));
        if (properties.empty()) return;
        nodes_ += fmt::format("physics_material_override = {}\n",
                              resource("PhysicsMaterial", properties));
    }

    /// The sensors of a body that is not an area itself go in an area below it.
    void add_shapes(const AssetBody& body, const std::string& name, bool is_area) {
        std::vector<std::size_t> sensors;
        for (std::size_t i = 0; i < body.shapes.size(); ++i) {
            if (!is_area && is_sensor_shape(body, i)) {
                sensors.push_back(i);
            } else {
                add_shape(body.shapes[i], i, name);
            }
        }
        if (!sensors.empty()) add_node("Sensor", "Area2D", name);
        for (const std::size_t i : sensors) add_shape(body.shapes[i], i, name + "/Sensor");
    }

    void add_body(const AssetBody& body) {
        constexpr auto types =
            std::to_array<std::string_view>({"StaticBody2D", "AnimatableBody2D", "RigidBody2D"});
        const std::string name = names_.claim(godot_node_name(body.name));
        const Material material = leading_material(body);
        const BodyType type = body.type.value_or(BodyType::fixed);
        const bool is_area = material.sensor.value_or(false) && type != BodyType::dynamic;
        add_node(name, is_area ? "Area2D" : types.at(static_cast<std::size_t>(type)), ".",
                 body.pose);
        if (!is_area) add_surface(material);
        add_shapes(body, name, is_area);

        count_lost_surfaces(written_, body, material);
        if (material.density) count_loss(written_, "density value");
        if (is_area && type != BodyType::fixed) count_loss(written_, "kinematic body type");
        if (is_area && (material.friction || material.restitution))
            count_loss(written_, "sensor material");
    }

    const Asset& asset_;
    Affine axes_;
    Written written_;
    std::string resources_;
    std::string nodes_;
    NameClaims names_;
    std::unordered_map<std::string, std::string> references_;  ///< By a resource's properties.
};

}  // namespace

Result<Written> write_godot(const Asset& asset) { return GodotWriter(asset).write(); }

}  // namespace shapekit
