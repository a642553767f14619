#pragma once

#include <string_view>

#include "formats/reading.h"

// The readers of other tools' formats that take a file or two each.

namespace shapekit {

bool is_physics_editor(std::string_view content, std::string_view name);
void read_physics_editor(Reading& reading);

bool is_body_editor(std::string_view content, std::string_view name);
void read_body_editor(Reading& reading);

bool is_rube(std::string_view content, std::string_view name);
void read_rube(Reading& reading);

bool is_sprite(std::string_view content, std::string_view name);
void read_sprite(Reading& reading);

bool is_wkt(std::string_view content, std::string_view name);
void read_wkt(Reading& reading);

}  // namespace shapekit
