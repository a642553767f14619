#pragma once

#include <shapekit/scene.h>

#include <cstdint>

#include "draw/shapes.h"

namespace shapekit::tool::draw {

/// Steps `world`, which `scene` has just started with persist events, and draws it at `step`.
/// Fails as a step does.
Result<Picture> scene_picture(const Scene& scene, World& world, std::uint64_t step, YAxis y_axis,
                              Brief brief);

}  // namespace shapekit::tool::draw
