#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/sprite/frames.h"

// What an atlas holds, whichever its syntax.

namespace shapekit {

/// The most pixels that any length in an atlas may be.
inline constexpr std::int64_t longest_sheet_side = std::int64_t{1} << 26;

struct AtlasSheet {
    std::string image;  ///< Its path from the atlas; may be empty.
    Place place;
    Vec2 size;  ///< 0 if it is not given.
    std::vector<SpriteFrame> frames;
};

/// A box that is drawn over the frames in Aseprite, often as a hit box.
struct AtlasSlice {
    struct Key {
        Rectangle box;
        std::optional<Vec2> pivot;  ///< In the frame.
    };

    std::string name;
    Place place;
    std::map<std::size_t, Key> keys;  ///< By the first frame that each holds for.
};

struct Atlas {
    std::vector<AtlasSheet> sheets;
    std::vector<AtlasSlice> slices;
    std::vector<std::string> layers;  ///< Aseprite's.
};

/// TexturePacker's hash, array and multi-atlas, and Aseprite's.
Atlas read_json_atlas(Importer& importer, const ImportedFile& file);

/// Starling's and Sparrow's.
Atlas read_xml_atlas(Importer& importer, const ImportedFile& file);

}  // namespace shapekit
