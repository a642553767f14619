#pragma once

#include <shapekit/text.h>

namespace shapekit {

/// Appends `number_text(value)`, without a string of its own.
void append_number(std::string& out, double value);

}  // namespace shapekit
