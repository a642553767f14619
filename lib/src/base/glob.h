#pragma once

#include <cstdint>
#include <string_view>

namespace shapekit {

enum class GlobSyntax : std::uint8_t {
    names,  ///< Of bodies: it goes by UTF-8 characters, and has no escapes.
    /// As in .gitignore: it goes by bytes, `\` escapes, and a set may start with `^` and hold
    /// POSIX classes such as `[:digit:]`.
    files,
};

/// Whether `pattern` matches all of `text`. `*` matches any characters, `?` one, and `[a-c]` or
/// `[!a-c]` one in or out of a set.
bool matches_glob(std::string_view pattern, std::string_view text, GlobSyntax syntax);

}  // namespace shapekit
