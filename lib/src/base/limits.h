#pragma once

#include <shapekit/files.h>

// What shapekit refuses, by name, before it costs time or memory.

namespace shapekit::limits {

inline constexpr std::size_t file_bytes = max_file_bytes;
inline constexpr std::size_t scene_bytes = max_scene_bytes;
inline constexpr std::size_t nesting = 128;
inline constexpr std::size_t shapes = 5'000'000;
inline constexpr std::size_t bodies = 2'000'000;
inline constexpr std::size_t joints = 2'000'000;
inline constexpr std::size_t particles = 10'000'000;
inline constexpr std::size_t cells = std::size_t{1} << 26;  ///< Pixels or grid cells.
inline constexpr double coordinate = 1e9;

}  // namespace shapekit::limits
