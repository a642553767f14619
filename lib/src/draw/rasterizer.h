#pragma once

#include <span>
#include <vector>

#include "draw/picture.h"

namespace shapekit::draw {

/// Fills and strokes on an image, with anti-aliasing. Coordinates are in its pixels, and may lie
/// far outside it.
class Rasterizer {
public:
    /// White all over.
    Rasterizer(int width, int height);

    void clip(const Bounds& box);

    /// With a `hatch` above 0, paints only diagonal lines that far apart.
    void fill(std::span<const Vec2> outline, Color color, double hatch = 0);

    /// Lines are gathered and then painted together, so that they are no darker where they meet.
    void add_line(std::span<const Vec2> points, double width, double dash = 0);
    void paint_lines(Color color);

    void place(const ColorImage& image, const Bounds& box, bool smooth);

    const ColorImage& image() const { return image_; }

private:
    /// The pixels from `left` and `top` up to `right` and `bottom`.
    struct PixelRect {
        int left = 0;
        int top = 0;
        int right = 0;
        int bottom = 0;
    };

    /// The unclipped pixels that `box` touches.
    PixelRect area_of(const Bounds& box) const;
    std::size_t index_of(int x, int y) const;
    void add_edge(Vec2 from, Vec2 to, const PixelRect& area);
    void add_segment(Vec2 from, Vec2 to, double width, double dash, double travelled);
    void blend(std::size_t pixel, Color color, double part);

    ColorImage image_;
    PixelRect clip_;
    std::vector<float> coverage_;       ///< For each pixel; all 0 between paintings.
    std::vector<std::size_t> touched_;  ///< The pixels that lines cover.
};

}  // namespace shapekit::draw
