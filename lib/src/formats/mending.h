#pragma once

#include <shapekit/asset.h>

#include <span>
#include <vector>

#include "formats/reading.h"

namespace shapekit {

/// A shape of a file, and the shapes that repair puts in its place.
struct Replacement {
    Verdict verdict;
    std::vector<Shape> shapes;
};

/// Repairs for the reading's verdicts, in their order. One that cannot be carried out adds an error
/// to the reading's findings.
std::vector<Replacement> plan_repairs(Reading& reading);

/// Takes those that are of `body` off the front of `replacements`.
std::span<const Replacement> take_for_body(std::span<const Replacement>& replacements,
                                           std::size_t body);

void replace_shapes(Asset& asset, std::span<const Replacement> replacements);

/// Scales every length and position, and negates y if `flip` says so.
void transform(Asset& asset, double scale, bool flip);

}  // namespace shapekit
