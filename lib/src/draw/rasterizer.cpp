#include "draw/rasterizer.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

constexpr int rows_in_pixel = 8;  ///< Scanlines, for anti-aliasing a fill.

int clamped(double value, int least, int most) {
    return static_cast<int>(std::clamp<double>(value, least, most));
}

/// How much of a pixel a line covers whose middle is `distance` from the pixel's.
double line_coverage(double distance, double width) {
    return std::clamp(width / 2 + 0.5 - distance, 0.0, std::min(width, 1.0));
}

double hatch_coverage(int x, int y, double spacing) {
    const double past = std::fmod(x + y + 1, spacing);
    return line_coverage(std::min(past, spacing - past) / std::numbers::sqrt2,
                         spacing / hatch_spacing);
}

/// The colour at `point`, in pixels of the image: bilinear if `smooth`, or else the nearest.
Color color_at(const ColorImage& image, Vec2 point, bool smooth) {
    const Vec2 at =
        smooth ? point - Vec2{0.5, 0.5} : Vec2{std::floor(point.x), std::floor(point.y)};
    const Vec2 low{std::floor(at.x), std::floor(at.y)};
    std::array<double, 4> sum{};
    for (const Vec2 corner : {low, low + Vec2{1, 0}, low + Vec2{0, 1}, low + Vec2{1, 1}}) {
        const std::size_t x = clamped(corner.x, 0, static_cast<int>(image.width) - 1);
        const std::size_t y = clamped(corner.y, 0, static_cast<int>(image.height) - 1);
        const std::uint8_t* pixel = &image.pixels[4 * (y * image.width + x)];
        const double weight =
            (1 - std::abs(corner.x - at.x)) * (1 - std::abs(corner.y - at.y)) * pixel[3];
        for (std::size_t i = 0; i < 3; ++i) sum[i] += weight * pixel[i];
        sum[3] += weight;
    }
    if (sum[3] <= 0) return {};
    const auto mean = [&](std::size_t i) {
        return static_cast<std::uint8_t>(std::lround(sum[i] / sum[3]));
    };
    return {mean(0), mean(1), mean(2), static_cast<float>(std::min(sum[3] / 255, 1.0))};
}

}  // namespace

Rasterizer::Rasterizer(int width, int height)
    : image_{static_cast<std::size_t>(width), static_cast<std::size_t>(height)},
      clip_{0, 0, width, height},
      coverage_(image_.width * image_.height) {
    image_.pixels.assign(4 * coverage_.size(), 255);
}

void Rasterizer::clip(const Bounds& box) {
    clip_ = {0, 0, static_cast<int>(image_.width), static_cast<int>(image_.height)};
    clip_ = area_of(box);
}

Rasterizer::PixelRect Rasterizer::area_of(const Bounds& box) const {
    return {clamped(box.min.x, clip_.left, clip_.right),
            clamped(box.min.y, clip_.top, clip_.bottom),
            clamped(std::ceil(box.max.x), clip_.left, clip_.right),
            clamped(std::ceil(box.max.y), clip_.top, clip_.bottom)};
}

std::size_t Rasterizer::index_of(int x, int y) const {
    return static_cast<std::size_t>(y) * image_.width + static_cast<std::size_t>(x);
}

void Rasterizer::blend(std::size_t pixel, Color color, double part) {
    constexpr int all = 1024;
    const auto share = static_cast<int>(part * color.opacity * all);
    const auto mix = [&](std::uint8_t& below, int above) {
        below = static_cast<std::uint8_t>((below * (all - share) + above * share + all / 2) / all);
    };
    mix(image_.pixels[4 * pixel], color.red);
    mix(image_.pixels[4 * pixel + 1], color.green);
    mix(image_.pixels[4 * pixel + 2], color.blue);
}

