#include "fuzz/checks.h"

void shapekit::fuzz::try_input(std::string_view input) { try_import(input, "input.wkt", "wkt"); }
