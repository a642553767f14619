#pragma once

#include <shapekit/result.h>

#include <string>
#include <string_view>

#include "base/limits.h"

namespace shapekit {

/// What standard input is called in messages.
inline constexpr std::string_view stdin_name = "<stdin>";

/// A file's bytes. Fails with `Errc::io` if it cannot be read, and with a `limit` finding if it
/// holds more than `limit` bytes.
Result<std::string> read_file(const std::string& path, std::size_t limit = limits::file_bytes);
Result<std::string> read_stdin(std::size_t limit = limits::file_bytes);

/// A file's name in UTF-8, without its folder and its extension, which may be like ".shape.json".
/// Never empty.
std::string file_stem(std::string_view path);

/// The failure for a file of more than `limit` bytes.
Error too_large(std::string_view name, std::size_t limit);

/// Replaces `path` in one step, so that a failure (`Errc::io`) leaves what was there. Symbolic
/// links are followed and permissions kept; a device or a pipe is written in place.
Result<void> write_file(const std::string& path, std::string_view bytes);

}  // namespace shapekit
