#include "formats/unity/prefab_text.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/export/exporting.h"
#include "geometry/elementary.h"

namespace shapekit::unity {
namespace {

// Each kind of object counts up from its own id.
constexpr std::int64_t first_game_object = 1'000'000'000;
constexpr std::int64_t first_transform = 4'000'000'000;
constexpr std::int64_t first_other = 6'000'000'000;

std::int64_t id_after(std::int64_t first, std::size_t number) {
    return first + static_cast<std::int64_t>(number);
}

std::string object_text(UnityClass type, std::int64_t id, const PropertyLines& fields) {
    return fmt::format("--- !u!{} &{}\n{}:\n  m_ObjectHideFlags: 0\n{}", type.id, id, type.name,
                       fields.text());
}

/// Whether YAML 1.1 takes it for text without quotes.
bool is_plain_name(const std::string& name) {
    constexpr auto words = std::to_array<std::string_view>(
        {"null", "true", "false", "yes", "no", "on", "off", "y", "n"});
    const std::string lower = lower_case(name);
    return name == symbol(name) && std::ranges::find(words, std::string_view(lower)) == words.end();
}

}  // namespace

std::string point_text(Vec2 point) {
    return fmt::format("{{x: {}, y: {}}}", plain_number(point.x), plain_number(point.y));
}

PropertyLines& PropertyLines::add_lines(std::string_view lines) {
    text_ += lines;
    return *this;
}

PropertyLines& PropertyLines::add_text(std::string_view key, std::string_view text) {
    return add_lines(fmt::format("  {}:{}{}\n", key, text.empty() ? "" : " ", text));
}

PropertyLines& PropertyLines::add(std::string_view key, double value) {
    return add_text(key, std::isinf(value) ? "Infinity" : plain_number(value));
}

PropertyLines& PropertyLines::add(std::string_view key, Vec2 value) {
    return add_text(key, point_text(value));
}

PropertyLines& PropertyLines::add_reference(std::string_view key, std::int64_t id) {
    return add_text(key, fmt::format("{{fileID: {}}}", id));
}

PropertyLines& PropertyLines::add_map(std::string_view key, const PropertyLines& inner) {
    add_text(key, {});
    for (const std::string_view line : split_at(inner.text_, '\n')) {
        if (!line.empty()) add_lines(fmt::format("  {}\n", line));
    }
    return *this;
}

PropertyLines& PropertyLines::add_mask(std::string_view key, std::uint32_t bits) {
    return add_map(
        key, PropertyLines().add("serializedVersion", 2).add_text("m_Bits", std::to_string(bits)));
}

PrefabText::Node PrefabText::add_node(Node parent, std::string name, const Pose& pose,
                                      std::size_t layer) {
    nodes_[parent].children.push_back(nodes_.size());
    nodes_.push_back({std::move(name), pose, layer, parent});
    return nodes_.size() - 1;
}

std::int64_t PrefabText::add_asset(UnityClass type, const PropertyLines& fields) {
    const std::int64_t id = first_other + other_count_++;
    others_ += object_text(type, id, fields);
    return id;
}

std::int64_t PrefabText::add_component(Node node, UnityClass type, const PropertyLines& fields) {
    PropertyLines all;
    all.add_reference("m_GameObject", id_after(first_game_object, node)).add_lines(fields.text());
    return nodes_[node].components.emplace_back(add_asset(type, all));
}

std::string PrefabText::node_text(Node node) const {
    const Entry& own = nodes_[node];
    PropertyLines object;
    object.add("serializedVersion", 6).add_text("m_Component", {});
    object.add_reference("- component", id_after(first_transform, node));
    for (const std::int64_t id : own.components) object.add_reference("- component", id);
    object.add("m_Layer", static_cast<double>(own.layer));
    object.add_text("m_Name", is_plain_name(own.name) ? own.name : json_string(own.name));
    object.add_text("m_TagString", "Untagged").add_flag("m_IsActive", true);

    const auto [x, y] = own.pose.position;
    PropertyLines place;
    place.add_reference("m_GameObject", id_after(first_game_object, node));
    place.add_text("m_LocalRotation", fmt::format("{{x: 0, y: 0, z: {}, w: {}}}",
                                                  plain_number(portable::sin(own.pose.angle / 2)),
                                                  plain_number(portable::cos(own.pose.angle / 2))));
    place.add_text("m_LocalPosition",
                   fmt::format("{{x: {}, y: {}, z: 0}}", plain_number(x), plain_number(y)));
    place.add_text("m_LocalScale", "{x: 1, y: 1, z: 1}");
    place.add_text("m_Children", own.children.empty() ? "[]" : "");
    for (const Node child : own.children)
        place.add_lines(fmt::format("  - {{fileID: {}}}\n", id_after(first_transform, child)));
    place.add_reference("m_Father", node == 0 ? 0 : id_after(first_transform, own.parent));
    return object_text({1, "GameObject"}, id_after(first_game_object, node), object) +
           object_text({4, "Transform"}, id_after(first_transform, node), place);
}

std::string PrefabText::finish() const {
    std::string text = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
    for (Node node = 0; node < nodes_.size(); ++node) text += node_text(node);
    return text + others_;
}

}  // namespace shapekit::unity
