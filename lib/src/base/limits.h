#pragma once

#include <cstddef>

// What shapekit refuses, by name, before it costs time or memory.

namespace shapekit::limits {

inline constexpr std::size_t file_bytes = std::size_t{256} << 20;
inline constexpr std::size_t scene_bytes = std::size_t{64} << 20;
inline constexpr std::size_t nesting = 128;
inline constexpr std::size_t shapes = 5'000'000;
inline constexpr std::size_t bodies = 2'000'000;
inline constexpr std::size_t particles = 10'000'000;
inline constexpr std::size_t cells = std::size_t{1} << 26;  ///< Pixels or grid cells.
inline constexpr double coordinate = 1e9;

}  // namespace shapekit::limits
