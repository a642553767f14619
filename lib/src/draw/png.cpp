#include <algorithm>
#include <numbers>

#include "draw/font.h"
#include "draw/rasterizer.h"
#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

/// Paints primitives, enlarged by `density`.
struct PrimitivePainter {
    Rasterizer& rasterizer;
    double density = 1;

    std::vector<Vec2> enlarged(std::vector<Vec2> points) const {
        for (Vec2& point : points) point = density * point;
        return points;
    }

    Bounds enlarged(const Bounds& box) const { return {density * box.min, density * box.max}; }

    void operator()(const Polyline& path) const {
        std::vector<Vec2> points = enlarged(path.points);
        const PaintStyle& paint = path.paint;
        rasterizer.fill(points, paint.fill);
        rasterizer.fill(points, paint.hatch, density * hatch_spacing);
        if (!paint.line.shows()) return;
        if (path.closed) points.push_back(points.front());
        rasterizer.add_line(points, density * paint.width, density * paint.dash);
        rasterizer.paint_lines(paint.line);
    }

    void operator()(const Disc& disc) const {
        // Enough sides to stay within a tenth of a pixel.
        const auto sides =
            static_cast<int>(std::clamp(7.5 * std::sqrt(density * disc.radius), 12.0, 8192.0));
        Polyline path{.paint = disc.paint};
        for (int i = 0; i < sides; ++i) {
            path.points.push_back(disc.center +
                                  Rotation::of(2 * std::numbers::pi * i / sides)({disc.radius, 0}));
        }
        (*this)(path);
    }

    void operator()(const TextLine& text) const {
        const std::vector<std::vector<Vec2>> strokes = pen_strokes(text);
        const auto write = [&](double width, Color color) {
            for (const std::vector<Vec2>& stroke : strokes)
                rasterizer.add_line(enlarged(stroke), density * width);
            rasterizer.paint_lines(color);
        };
        if (text.halo) write(pen_width(text) + halo_width, colors::paper);
        write(pen_width(text), text.color);
    }

    void operator()(const Bitmap& bitmap) const {
        rasterizer.place(bitmap.image, enlarged(bitmap.box), bitmap.smooth);
    }

    void operator()(const ClipRect& clip) const { rasterizer.clip(enlarged(clip.box)); }
};

}  // namespace

Result<std::string> to_png(const Picture& picture) {
    const double density = picture.width * picture.height > 4e6 ? 1 : 2;
    Rasterizer rasterizer(static_cast<int>(density * picture.width),
                          static_cast<int>(density * picture.height));
    for (const Primitive& primitive : picture.primitives)
        std::visit(PrimitivePainter{rasterizer, density}, primitive);
    return encode_color_png(rasterizer.image());
}

}  // namespace shapekit::draw
