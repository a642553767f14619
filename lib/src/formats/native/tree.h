#pragma once

#include <array>
#include <cstdint>

#include "formats/format.h"

// Assets as JSON or YAML: one tree of keys in two spellings.

namespace shapekit {

/// What a text starts with, after any comments. It takes a few bytes to see.
enum class Opening : std::uint8_t { shape, brace, asset_key, other_key, other };
Opening opening_of(const FileContent& file);

/// Whether it is a JSON object, faults and all, that does not start as an asset does.
bool is_foreign_json(const FileContent& file);

bool is_json_asset(const FileContent& file);
bool is_yaml_asset(const FileContent& file);
void read_tree(Reading& reading);
Result<Written> write_json(const Asset& asset);
Result<Written> write_yaml(const Asset& asset);
Result<Written> write_scene(const Level& level);  ///< In YAML, within the limit on a scene's size.
std::string scene_text(const Level& level);       ///< The same, however long.
std::string edit_tree(const Reading& reading, std::span<const Replacement> replacements);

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
