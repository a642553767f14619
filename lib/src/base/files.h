#pragma once

#include <shapekit/result.h>

#include <memory>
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

/// A file's bytes, copied or mapped.
struct FileView {
    std::string copy;
    std::shared_ptr<const char> mapping;
    std::size_t mapped_size = 0;

    std::string_view bytes() const {
        return mapping ? std::string_view(mapping.get(), mapped_size) : copy;
    }
};

/// As `read_file`, but maps a large file, which is several times as fast. It is not for the
/// library, since a mapped file that is cut short raises a signal.
Result<FileView> view_file(const std::string& path);

/// A file's name in UTF-8, without its folder and its extension, which may be like ".shape.json".
/// Never empty.
std::string file_stem(std::string_view path);

/// The failure for a file of more than `limit` bytes.
Error too_large(std::string_view name, std::size_t limit);

/// Replaces `path` in one step, so that a failure (`Errc::io`) leaves what was there. Symbolic
/// links are followed, and permissions kept and obeyed; a device or a pipe is written in place.
Result<void> write_file(const std::string& path, std::string_view bytes);

}  // namespace shapekit
