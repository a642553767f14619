#pragma once

#include <shapekit/scene.h>

#include <functional>

#include "scene/references.h"
#include "text/document.h"

namespace shapekit {

struct SceneReading;

/// A scene as it is written, with its overrides in place.
struct SceneSource {
    Document document;
    std::string path;
    bool is_level = false;  ///< Whether `path` is another tool's level, which is all that it names.

    // For reading it. They hold while the file lives.
    const Document* original = nullptr;  ///< Without the overrides.
    References references;
    std::function<Result<Scene>(SceneReading&)> finish;  ///< The rest of `SceneFile::build`.
};

Result<SceneSource> source_of(const SceneFile& file, std::span<const Override> overrides);

}  // namespace shapekit
