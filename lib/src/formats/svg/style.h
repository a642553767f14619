#pragma once

#include <array>
#include <string_view>

#include "formats/svg/tree.h"
#include "formats/svg/values.h"

namespace shapekit::svg {

/// How a fill or a stroke is painted, as far as that decides whether it is seen.
struct Paint {
    enum : std::uint8_t { none, some, current_color } kind = none;
    enum : std::uint8_t { flat, white, varied } tone = flat;  ///< Matters within a mask.
    bool has_opacity = true;
};

/// What an element inherits, and passes on.
struct Style {
    Paint fill{Paint::some};
    Paint stroke;
    bool has_color = true;  ///< Whether `color` is not transparent.
    bool has_stroke_width = true;
    bool is_dashed = false;
    bool is_visible = true;
    FillRule fill_rule = FillRule::nonzero;
    FillRule clip_rule = FillRule::nonzero;
    std::array<bool, 3> markers{};
    Measures measures;

    bool shows(const Paint& paint) const;
    bool is_filled() const { return shows(fill); }
    bool is_stroked() const { return shows(stroke) && has_stroke_width; }
};

/// The style of an element whose parent has `style`. Warns of values that it cannot read.
Style style_of(Tree& tree, const Element& element, Style style);

/// Whether its `display` and its conditions, such as `systemLanguage`, let it be drawn.
bool is_displayed(const Element& element);
bool meets_conditions(const Element& element);

/// Whether a property such as `opacity` is 0.
bool is_zero(const Element& element, std::string_view property);

/// Whether a property such as `mask` is given, and is not `none`.
bool has_effect(const Element& element, std::string_view property);

}  // namespace shapekit::svg
