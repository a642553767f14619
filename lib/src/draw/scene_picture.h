#pragma once

#include <shapekit/draw.h>
#include <shapekit/run.h>

#include <optional>

#include "draw/panel.h"

namespace shapekit::draw {

/// Advances `run`, which has just started with persist events, to `options.step` and draws it.
/// Fails as the run does.
Result<Picture> scene_picture(const Scene& scene, SceneRun& run, const DrawOptions& options,
                              std::optional<PlacedImage> art);

}  // namespace shapekit::draw
