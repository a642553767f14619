#pragma once

#include <string_view>

#include "formats/reading.h"

// SVG drawings, whose visible fills are one body.

namespace shapekit {

bool is_svg(std::string_view content, std::string_view name);
void read_svg(Reading& reading);

}  // namespace shapekit
