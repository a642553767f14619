#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/platform_process.h"

namespace shapekit::tool {

/// Bytes in a temporary file, for what would otherwise make memory grow with the runs. The file is
/// made at the first write. Failures throw `std::system_error`.
class Scratch {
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

}  // namespace shapekit::tool