// An edge notes how the winding changes where it crosses each row, so that a sum along the row
// gives how much of each pixel is inside.
void Rasterizer::add_edge(Vec2 from, Vec2 to, const PixelRect& area) {
    const double change = (from.y < to.y ? 1.0 : -1.0) / rows_in_pixel;
    const auto row_at = [&](double y) {
        return clamped(std::ceil(y * rows_in_pixel - 0.5), area.top * rows_in_pixel,
                       area.bottom * rows_in_pixel);
    };
    const int end = row_at(std::max(from.y, to.y));
    for (int row = row_at(std::min(from.y, to.y)); row < end; ++row) {
        const double along = ((row + 0.5) / rows_in_pixel - from.y) / (to.y - from.y);
        const double x =
            std::clamp<double>(from.x + along * (to.x - from.x), area.left, area.right);
        const auto column = static_cast<int>(x);
        const std::size_t pixel = index_of(column, row / rows_in_pixel);
        if (column < area.right) coverage_[pixel] += static_cast<float>(change * (column + 1 - x));
        if (column + 1 < area.right)
            coverage_[pixel + 1] += static_cast<float>(change * (x - column));
    }
}

void Rasterizer::fill(std::span<const Vec2> outline, Color color, double hatch) {
    if (!color.shows()) return;
    Bounds box = no_bounds;
    for (const Vec2 point : outline) box = merged(box, point);
    const PixelRect area = area_of(box);
    if (area.left >= area.right) return;
    for (std::size_t i = 0; i < outline.size(); ++i)
        add_edge(outline[i], outline[(i + 1) % outline.size()], area);
    for (int y = area.top; y < area.bottom; ++y) {
        double winding = 0;
        for (int x = area.left; x < area.right; ++x) {
            winding += std::exchange(coverage_[index_of(x, y)], 0.0F);
            const double part = std::min(std::abs(winding), 1.0);
            if (part > 1e-3)
                blend(index_of(x, y), color, hatch > 0 ? part * hatch_coverage(x, y, hatch) : part);
        }
    }
}

void Rasterizer::add_segment(Vec2 from, Vec2 to, double width, double dash, double travelled) {
    const double reach = width / 2 + 1;
    const double size = length(to - from);
    const Vec2 way = size > 0 ? (to - from) / size : Vec2{1, 0};
    const PixelRect area = area_of(padded(merged({from, from}, to), reach));
    for (int y = area.top; y < area.bottom; ++y) {
        int left = area.left;
        int right = area.right;
        if (std::abs(way.y) > 1e-9) {
            const double middle = from.x + (y + 0.5 - from.y) * way.x / way.y;
            left = clamped(middle - reach / std::abs(way.y), area.left, area.right);
            right = clamped(middle + reach / std::abs(way.y) + 1, area.left, area.right);
        }
        for (int x = left; x < right; ++x) {
            const Vec2 offset = Vec2{x + 0.5, y + 0.5} - from;
            const double along = std::clamp(dot(offset, way), 0.0, size);
            double part = line_coverage(length(offset - along * way), width);
            if (dash > 0)
                part *= line_coverage(
                    std::abs(std::remainder(travelled + along - dash / 2, 2 * dash)), dash);
            float& cover = coverage_[index_of(x, y)];
            if (part < 1e-3 || part <= cover) continue;
            if (cover == 0) touched_.push_back(index_of(x, y));
            cover = static_cast<float>(part);
        }
    }
}

void Rasterizer::add_line(std::span<const Vec2> points, double width, double dash) {
    double travelled = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        add_segment(points[i - 1], points[i], width, dash, travelled);
        travelled += length(points[i] - points[i - 1]);
    }
}

void Rasterizer::paint_lines(Color color) {
    for (const std::size_t pixel : touched_)
        blend(pixel, color, std::exchange(coverage_[pixel], 0.0F));
    touched_.clear();
}

void Rasterizer::place(const ColorImage& image, const Bounds& box, bool smooth) {
    const PixelRect area = area_of(padded(box, -0.499));
    const Vec2 size = size_of(box);
    for (int y = area.top; y < area.bottom; ++y) {
        for (int x = area.left; x < area.right; ++x) {
            const Vec2 point{(x + 0.5 - box.min.x) / size.x * static_cast<double>(image.width),
                             (y + 0.5 - box.min.y) / size.y * static_cast<double>(image.height)};
            if (is_finite(point)) blend(index_of(x, y), color_at(image, point, smooth), 1);
        }
    }
}

}  // namespace shapekit::draw
