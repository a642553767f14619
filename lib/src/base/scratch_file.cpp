#include "base/scratch_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace shapekit {
namespace {

void check_scratch(bool has_worked) {
    if (has_worked) return;
    throw DiskFailure(platform::last_error(),
                      fmt::format("cannot use a temporary file ({} says where they go)",
                                  platform::scratch_variable));
}

}  // namespace

void ScratchFile::write(std::uint64_t offset, std::span<const std::byte> bytes) {
    if (!file_) file_ = platform::scratch_file();
    check_scratch(file_ != nullptr);
    move_to(offset, true);
    check_scratch(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    position_ += bytes.size();
    size_ = std::max(size_, position_);
}

void ScratchFile::read(std::uint64_t offset, std::span<std::byte> bytes) {
    std::ranges::fill(bytes, std::byte{});
    if (offset >= size_) return;
    move_to(offset, false);
    const std::size_t wanted = std::min<std::uint64_t>(bytes.size(), size_ - offset);
    check_scratch(std::fread(bytes.data(), 1, wanted, file_.get()) == wanted);
    position_ += wanted;
}

/// Seeking empties the buffer, so it is only done where it must be.
void ScratchFile::move_to(std::uint64_t offset, bool to_write) {
    if (offset == position_ && to_write == is_writing_) return;
    check_scratch(platform::seek(file_.get(), offset));
    position_ = offset;
    is_writing_ = to_write;
}

}  // namespace shapekit
