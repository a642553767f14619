#pragma once

#include <shapekit/draw.h>

#include <optional>
#include <string>

#include "options.h"

// What the commands that draw share.

namespace shapekit::tool {

/// By the ending of an output's name.
std::optional<PictureFormat> picture_format_of(const std::string& path);

/// Adds `--region`.
void describe_region(Options& options, std::optional<Bounds>& region);

}  // namespace shapekit::tool
