#pragma once

#include <functional>
#include <span>
#include <string>

#include "draw/picture.h"

namespace shapekit::draw {

struct LegendEntry {
    std::string label;
    std::function<void(Picture&, Vec2 middle)> add_symbol;
};

LegendEntry swatch(std::string label, const PaintStyle& paint);

/// Lays a picture out from the top down: a heading, room for drawings, a legend and notes.
class PictureLayout {
public:
    static constexpr double usual_width = 840;
    static constexpr double margin = 20;

    PictureLayout(std::string_view title, std::string_view detail, double width = usual_width);

    Picture& picture() { return picture_; }

    /// The next `height` pixels, between the margins.
    Bounds take(double height);

    /// A box from 260 to 560 pixels high, and within that of the proportions of `world`.
    Bounds take_for(const Bounds& world);

    void add_legend(std::span<const LegendEntry> entries);

    /// Text that is wrapped at spaces. Gives the middle of the room left of its first line.
    Vec2 add_paragraph(std::string_view text, Color color = colors::muted, double indent = 0);

    Picture finish() &&;

private:
    Picture picture_;
    double bottom_ = 0;  ///< Of what is laid out so far.
};

}  // namespace shapekit::draw
