#pragma once

#include <shapekit/body.h>

#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "draw/layout.h"

// What a body's style cannot say of its shapes, as pictures and the playback page both show it.

namespace shapekit::draw {

/// Indexes `stroke_styles`.
enum class StrokeId : std::uint8_t { slippery, one_way, conveyor, path };

struct StrokeStyle {
    std::string_view name;
    PaintStyle paint;
    std::array<Vec2, 3> symbol;  ///< For a legend, in pixels about its middle.
};

inline constexpr std::array<StrokeStyle, 4> stroke_styles{{
    {"slippery", {.line = colors::sky, .width = 2.4}, {{{-9, 4}, {-9, -4}, {9, -4}}}},
    {"one-way top", {.line = rgb(0xa85f00), .width = 3.6}, {{{-9, 0}, {0, 0}, {9, 0}}}},
    {"conveyor", {.line = colors::ink, .width = 1.6}, {{{-3, -5}, {3, 0}, {-3, 5}}}},
    {"path", {.line = rgb(0x00664a), .width = 1.4, .dash = 3}, {{{-9, 0}, {0, 0}, {9, 0}}}},
}};

constexpr const StrokeStyle& style_of(StrokeId style) {
    return stroke_styles.at(static_cast<std::size_t>(style));
}

LegendEntry legend_of(StrokeId stroke);

/// An open line.
struct MarkLine {
    StrokeId style = StrokeId::path;
    std::vector<Vec2> points;
};

struct Markings {
    std::vector<std::size_t> sensors;  ///< The pieces that are, in rising order, unless all are.
    std::vector<MarkLine> strokes;     ///< In the body's frame.
};

bool is_all_sensor(const BodySettings& body);

/// Null if it needs none.
std::shared_ptr<const Markings> markings_of(const BodySettings& body);

/// Whether the two have one shape and the same surfaces, as the copies of a `repeat` do.
bool are_marked_alike(const BodySettings& a, const BodySettings& b);

/// Where a path takes the body's origin, in the world. Empty without one.
std::vector<Vec2> route_of(const BodySettings& body);

}  // namespace shapekit::draw
