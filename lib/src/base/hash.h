#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace shapekit {

/// XXH3, 64 bits: the same on every platform, and not proof against forgery.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

}  // namespace shapekit
