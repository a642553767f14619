#pragma once

#include "formats/format.h"

// The `.shape` format.

namespace shapekit {

void read_text(Reading& reading);
Result<Written> write_text(const Asset& asset);

std::string edit_text(const Reading& reading, std::span<const Replacement> replacements);

/// One shape in the plain form, without a line break.
void append_shape(std::string& out, const Shape& shape);

}  // namespace shapekit
