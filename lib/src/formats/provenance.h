#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// Where the bodies and shapes of another tool's file come from.

namespace shapekit {

/// Where something is written: a byte of the text of one of an import's files.
struct Place {
    std::uint32_t file = 0;  ///< 0 is the file that is being read; see `Importer::open`.
    std::uint32_t offset = 0;

    friend bool operator==(Place, Place) = default;
};

/// The figure that a shape was cut from.
struct ShapeSource {
    Place place;
    std::uint64_t digest = 0;  ///< Of the figure as it is written; only with a target.
};

struct TileCell {
    std::string_view layer;
    std::int64_t column = 0;
    std::int64_t row = 0;
};

struct Provenance {
    Place place;
    std::optional<TileCell> cell;
    std::span<const ShapeSource> shapes;  ///< One for each shape, or none.
};

}  // namespace shapekit
