#pragma once

#include <optional>
#include <string_view>

#include "geometry/affine.h"

// Lengths, transforms and view boxes. Each parser gives nothing for text that it cannot read.

namespace shapekit::svg {

/// What relative lengths are measured by, in user units.
struct Measures {
    Vec2 viewport;
    double font_size = 16;
    double root_font_size = 16;
    bool is_font_read = true;  ///< Or else those sizes are guesses.
};

/// What a percentage is a part of.
enum class Along : unsigned char { x, y, diagonal };

std::optional<double> parse_length(std::string_view text, const Measures& measures, Along along);

/// A list of transforms, as the attribute or the CSS property writes it.
std::optional<Affine> parse_transform(std::string_view text, const Measures& measures);

/// The value of the CSS property `translate`, `rotate` or `scale`.
std::optional<Affine> parse_single_transform(std::string_view property, std::string_view text,
                                             const Measures& measures);

/// A `transform-origin`, from the corner of a box the size of `measures.viewport`.
std::optional<Vec2> parse_origin(std::string_view text, const Measures& measures);

std::optional<Bounds> parse_view_box(std::string_view text);

/// Takes a view box that has area to a viewport of `size` at the origin, by the rule of a
/// `preserveAspectRatio`.
Affine fit_view_box(const Bounds& view_box, Vec2 size, std::string_view rule);

}  // namespace shapekit::svg
