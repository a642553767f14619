#pragma once

#include <string_view>

#include "formats/reading.h"

// Godot's text scenes and shape resources. Defaults, which its files leave out, are those of its
// class reference.

namespace shapekit {

bool is_godot(std::string_view content, std::string_view name);
void read_godot(Reading& reading);

}  // namespace shapekit
