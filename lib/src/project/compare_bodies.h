#pragma once

#include <shapekit/compare.h>

#include <span>

namespace shapekit {

struct CompareRules {
    std::optional<double> within;
    /// Whether both files keep poses and types alike. If not, one that is left at its default may
    /// have been lost in writing, and is not compared.
    bool is_literal = true;
};

/// Each side is one body, or several that count as one, or none. It leaves the name empty.
BodyChange compare_bodies(std::span<const LoadedBody> before, std::span<const LoadedBody> after,
                          const CompareRules& rules);

}  // namespace shapekit
