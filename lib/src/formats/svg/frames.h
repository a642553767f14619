#pragma once

#include <optional>

#include "base/function_ref.h"
#include "formats/svg/tree.h"
#include "formats/svg/values.h"

// The coordinate systems that elements set up.

namespace shapekit::svg {

/// The element's `transform`, about its `transform-origin`. `content` gives the bounds of what it
/// holds, and is asked only if they matter.
Affine transform_of(Tree& tree, const Element& element, const Measures& measures,
                    FunctionRef<Bounds()> content);

/// What an `svg` or a `symbol` sets up for its children.
struct Viewport {
    Affine transform;                 ///< From their coordinates to the element's own.
    Vec2 inner_size;                  ///< What their percentages are of.
    std::optional<Rectangle> window;  ///< What clips them, in the element's own coordinates.
};

/// `user` is the `use` that draws the element, if one does. Nothing if the viewport has no area.
std::optional<Viewport> viewport_of(Tree& tree, const Element& element, const Element* user,
                                    const Measures& measures);

/// The root keeps the units of its children, and clips nothing: only its `transform` moves them.
Viewport page_of(Tree& tree, const Element& root);

/// From units of `objectBoundingBox` to those of the box.
Affine from_unit_square(const Bounds& box);

/// The rectangle beyond which a mask hides all, for an element whose bounds `content` gives.
Figure mask_area(Tree& tree, const Element& mask, const Measures& measures,
                 FunctionRef<Bounds()> content);

}  // namespace shapekit::svg
