#pragma once

#include <shapekit/export.h>
#include <shapekit/result.h>

#include <cstddef>
#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

// Reading files within limits, and writing them so that nothing is lost.

namespace shapekit {

inline constexpr std::size_t max_file_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_scene_bytes = std::size_t{64} << 20;  ///< And of settings.

/// A file's bytes. Fails with `Errc::io` if it cannot be read, and with `Errc::invalid_input` and
/// a `limit` finding if it holds more than `limit` bytes.
[[nodiscard]] SHAPEKIT_API Result<std::string> read_file(const std::string& path,
                                                         std::size_t limit = max_file_bytes);

/// The same for all of a stream that has not been read from, which messages call `name`.
[[nodiscard]] SHAPEKIT_API Result<std::string> read_stream(std::FILE* stream, std::string_view name,
                                                           std::size_t limit = max_file_bytes);

/// A file's bytes, and whatever keeps them in memory.
class FileView {
public:
    FileView(std::string_view bytes, std::shared_ptr<const void> owner)
        : bytes_(bytes), owner_(std::move(owner)) {}

    std::string_view bytes() const { return bytes_; }

private:
    std::string_view bytes_;
    std::shared_ptr<const void> owner_;
};

/// A view that owns what was read, or the same failure.
[[nodiscard]] SHAPEKIT_API Result<FileView> view_of(Result<std::string> bytes);

/// Reads in place of `read_file`, for a caller that maps large files or has unsaved text. Several
/// threads may call it at once. The path "-" stands for a stream of the caller's own.
using FileReader = std::function<Result<FileView>(const std::string& path)>;

/// What messages call an input: its path, or "<stdin>" for "-".
[[nodiscard]] SHAPEKIT_API std::string input_name(const std::string& path);

/// Writes a whole file, or fails with `Errc::io` and leaves what was there. A file that is
/// replaced keeps its owner, group, mode, extended attributes and links, hard and symbolic. A
/// read-only file is refused, and a device or a pipe is simply written to.
[[nodiscard]] SHAPEKIT_API Result<void> write_file(const std::string& path, std::string_view bytes);

/// Fails with `Errc::invalid_argument` if one of `outputs` is also one of `inputs`, or another
/// output, by any spelling or link. Empty paths, "-", folders, devices and pipes never clash.
[[nodiscard]] SHAPEKIT_API Result<void> check_outputs(std::span<const std::string> inputs,
                                                      std::span<const std::string> outputs);

}  // namespace shapekit
