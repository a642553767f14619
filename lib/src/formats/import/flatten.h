#pragma once

#include <span>
#include <vector>

#include "formats/import/figure.h"

namespace shapekit {

/// The most vertices that the curves and outlines of one file may come to.
inline constexpr std::size_t most_import_vertices = 20'000'000;

/// Contours as straight lines.
struct Flattened {
    std::vector<Ring> rings;   ///< One for each contour, unless there are too many vertices.
    std::size_t vertices = 0;  ///< Flattening stops once it is over `most_import_vertices`.
    double curved_length = 0;  ///< Of the lines that stand for curves.
};

/// Transforms the contours. No line strays further than `tolerance` from its curve.
Flattened flatten(std::span<const Contour> contours, const Affine& transform, double tolerance);

/// The same with a few lines to each curve whatever its size, to judge that size by.
Flattened sketch(std::span<const Contour> contours, const Affine& transform);

std::vector<Contour> contours_of(const Form& form);

}  // namespace shapekit
