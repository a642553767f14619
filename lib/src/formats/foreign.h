#pragma once

#include "formats/export/exported.h"
#include "formats/reading.h"

// Other tools' formats, for the table in format.cpp. Each has a folder of its name.

namespace shapekit {

bool is_atlas(const FileContent& file);
void read_atlas(Reading& reading);

bool is_body_editor(const FileContent& file);
void read_body_editor(Reading& reading);

Result<void> write_box2d(const Blueprint& level, Exported& out);

Result<Written> write_c_header(const Asset& asset);

bool is_defold(const FileContent& file);
void read_defold(Reading& reading);

bool is_godot(const FileContent& file);
void read_godot(Reading& reading);
Result<void> write_godot(const Blueprint& level, Exported& out);

bool is_ldtk(const FileContent& file);
void read_ldtk(Reading& reading);

Result<void> write_love(const Blueprint& level, Exported& out);

Result<void> write_matter(const Blueprint& level, Exported& out);

bool is_physics_editor(const FileContent& file);
void read_physics_editor(Reading& reading);

bool is_rube(const FileContent& file);
void read_rube(Reading& reading);

bool is_png(const FileContent& file);
bool is_webp(const FileContent& file);
void read_sprite(Reading& reading);

bool is_svg(const FileContent& file);
void read_svg(Reading& reading);
Result<Written> write_svg(const Asset& asset);

Result<void> write_template(const Blueprint& level, Exported& out);

bool is_tiled(const FileContent& file);
bool is_tiled_world(const FileContent& file);
void read_tiled(Reading& reading);

bool is_unity(const FileContent& file);
void read_unity(Reading& reading);
Result<void> write_unity(const Blueprint& level, Exported& out);

bool is_wkt(const FileContent& file);
void read_wkt(Reading& reading);
Result<Written> write_wkt(const Asset& asset);

}  // namespace shapekit
