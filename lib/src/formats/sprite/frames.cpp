#include "formats/sprite/frames.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/sprite/origin.h"
#include "geometry/vector.h"
#include "polygon/simplify.h"
#include "polygon/trace.h"

namespace shapekit {
namespace {

constexpr std::size_t most_corners = 1'000'000;

Simplification simplification_for(const Region& outline, std::optional<double> tolerance) {
    // No ring loses half its area, as a small square would in becoming a triangle.
    if (tolerance) return {.tolerance = *tolerance, .ring_area = 0.4};
    const Bounds bounds = bounds_of(outline);
    // Just under a pixel smooths steps of any slope, and keeps a notch one pixel deep.
    return {.tolerance = std::max(0.99, 0.008 * length(bounds.max - bounds.min)),
            .ring_area = 0.05,
            .area = 0.009};
}

/// The pixels of `area` that the box around a triangle reaches.
SheetArea area_under(const std::array<Vec2, 3>& triangle, const SheetArea& area) {
    const auto within = [](double at, std::size_t first, std::size_t size) {
        return static_cast<std::size_t>(
            std::clamp(at, static_cast<double>(first), static_cast<double>(first + size)));
    };
    const auto [left, right] = std::minmax({triangle[0].x, triangle[1].x, triangle[2].x});
    const auto [top, bottom] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
    const std::size_t x = within(left, area.x, area.width);
    const std::size_t y = within(top, area.y, area.height);
    return {x, y, within(std::ceil(right), area.x, area.width) - x,
            within(std::ceil(bottom), area.y, area.height) - y};
}

bool holds_pixel(const std::array<Vec2, 3>& triangle, std::size_t x, std::size_t y) {
    const Vec2 center{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5};
    const auto [a, b, c] = triangle;
    const auto [least, most] =
        std::minmax({cross(b - a, center - a), cross(c - b, center - b), cross(a - c, center - c)});
    return least >= 0 || most <= 0;
}

std::size_t upright_width(const SheetArea& area) {
    return area.is_rotated ? area.height : area.width;
}

/// What trimming has left of a frame, row after row.
std::vector<std::uint8_t> upright_pixels(const AlphaMask& sheet, const SpriteFrame& frame) {
    const SheetArea& area = frame.area;
    std::vector<std::uint8_t> pixels(area.width * area.height);
    const auto copy = [&](const SheetArea& part, const std::array<Vec2, 3>* triangle) {
        for (std::size_t y = part.y; y < part.y + part.height; ++y) {
            for (std::size_t x = part.x; x < part.x + part.width; ++x) {
                if (triangle != nullptr && !holds_pixel(*triangle, x, y)) continue;
                const std::size_t column = area.is_rotated ? y - area.y : x - area.x;
                const std::size_t row = area.is_rotated ? area.x + area.width - 1 - x : y - area.y;
                pixels[row * upright_width(area) + column] = sheet.solid[y * sheet.width + x];
            }
        }
    };
    if (frame.triangles.empty()) copy(area, nullptr);
    for (const auto& triangle : frame.triangles) copy(area_under(triangle, area), &triangle);
    return pixels;
}

Region outline_of(Importer& importer, const AlphaMask& sheet, const SpriteFrame& frame) {
    const std::vector<std::uint8_t> pixels = upright_pixels(sheet, frame);
    std::optional<Region> outline = trace(pixels, upright_width(frame.area), most_corners);
    if (!outline) {
        importer.error(Rule::limit, frame.place,
                       "the image's outline has more than the limit of a million corners",
                       "clean up its alpha channel, or make it smaller");
        return {};
    }
    if (outline->empty()) {
        importer.passed("pixel with an alpha under 128", pixels.size());
        return {};
    }
    const Simplification how = simplification_for(*outline, importer.options().tolerance);
    return how.tolerance > 0 ? simplify(*outline, how) : *std::move(outline);
}

/// Whether the frames lie within the sheet, and their pixels within the limit.
bool may_trace(Importer& importer, const AlphaMask& sheet, std::span<const SpriteFrame> frames) {
    std::set<SheetArea> counted;
    for (const SpriteFrame& frame : frames) {
        const SheetArea& area = frame.area;
        if (area.x + area.width > sheet.width || area.y + area.height > sheet.height) {
            importer.error(Rule::bad_value, frame.place,
                           fmt::format("the frame {} reaches to {}, {}, but its image is {} by {}",
                                       quote(frame.name), area.x + area.width, area.y + area.height,
                                       sheet.width, sheet.height),
                           "export the atlas and its image again, together");
            return false;
        }
        const bool is_traced = !frame.triangles.empty() || counted.insert(area).second;
        std::size_t pixels = is_traced ? area.width * area.height : 0;
        for (const auto& triangle : frame.triangles) {
            const SheetArea part = area_under(triangle, area);
            pixels += (part.width + 1) * part.height;
        }
        if (!importer.may_unpack(pixels, frame.place)) return false;
    }
    return true;
}

}  // namespace

Affine frame_to_body(Importer& importer, const SpriteFrame& frame) {
    const Vec2 origin = frame_origin(importer, frame.size, frame.pivot, frame.place);
    return Affine::translation(frame.size / 2 - origin) * Affine::scaling(frame.mirror) *
           Affine::translation(-frame.size / 2);
}

void add_frames(Importer& importer, const AlphaMask& sheet, std::span<const SpriteFrame> frames) {
    if (!may_trace(importer, sheet, frames)) return;
    // An animation often shows one part of the sheet many times.
    std::map<SheetArea, std::size_t> uses;
    std::map<SheetArea, Region> outlines;
    for (const SpriteFrame& frame : frames) ++uses[frame.area];
    for (const SpriteFrame& frame : frames) {
        if (importer.is_stopped()) return;
        const bool is_shared = frame.triangles.empty() && uses[frame.area] > 1;
        if (is_shared && !outlines.contains(frame.area))
            outlines[frame.area] = outline_of(importer, sheet, frame);
        const Region outline =
            is_shared ? outlines[frame.area] : outline_of(importer, sheet, frame);
        if (outline.empty()) continue;
        const Figure figure{
            .form = fill_of(outline, FillRule::even_odd),
            .transform = frame_to_body(importer, frame) * Affine::translation(frame.offset),
            .place = frame.place};
        importer.add_body({.name = frame.name, .place = frame.place}, importer.cut({&figure, 1}));
    }
}

}  // namespace shapekit
