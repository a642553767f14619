#include "fuzz/checks.h"

// The exports of physics editors, and telling them apart.
void shapekit::fuzz::try_input(std::string_view input) { try_import(input, "input"); }
