#pragma once

#include "base/function_ref.h"
#include "polygon/coverage.h"

namespace shapekit {

/// What every piece must stay, besides convex and apart from the others.
struct PieceRules {
    std::size_t max_vertices = 8;
    FunctionRef<bool(const Ring&)> accepts;
};

/// How hard to search.
struct PolishEffort {
    double first_step = 1;
    int halvings = 0;  ///< Of the step.
    int sweeps = 1;    ///< The most at each step.
};

/// Moves, adds and drops vertices while that raises the pieces' score. A vertex that pieces share
/// stays shared.
std::vector<Ring> polished(std::span<const Ring> pieces, const Coverage& coverage,
                           const PieceRules& rules, const PolishEffort& effort);

}  // namespace shapekit
