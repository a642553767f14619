#pragma once

#include <array>
#include <cstdint>

#include "formats/format.h"

// Assets as JSON or YAML: one tree of keys in two spellings.

namespace shapekit {

bool is_json_asset(std::string_view content, std::string_view name);
bool is_yaml_asset(std::string_view content, std::string_view name);
void read_tree(Reading& reading);
Result<Written> write_json(const Asset& asset);
Result<Written> write_yaml(const Asset& asset);
Result<Written> write_scene(const Asset& asset);  ///< The bodies, as a scene in YAML.
std::string edit_tree(const Reading& reading, std::span<const Replacement> replacements);

inline constexpr int tree_version = 1;

/// In the order of `YAxis` and of `BodyType`.
inline constexpr auto y_axis_words = std::to_array<std::string_view>({"up", "down"});
inline constexpr auto body_type_words =
    std::to_array<std::string_view>({"static", "kinematic", "dynamic"});

enum class Spelling : std::uint8_t { json, yaml };

/// These give one line each.
std::string scalar_text(double value, Spelling spelling);
std::string scalar_text(std::string_view text, Spelling spelling);
std::string shape_entry(const Shape& shape, const Material& material, Spelling spelling);
std::string point_text(Vec2 point, Spelling spelling);
std::string points_text(std::span<const Vec2> points, Spelling spelling);

}  // namespace shapekit
