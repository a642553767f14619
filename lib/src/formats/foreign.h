#pragma once

#include <string_view>

#include "formats/reading.h"

// Other tools' formats, for the table in format.cpp. Each has a folder of its name.

namespace shapekit {

bool is_body_editor(std::string_view content, std::string_view name);
void read_body_editor(Reading& reading);

Result<Written> write_c_header(const Asset& asset);

bool is_godot(std::string_view content, std::string_view name);
void read_godot(Reading& reading);
Result<Written> write_godot(const Asset& asset);

Result<Written> write_matter(const Asset& asset);

bool is_physics_editor(std::string_view content, std::string_view name);
void read_physics_editor(Reading& reading);

bool is_rube(std::string_view content, std::string_view name);
void read_rube(Reading& reading);

bool is_sprite(std::string_view content, std::string_view name);
void read_sprite(Reading& reading);

bool is_svg(std::string_view content, std::string_view name);
void read_svg(Reading& reading);
Result<Written> write_svg(const Asset& asset);

bool is_tiled(std::string_view content, std::string_view name);
void read_tiled(Reading& reading);

bool is_wkt(std::string_view content, std::string_view name);
void read_wkt(Reading& reading);
Result<Written> write_wkt(const Asset& asset);

}  // namespace shapekit
