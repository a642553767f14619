#include "draw/font.h"

#include <array>

#include "base/unicode.h"

// A glyph is its strokes, with spaces between them. A stroke is its points, each an x from 0 to 8
// and a height: 0 is the baseline, a the top of an x, e that of a capital, and w to z lie below
// the baseline. A point after ~ is the control point of a quadratic curve.

namespace shapekit::draw {
namespace {

constexpr double units_in_size = 20;
constexpr double side_bearing = 2;

// clang-format off
constexpr std::array<std::string_view, 95> ascii_glyphs{
    /*   ! " # */ "", "4e45 4041", "2e2a 6e6a", "3e10 7e50 0a8a 0484",
    /* $ %     */ "7b~6d4d~1d1a~1847~7674~7141~2113 4f4w",
                  "018d 2e~0e0c~0a2a~4a4c~4e2e 64~4442~4060~8082~8464",
    /* & ' ( ) */ "802a~1e4e~6e6c~6a38~0604~0030~7086", "4e4a", "6f~3b36~316x", "2f~5b56~512x",
    /* * to /  */ "4d45 1b77 177b", "4b43 0787", "41403x", "1676", "4041", "1w7f",
    /* 0 1 2   */ "4e~0e07~0040~8087~8e4e 4648", "1b4e40 1080", "0b~1e4e~8e8a~88550080",
    /* 3 4 5   */ "0c~1e4e~7e7b~7848~8884~8040~1002 3848", "606e0484", "7e1e17~2949~8984~8040~1002",
    /* 6 7     */ "7d~6e4e~0e06~0040~8084~8949~1905", "0e8e30",
    /* 8 9     */ "48~181b~1e4e~7e7b~7848~0804~0040~8084~8848", "11~2040~8088~8e4e~0e0a~0545~7589",
    /* : to >  */ "4041 4849", "41403x 4849", "8b0783", "0989 0484", "0b8703",
    /* ? @     */ "1c~2e4e~7e7b~7958~4745 4041", "7x~6y5y~0y05~0d5d~8d8983 88~7959~3936~3353~7384",
    /* A B C   */ "004e80 1474", "000e4e~7e7b~784808 48~8884~804000", "8c~7e4e~0e07~0040~7082",
    /* D E F G */ "000e3e~8e87~803000", "8e1e1080 1777", "8e1e10 1777", "8c~7e4e~0e07~0040~70818656",
    /* H to L  */ "000e 808e 0787", "1e7e 4e40 1070", "3e7e74~7040~1002", "101e 8e16 3880", "1e1080",
    /* M N O P */ "000e468e80", "000e808e", "4e~0e07~0040~8087~8e4e", "101e4e~8e8a~864616",
    /* Q R     */ "4e~0e07~0040~8087~8e4e 538x", "000e4e~8e8a~874707 4780",
    /* S T U V */ "8c~7e4e~0e0b~0847~8683~8040~1002", "0e8e 4e40", "0e04~0040~80848e", "0e408e",
    /* W X Y Z */ "0e2049608e", "0e80 008e", "0e478e 4740", "0e8e0080",
    /* [ to `  */ "6f3f3x6x", "1f7w", "2f5f5x2x", "194e79", "0y8y", "3f5c",
    /* a b     */ "19~2a4a~8a8680 8646~0603~0030~7083", "0e00 06~1a4a~8a85~8040~1004",
    /* c d     */ "79~6a4a~0a05~0040~6071", "8e80 86~7a4a~0a05~0040~7084",
    /* e f     */ "0585~8a4a~0a05~0040~6071", "8e6e~3e3b30 0a7a",
    /* g h     */ "8a80~8z4z~2z1y 86~7a4a~0a05~0141~7185", "0e00 06~1a5a~8a8680",
    /* i j k l */ "1a4a40 0080 4e4f", "2a5a5w~5z2z1z 5e5f", "1e10 7a14 3680", "0e3e33~306080",
    /* m n     */ "000a 08~1a2a~4a4740 48~5a6a~8a8780", "0a00 06~1a5a~8a8680",
    /* o p     */ "4a~0a05~0040~8085~8a4a", "0a0z 06~1a4a~8a85~8040~1004",
    /* q r     */ "8a8z 86~7a4a~0a05~0040~7084", "2a20 26~3a6a~7a89",
    /* s t u   */ "79~6a4a~1a18~1645~7573~7040~2011", "3d33~306080 0a8a", "0a04~0030~7084 8a80",
    /* v to z  */ "0a408a", "0a2047608a", "0a80 008a", "0a40 8a3x~2z0z", "1a8a0080",
    /* { | } ~ */ "7f~4f4c4a~4727~474441~4x7x", "4f4y", "1f~4f4c4a~4767~474441~4x1x", "06~2947~6588",
};
// clang-format on

/// From U+00C0 on: each character's letter, or a space if it has none, and its accent.
constexpr char32_t first_accented = 0xC0;
constexpr std::string_view accented_letters =
    "AAAAAA CEEEEIIII NOOOOOxOUUUUY  aaaaaa ceeeeiiii nooooo ouuuuy y";
constexpr std::string_view accent_numbers =
    "1234560712351235041234508123520012345607123512350412345081235205";
constexpr std::array<std::string_view, 9> accents{
    "", "3f5d", "3d5f", "2d4f6d", "1d3f5d7f", "2d2e 6d6e", "4c2e4f6e4c", "405x3z", "0w8b"};
static_assert(accented_letters.size() == 64 && accent_numbers.size() == 64);

struct Pen {
    std::vector<std::vector<Vec2>> strokes;
    Vec2 origin;  ///< Of the glyph at hand.
    double unit = 0;

