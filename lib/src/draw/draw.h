#pragma once

#include <shapekit/draw.h>
#include <shapekit/run.h>

#include "draw/panel.h"

// What the calls of <shapekit/draw.h> share.

namespace shapekit::draw {

Result<void> check_region(const std::optional<Bounds>& region);

/// The options' art, if any, in the world. Checks their region too.
Result<std::optional<PlacedImage>> placed_art(const DrawOptions& options, YAxis y_axis);

Result<Drawing> encode(const Picture& picture, PictureFormat format);

/// Contacts are drawn from events, so every touching pair must give one in every step.
Result<SceneRun> start_with_contacts(const Scene& scene, RunOptions options);

}  // namespace shapekit::draw
