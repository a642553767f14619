#pragma once

#include <span>
#include <string>
#include <vector>

#include "draw/scene_style.h"

namespace shapekit::draw {

/// The markings and paths of the bodies that are `shown`, as page/markings.js reads them. It adds
/// to `notes` what it has no room for.
std::string markings_json(std::span<const DrawnBody> bodies, std::span<const BodyId> shown,
                          double quantum, std::vector<std::string>& notes);

}  // namespace shapekit::draw