    Vec2 point(std::string_view code, double raise) const {
        constexpr std::string_view heights = "zyxw0123456789abcdef";
        const double height = static_cast<double>(heights.find(code[1])) - 4 + raise;
        return origin + unit * Vec2{code[0] - '0' + side_bearing, -height};
    }

    void curve_to(Vec2 control, Vec2 end) {
        constexpr int parts = 6;
        const Vec2 start = strokes.back().back();
        for (int i = 1; i <= parts; ++i) {
            const double t = static_cast<double>(i) / parts;
            strokes.back().push_back((1 - t) * (1 - t) * start + 2 * t * (1 - t) * control +
                                     t * t * end);
        }
    }

    void trace(std::string_view glyph, double raise = 0) {
        if (!glyph.empty()) strokes.emplace_back();
        for (std::size_t at = 0; at < glyph.size();) {
            if (glyph[at] == ' ') {
                strokes.emplace_back();
                at += 1;
            } else if (glyph[at] == '~') {
                curve_to(point(glyph.substr(at + 1), raise), point(glyph.substr(at + 3), raise));
                at += 5;
            } else {
                strokes.back().push_back(point(glyph.substr(at), raise));
                at += 2;
            }
        }
    }

    void write(char32_t code) {
        const std::size_t index = code - first_accented;
        if (code >= ' ' && code <= '~') {
            trace(ascii_glyphs.at(code - ' '));
        } else if (index < accented_letters.size() && accented_letters[index] != ' ') {
            const char letter = accented_letters[index];
            const auto accent = static_cast<std::size_t>(accent_numbers[index] - '0');
            const bool is_above = accent < 7;
            trace(letter == 'i' ? "1a4a40 0080" : ascii_glyphs.at(letter - ' '));
            trace(accents.at(accent), is_above && letter < 'a' ? 4 : 0);
        } else {
            trace(code == U'…' ? "0001 4041 8081" : "101c7c7010");
        }
    }
};

}  // namespace

std::vector<std::vector<Vec2>> pen_strokes(const TextLine& text) {
    const double before = static_cast<int>(text.align) * text_width(text.text, text.size) / 2;
    Pen pen{.origin = text.at - Vec2{before, pen_width(text) / 2},
            .unit = text.size / units_in_size};
    for (std::string_view rest = text.text; !rest.empty();) {
        const Character character = first_character(rest);
        pen.write(character.code);
        pen.origin.x += character_width * text.size;
        rest.remove_prefix(character.size);
    }
    return std::move(pen.strokes);
}

double pen_width(const TextLine& text) { return text.size * (text.bold ? 0.125 : 0.085); }

}  // namespace shapekit::draw
