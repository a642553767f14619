#pragma once

#include <string_view>

// Globs over the names of bodies and particles.

namespace shapekit {

/// Whether `pattern` holds `*`, `?` or `[`.
bool has_wildcards(std::string_view pattern);

/// `*` matches any characters, `?` one, and `[a-c]` or `[!a-c]` one in or out of a set. A pattern
/// always matches itself, and what matches "wall" also matches its copies, such as "wall#3".
bool matches_name(std::string_view pattern, std::string_view name);

/// Whether it matches "stem#N" for some N, going by what stands before the pattern's last `#`.
bool could_match_copies(std::string_view pattern, std::string_view stem);

/// "wall" for "wall#3"; a name without a number is its own stem.
std::string_view stem_of(std::string_view name);

}  // namespace shapekit
