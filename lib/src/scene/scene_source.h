#pragma once

#include <shapekit/scene.h>

#include "text/document.h"

namespace shapekit {

/// A scene as it is written, with its overrides in place.
struct SceneSource {
    Document document;
    std::string path;
    bool is_level = false;  ///< Whether `path` is another tool's level, which is all that it names.
};

Result<SceneSource> source_of(const SceneFile& file, std::span<const Override> overrides);

}  // namespace shapekit
