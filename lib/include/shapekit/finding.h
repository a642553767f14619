#pragma once

#include <shapekit/export.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit {

/// What can be wrong with an input. Store `name(rule)`, not the number: later releases add rules.
enum class Rule : std::uint8_t {
    syntax,
    vertex_count,
    limit,
    corrupt,
    unsupported,
    missing_file,
    unknown_key,
    duplicate_key,
    unknown_name,
    bad_value,
    empty,
    non_finite,
    non_positive_size,
    zero_scale,
    too_few_vertices,
    vertex_limit,
    duplicate_vertex,
    degenerate,
    self_intersecting,
    winding,
    concave,
    collinear_vertex,
    sliver,
    precision,
    degrees,
    duplicate_shape,
    engine_limit,
    starts_overlapping,
    extension,
    starts_outside_limits,
    gap,
    lip,
    detached_shape,
    scaled_body,
    far_from_origin,
};

enum class Severity : std::uint8_t { off, warning, error };

/// A place in a file. Both numbers count from 1, columns in characters; 0 means unknown.
struct Location {
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

/// One flaw in an input.
struct Finding {
    Rule rule = Rule::syntax;
    Severity severity = Severity::error;
    Location location;
    std::string message;      ///< What was seen.
    std::string help;         ///< What to do about it; may be empty.
    std::string excerpt;      ///< The line, or a short part of a long one; may be empty.
    std::uint32_t caret = 0;  ///< The character of `excerpt` that `location` names, from 0.
    bool fixable = false;     ///< Whether it can be repaired without guessing.

    std::optional<Vec2> point;  ///< Its place in the world, for the rules that have one.
    /// What it is about, in a form that stays when the file is laid out anew. Empty if the message
    /// says as much. Only for comparing.
    std::string subject;
};

using Findings = std::vector<Finding>;

/// The rule as reports spell it, such as "vertex-count".
[[nodiscard]] SHAPEKIT_API std::string_view name(Rule rule);

/// "off", "warning" or "error".
[[nodiscard]] SHAPEKIT_API std::string_view name(Severity severity);

}  // namespace shapekit
