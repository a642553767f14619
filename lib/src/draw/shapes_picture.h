#pragma once

#include <shapekit/draw.h>

#include <optional>

#include "draw/panel.h"

namespace shapekit::draw {

/// Of all the shapes that can be drawn, at their bodies' poses. Empty if there are none.
Bounds extent_of(const Asset& asset);

/// The bodies as written, with each finding marked and listed. There must be a body.
Picture shapes_picture(const Inspection& file, const DrawOptions& options,
                       std::optional<PlacedImage> art);

}  // namespace shapekit::draw
