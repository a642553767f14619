#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

/// A node or an instance that holds a body, or the body itself.
struct Ancestor {
    Place place;
    std::string id;  ///< Tells it from its siblings, and is the same in each level that has it.

    friend bool operator==(const Ancestor&, const Ancestor&) = default;
};

/// From the file that is being read down to a body.
using Lineage = std::vector<Ancestor>;

struct Provenance {
    Place place;
    std::optional<TileCell> cell;
    std::span<const ShapeSource> shapes;  ///< One for each shape, or none.
    std::shared_ptr<const Lineage> lineage;
    bool collides = true;
};

}  // namespace shapekit
