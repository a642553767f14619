#include "base/platform_locks.h"

#include <fcntl.h>

#include <cerrno>

namespace shapekit::platform {
namespace {

using ByteRange = struct flock;

/// A `length` of 0 has no end.
ByteRange byte_range(short type, std::uint64_t first, off_t length) {
    ByteRange range{};
    range.l_type = type;
    range.l_whence = SEEK_SET;
    range.l_start = static_cast<off_t>(first);
    range.l_len = length;
    return range;
}

}  // namespace

LockResult lock_byte(std::FILE* file, std::uint64_t byte, bool wait) {
    ByteRange range = byte_range(F_WRLCK, byte, 1);
    while (fcntl(fileno(file), wait ? F_SETLKW : F_SETLK, &range) != 0) {
        if (errno == EINTR) continue;
        return errno == EAGAIN || errno == EACCES ? LockResult::busy : LockResult::unsupported;
    }
    return LockResult::taken;
}

void unlock_byte(std::FILE* file, std::uint64_t byte) {
    ByteRange range = byte_range(F_UNLCK, byte, 1);
    fcntl(fileno(file), F_SETLK, &range);
}

bool is_locked_from(std::FILE* file, std::uint64_t first) {
    ByteRange range = byte_range(F_WRLCK, first, 0);
    return fcntl(fileno(file), F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace shapekit::platform
