#include "base/hash.h"

#define XXH_INLINE_ALL  // One library fewer to load at each start.
#include <xxhash.h>

namespace shapekit {

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace shapekit
