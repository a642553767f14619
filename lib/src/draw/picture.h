#pragma once

#include <shapekit/result.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "formats/png.h"

// A display list, from which SVG and PNG are written. Lengths are in pixels, and y points down.

namespace shapekit::draw {

/// Transparent by default.
struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    float opacity = 0;

    constexpr bool shows() const { return opacity > 0; }
    constexpr Color faded(float part) const { return {red, green, blue, part}; }
};

constexpr Color rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U),
            static_cast<std::uint8_t>(hex), 1};
}

/// The hues are Okabe and Ito's, which colour-blind readers can tell apart.
namespace colors {
inline constexpr Color paper = rgb(0xffffff);
inline constexpr Color ink = rgb(0x1d2733);
inline constexpr Color muted = rgb(0x5c6875);
inline constexpr Color border = rgb(0xc5ccd4);
inline constexpr Color blue = rgb(0x0072b2);
inline constexpr Color sky = rgb(0x56b4e9);
inline constexpr Color green = rgb(0x009e73);
inline constexpr Color yellow = rgb(0xf0e442);
inline constexpr Color orange = rgb(0xe69f00);
inline constexpr Color vermilion = rgb(0xd55e00);
inline constexpr Color purple = rgb(0xcc79a7);
}  // namespace colors

struct PaintStyle {
    Color fill;
    Color line;
    double width = 1;  ///< Of the line, whose ends and corners are round.
    double dash = 0;   ///< The length of dashes and of gaps; 0 for a whole line.
    Color hatch;       ///< Of diagonal lines over the fill.
};

inline constexpr double hatch_spacing = 7;  ///< Along either axis.

struct Polyline {
    std::vector<Vec2> points;
    PaintStyle paint;
    bool closed = true;
    std::string title;  ///< SVG's tooltip.
};

struct Disc {
    Vec2 center;
    double radius = 0;
    PaintStyle paint;
    std::string title;
};

enum class TextAlign : std::uint8_t { start, middle, end };

/// One line of monospaced text.
struct TextLine {
    Vec2 at;  ///< On the baseline.
    std::string text;
    double size = 12;
    Color color = colors::ink;
    TextAlign align = TextAlign::start;
    bool bold = false;
    bool halo = false;  ///< A white outline, to be legible over lines.
};

inline constexpr double character_width = 0.6;  ///< Of a text's size.
inline constexpr double halo_width = 3;

/// An image, stretched over a box.
struct Bitmap {
    Bounds box;
    ColorImage image;
    bool smooth = false;  ///< Bilinear filtering, or else the nearest pixel.
};

/// The primitives that follow are cut to this box, until the next one.
struct ClipRect {
    Bounds box;
};

using Primitive = std::variant<Polyline, Disc, TextLine, Bitmap, ClipRect>;

/// Primitives on white, each over those before it.
struct Picture {
    std::string title;
    double width = 0;
    double height = 0;
    std::vector<Primitive> primitives;

    /// What is left for users' shapes. These bound a file's size and the time to rasterise it.
    double vertex_budget = 200'000;
    double pixel_budget = 40e6;  ///< Pixels, each as often as it is painted.

    void add(Primitive primitive);
};

Result<std::string> to_svg(const Picture& picture);

/// At twice the picture's width and height, unless it has over four million pixels.
Result<std::string> to_png(const Picture& picture);

/// The corners of a box, in order.
std::vector<Vec2> corners(const Bounds& box);

/// `box`, with `margin` more on every side.
constexpr Bounds padded(const Bounds& box, double margin) {
    return {box.min - Vec2{margin, margin}, box.max + Vec2{margin, margin}};
}

constexpr Vec2 size_of(const Bounds& box) { return box.max - box.min; }
constexpr Vec2 middle_of(const Bounds& box) { return (box.min + box.max) / 2; }
constexpr bool is_empty(const Bounds& box) {
    return box.min.x > box.max.x || box.min.y > box.max.y;
}

/// The longer side; 0 for an empty box.
double span_of(const Bounds& box);
Bounds common_part(const Bounds& a, const Bounds& b);

/// A user's text on one line, cut to `most` characters.
std::string shortened(std::string_view text, std::size_t most);
double text_width(std::string_view text, double size);

/// As CSS writes it: "#0072b2", or "#0072b280" with the opacity.
std::string hex_of(Color color, bool with_opacity);

/// On one line.
std::string base64(std::string_view bytes);

/// A `data:` URL of the image as a PNG.
Result<std::string> data_url(const ColorImage& image);

}  // namespace shapekit::draw
