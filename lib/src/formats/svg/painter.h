#pragma once

#include <vector>

#include "formats/svg/tree.h"

namespace shapekit::svg {

/// What is seen of a drawing that has a root, in the user units of that root.
std::vector<Figure> visible_figures(Tree& tree);

}  // namespace shapekit::svg
