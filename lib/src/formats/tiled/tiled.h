#pragma once

#include <string_view>

#include "formats/reading.h"

// Maps, tilesets and templates of the Tiled editor, in XML and JSON. Positions are those at which
// Tiled draws things; its reference pages and its renderers are the source of the rules.

namespace shapekit {

bool is_tiled(std::string_view content, std::string_view name);
void read_tiled(Reading& reading);

}  // namespace shapekit
