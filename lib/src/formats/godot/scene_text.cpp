#include "formats/godot/scene_text.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "formats/export/exporting.h"

namespace shapekit::godot {

std::string vector_text(Vec2 vector) {
    return fmt::format("Vector2({}, {})", plain_number(vector.x), plain_number(vector.y));
}

std::string SceneText::claim_name(std::string_view name) {
    std::string text = terminal_text(name);
    std::ranges::replace_if(
        text,
        [](char c) { return std::string_view(".:@/\"%\\").find(c) != std::string_view::npos; },
        '_');
    return names_.claim(text);
}

void SceneText::add_node(std::string_view name, std::string_view type, std::string_view parent,
                         const Pose& pose) {
    nodes_ += fmt::format("\n[node name=\"{}\" type=\"{}\" parent=\"{}\"]\n", name, type, parent);
    if (pose.position != Vec2{}) set("position", pose.position);
    if (pose.angle != 0) set("rotation", pose.angle);
}

void SceneText::set_text(std::string_view key, std::string_view value) {
    nodes_ += fmt::format("{} = {}\n", key, value);
}

void SceneText::set(std::string_view key, double value) { set_text(key, plain_number(value)); }
void SceneText::set(std::string_view key, Vec2 value) { set_text(key, vector_text(value)); }

const std::string& SceneText::resource(std::string_view type, const std::string& properties) {
    const auto [entry, is_new] = references_.try_emplace(std::string(type) + properties);
    if (!is_new) return entry->second;
    const std::string id = fmt::format("{}_{}", type, references_.size());
    resources_ += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}\n", type, id, properties);
    return entry->second = fmt::format("SubResource(\"{}\")", id);
}

std::string SceneText::finish() const {
    return fmt::format(
        "[gd_scene load_steps={} format=3]\n{}\n[node name=\"Shapes\" type=\"Node2D\"]\n{}",
        references_.size() + 1, resources_, nodes_);
}

}  // namespace shapekit::godot
