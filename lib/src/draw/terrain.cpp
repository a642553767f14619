#include "draw/terrain.h"

#include <algorithm>

#include "draw/scene_style.h"
#include "geometry/vector.h"
#include "world/ground.h"
#include "world/terrain_line.h"

namespace shapekit::draw {
namespace {

constexpr double relief_pixels = 600;  ///< Along the longer side.
constexpr Color high_ground = rgb(0xc4b083);

}  // namespace

Bounds terrain_bounds(const Terrain& terrain) {
    Bounds bounds = no_bounds;
    for (const Vec2 point : terrain.points) bounds = merged(bounds, point);
    const HeightMap& map = terrain.height_map;
    if (map.heights.empty()) return bounds;
    const std::size_t rows = map.heights.size() / map.columns;
    const Vec2 cells{static_cast<double>(map.columns - 1), static_cast<double>(rows - 1)};
    return {map.origin, map.origin + map.cell * cells};
}

std::vector<Vec2> terrain_outline(const WorldSettings& settings) {
    std::vector<Vec2> outline = settings.terrain.points;
    if (outline.empty()) return outline;
    const double bottom = terrain_bounds(settings.terrain).min.y - terrain_depth(settings);
    outline.insert(outline.end(), {{outline.back().x, bottom}, {outline.front().x, bottom}});
    return outline;
}

std::optional<ShadedRelief> relief_of(const HeightMap& map, YAxis y_axis) {
    if (map.heights.empty()) return std::nullopt;
    const double lowest = std::ranges::min(map.heights);
    const double range = std::ranges::max(map.heights) - lowest;
    if (range < 1e-100) return std::nullopt;

    // Each height is in the middle of its cell.
    const std::size_t rows = map.heights.size() / map.columns;
    const Vec2 cells{static_cast<double>(map.columns), static_cast<double>(rows)};
    const Vec2 ideal = cells * (relief_pixels / std::max(cells.x, cells.y));
    const Vec2 size{std::ceil(ideal.x), std::ceil(ideal.y)};
    const Vec2 pixel = map.cell * Vec2{cells.x / size.x, cells.y / size.y};
    const Vec2 corner = map.origin - Vec2{map.cell, map.cell} / 2;
    ShadedRelief relief{{{static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y)},
                         {corner, corner + map.cell * cells}},
                        nice_step(range / 5)};
    const Ground ground(map, 0);
    ColorImage& image = relief.placed.image;
    const Color contour = style_of(StyleId::terrain).paint.line;
    for (std::size_t y = 0; y < image.height; ++y) {
        const auto row = static_cast<double>(y_axis == YAxis::up ? image.height - 1 - y : y);
        for (std::size_t x = 0; x < image.width; ++x) {
            const Vec2 at =
                corner + Vec2{(static_cast<double>(x) + 0.5) * pixel.x, (row + 0.5) * pixel.y};
            const auto rise = [&](Vec2 by) {
                return ground.height(at + by / 2) - ground.height(at - by / 2);
            };
            const double above = ground.height(at) - lowest;
            const double slope = length(Vec2{rise({pixel.x, 0}), rise({0, pixel.y})});
            // Contours lie at odd multiples of half the interval, which a plateau seldom does.
            const double off =
                std::abs(std::remainder(above - relief.interval / 2, relief.interval));
            const double line = off < slope ? 0.6 * (1 - off / slope) : 0;
            for (const auto channel : {&Color::red, &Color::green, &Color::blue}) {
                const double shade =
                    std::lerp(level_ground.*channel, high_ground.*channel, above / range);
                image.pixels.push_back(
                    static_cast<std::uint8_t>(std::lerp(shade, contour.*channel, line)));
            }
            image.pixels.push_back(255);
        }
    }
    return relief;
}

}  // namespace shapekit::draw
