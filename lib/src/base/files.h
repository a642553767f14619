#pragma once

#include <shapekit/files.h>

#include <system_error>

#include "base/limits.h"

// What the library needs of files and paths beyond <shapekit/files.h>. A path is UTF-8. One that
// is given may have the platform's separators, and one that the library makes has "/".

namespace shapekit {

/// What `input_name` calls "-".
inline constexpr std::string_view stdin_name = "<stdin>";

/// The failure for a file of more than `limit` bytes.
Error too_large(std::string_view name, std::size_t limit);

/// An `Errc::io`: "cannot VERB PATH: REASON".
Error cannot(std::string_view verb, std::string_view path, std::error_code reason);

/// As `write_file`, for new bytes that were made from the file's `old` ones. If it no longer holds
/// those, it is left alone.
Result<void> rewrite_file(const std::string& path, std::string_view old, std::string_view bytes);

/// All that comes before a file's name: "art/" of "art/hero.png". It may be empty.
std::string_view folder_part(std::string_view path);

/// The path of a folder, with a separator at its end.
std::string as_folder(const std::string& path);

/// A file's name in UTF-8, without its folder and its extension, which may be like ".shape.json".
/// Never empty.
std::string file_stem(std::string_view path);

bool is_folder(const std::string& path);

/// Whether it is a folder, or is written as one.
bool names_folder(const std::string& path);

/// One spelling for all the paths to a folder's entry, whether or not it exists.
std::string real_path(const std::string& path);

/// Equal for the paths of one file, hard links too, whether or not it exists. Empty for what holds
/// no bytes to lose: "", "-", a folder, a device or a pipe.
std::string file_key(const std::string& path);

}  // namespace shapekit
