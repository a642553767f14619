#pragma once

#include <shapekit/asset.h>

#include <string>

namespace shapekit {

/// As `merge_bodies`, but only shapes of one material are united, so that none is lost.
Result<Merged> merge_by_material(const Asset& asset, std::string name);

}  // namespace shapekit
