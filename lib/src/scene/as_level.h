#pragma once

#include <shapekit/asset.h>

#include "formats/level.h"

namespace shapekit {

/// As `read_level`, for a scene as it starts: its y points the way that `options` say, or else
/// against its gravity. What no level holds, such as actions, is counted in `left_out`.
Result<CheckedAsset> read_scene_as_level(std::string_view content, const std::string& name,
                                         const LoadOptions& options, LevelNotes& notes,
                                         LeftOut& left_out);

}  // namespace shapekit
