#pragma once

#include <shapekit/asset.h>
#include <shapekit/compound.h>
#include <shapekit/export.h>
#include <shapekit/files.h>
#include <shapekit/project.h>
#include <shapekit/result.h>

#include <string>
#include <vector>

// The work of shapekit-info(1).

namespace shapekit {

struct MeasuredBody {
    LoadedBody body;
    MassProperties mass;  ///< With the centroid at the body's pose.
    Bounds bounds;        ///< At its pose.
};

struct MeasuredFile {
    std::vector<MeasuredBody> bodies;
    Findings findings;  ///< What was repaired or left out, as warnings.
};

/// Loads a shape file under its settings, which take the place of `options.check`, and measures
/// each body. Fails as `load_file` and `load_settings` do.
[[nodiscard]] SHAPEKIT_API Result<MeasuredFile> measure_file(const std::string& path,
                                                             Projects& projects,
                                                             LoadOptions options = {},
                                                             const FileReader& reader = {});

}  // namespace shapekit
