#include <algorithm>
#include <numbers>

#include "draw/canvas.h"
#include "draw/font.h"
#include "geometry/vector.h"

namespace shapekit::tool::draw {
namespace {

/// Paints marks on a canvas that has `density` pixels to each of theirs.
struct Painter {
    Canvas& canvas;
    double density = 1;

    std::vector<Vec2> enlarged(std::vector<Vec2> points) const {
        for (Vec2& point : points) point = density * point;
        return points;
    }

    Bounds enlarged(const Bounds& box) const { return {density * box.min, density * box.max}; }

    void operator()(const Path& path) const {
        std::vector<Vec2> points = enlarged(path.points);
        const Paint& paint = path.paint;
        canvas.fill(points, paint.fill);
        canvas.fill(points, paint.hatch, density * hatch_spacing);
        if (!paint.line.shows()) return;
        if (path.closed) points.push_back(points.front());
        canvas.add_line(points, density * paint.width, density * paint.dash);
        canvas.paint_lines(paint.line);
    }

    void operator()(const Disc& disc) const {
        // Enough sides to stay within a tenth of a pixel.
        const auto sides =
            static_cast<int>(std::clamp(7.5 * std::sqrt(density * disc.radius), 12.0, 8192.0));
        Path path{.paint = disc.paint};
        for (int i = 0; i < sides; ++i) {
            path.points.push_back(disc.center +
                                  Rotation::of(2 * std::numbers::pi * i / sides)({disc.radius, 0}));
        }
        (*this)(path);
    }

    void operator()(const Text& text) const {
        const std::vector<std::vector<Vec2>> strokes = pen_strokes(text);
        const auto write = [&](double width, Color color) {
            for (const std::vector<Vec2>& stroke : strokes)
                canvas.add_line(enlarged(stroke), density * width);
            canvas.paint_lines(color);
        };
        if (text.halo) write(pen_width(text) + halo_width, colors::paper);
        write(pen_width(text), text.color);
    }

    void operator()(const Inset& inset) const {
        canvas.place(inset.image, enlarged(inset.box), inset.smooth);
    }

    void operator()(const Clip& clip) const { canvas.clip(enlarged(clip.box)); }
};

}  // namespace

Result<std::string> to_png(const Picture& picture) {
    const double density = picture.width * picture.height > 4e6 ? 1 : 2;
    Canvas canvas(static_cast<int>(density * picture.width),
                  static_cast<int>(density * picture.height));
    for (const Mark& mark : picture.marks) std::visit(Painter{canvas, density}, mark);
    return encode_color_png(canvas.image());
}

}  // namespace shapekit::tool::draw
