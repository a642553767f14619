#pragma once

#include <shapekit/asset.h>

// The formats that other programs load.

namespace shapekit {

Result<Written> write_scene(const Asset& asset);
Result<Written> write_matter(const Asset& asset);
Result<Written> write_godot(const Asset& asset);
Result<Written> write_c_header(const Asset& asset);
Result<Written> write_svg(const Asset& asset);
Result<Written> write_wkt(const Asset& asset);

}  // namespace shapekit
