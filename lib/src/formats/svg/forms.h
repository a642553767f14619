#pragma once

#include <optional>
#include <string_view>

#include "formats/svg/tree.h"
#include "formats/svg/values.h"

namespace shapekit::svg {

/// A length of the element. Nothing if it is absent or `auto`, or wrong, which is reported.
std::optional<double> length_of(Tree& tree, const Element& element, std::string_view key,
                                const Measures& measures, Along along);

/// Its `x` and `y`.
Vec2 corner_of(Tree& tree, const Element& element, const Measures& measures);

/// Its `width` and `height`, or those of `fallback`.
Vec2 size_of(Tree& tree, const Element& element, const Measures& measures, Vec2 fallback);

/// Whether it is a path or a basic shape.
bool is_shape(const Element& element);

/// What a shape encloses, in its own coordinates. Nothing if it has no size.
std::optional<Form> form_of(Tree& tree, const Element& element, const Measures& measures,
                            FillRule rule);

/// Warns if any of `lengths` is measured by a font that is not known.
void check_font(Tree& tree, const Element& element, std::string_view lengths,
                const Measures& measures);

}  // namespace shapekit::svg
