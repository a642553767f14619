#pragma once

#include <string>
#include <vector>

#include "formats/tiled/element.h"

namespace shapekit::tiled {

struct WorldEntry {
    std::string path;  ///< From the world's file.
    Vec2 position;     ///< In pixels.
    TiledElement element;
};

/// The maps that a world lists, and those beside it whose names fit its patterns.
std::vector<WorldEntry> world_entries(const TiledElement& root, std::string_view file);

}  // namespace shapekit::tiled
