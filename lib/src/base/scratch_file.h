#pragma once

#include <shapekit/result.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <system_error>

#include "base/platform_files.h"

namespace shapekit {

/// A failed read or write, on its way out of threads or steps to become an `Error`.
struct DiskFailure : std::system_error {
    using std::system_error::system_error;

    Error error() const { return {Errc::io, what()}; }
};

/// Bytes in a temporary file, for what would otherwise make memory grow with the work. The file is
/// made at the first write. Failures throw `DiskFailure`.
class ScratchFile {
public:
    std::uint64_t size() const { return size_; }

    void write(std::uint64_t offset, std::span<const std::byte> bytes);
    void append(std::string_view text) { write(size_, std::as_bytes(std::span{text})); }

    /// What was never written reads as zeros.
    void read(std::uint64_t offset, std::span<std::byte> bytes);

private:
    void move_to(std::uint64_t offset, bool to_write);

    platform::OpenFile file_;
    std::uint64_t size_ = 0;
    std::uint64_t position_ = 0;
    bool is_writing_ = true;
};

}  // namespace shapekit
