#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/shape_view.h"
#include "check/standard.h"

namespace shapekit {

/// A rule that one shape breaks, wherever the shape is written.
struct Fault {
    Rule rule = Rule::syntax;
    std::string message;
    std::string help;
    bool fixable = false;
    std::string subject;  ///< As in `Finding`.
};

/// The `degrees` rule, which holds for any angle.
std::optional<Fault> degrees_fault(double angle);

/// Every rule that the shape breaks by itself, each once, and none that only follows from another.
std::vector<Fault> examine(ShapeView shape, const Standard& standard);

}  // namespace shapekit
