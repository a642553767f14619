#pragma once

#include <cstdint>

#include "formats/format.h"

// The `.shapeb` format. The manual gives it byte by byte.

namespace shapekit {

/// Also true of a file that is cut short or damaged in its first bytes.
bool is_binary_asset(const FileContent& file);
void read_binary(Reading& reading);
Result<Written> write_binary(const Asset& asset);

namespace shapeb {

inline constexpr std::string_view magic = "\x89SHPB\r\n\x1A";
inline constexpr std::size_t header_bytes = 32;
inline constexpr std::size_t checksum_bytes = 8;
inline constexpr std::size_t alignment = 8;

/// The bits of a material's first word.
enum MaterialBit : std::uint64_t {
    has_density = 1,
    has_friction = 2,
    has_restitution = 4,
    has_sensor = 8,
    is_sensor = 16,
    has_one_way = 32,  ///< These two are of version 2.
    has_surface_velocity = 64,
};

/// A shape's entry in its body's table: its kind, and above that a polygon's count of vertices.
inline constexpr unsigned kind_bits = 2;

constexpr std::size_t padded(std::size_t size) {
    return (size + alignment - 1) / alignment * alignment;
}

}  // namespace shapeb
}  // namespace shapekit
