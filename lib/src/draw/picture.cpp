#include "draw/picture.h"

#include <fmt/core.h>
#include <shapekit/text.h>
extern "C" {
#include <b64/cencode.h>
}

#include <algorithm>
#include <cmath>

#include "base/unicode.h"

namespace shapekit::draw {

void Picture::add(Primitive primitive) { primitives.push_back(std::move(primitive)); }

std::vector<Vec2> corners(const Bounds& box) {
    return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

double span_of(const Bounds& box) {
    return is_empty(box) ? 0 : std::max(size_of(box).x, size_of(box).y);
}

Bounds common_part(const Bounds& a, const Bounds& b) {
    return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
            {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

std::string shortened(std::string_view text, std::size_t most) {
    std::size_t end = 0;
    std::size_t last = 0;
    for (std::size_t count = 0; count < most && end < text.size(); ++count) {
        last = end;
        end += first_character(text.substr(end)).size;
    }
    return end == text.size() ? terminal_text(text) : terminal_text(text.substr(0, last)) + "…";
}

double text_width(std::string_view text, double size) {
    const auto count = std::ranges::count_if(text, [](char c) { return !continues_character(c); });
    return static_cast<double>(count) * character_width * size;
}

std::string hex_of(Color color, bool with_opacity) {
    std::string hex = fmt::format("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue);
    if (with_opacity) hex += fmt::format("{:02x}", std::lround(255 * color.opacity));
    return hex;
}

std::string base64(std::string_view bytes) {
    std::string text(2 * bytes.size() + 8, '\0');  // 4 characters for 3 bytes, and line breaks.
    base64_encodestate state;
    base64_init_encodestate(&state);
    int size =
        base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
    size += base64_encode_blockend(text.data() + size, &state);
    text.resize(static_cast<std::size_t>(size));
    std::erase(text, '\n');  // libb64 wraps lines, which a URL or a JSON string cannot hold.
    return text;
}

Result<std::string> data_url(const ColorImage& image) {
    const Result<std::string> png = encode_color_png(image);
    if (!png) return png.error();
    return "data:image/png;base64," + base64(*png);
}

}  // namespace shapekit::draw
