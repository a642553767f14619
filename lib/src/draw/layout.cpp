#include "draw/layout.h"

#include <algorithm>
#include <cmath>

#include "base/unicode.h"

namespace shapekit::draw {
namespace {

constexpr double paragraph_size = 12;

/// How many bytes of `text` go on a line of `columns` characters.
std::size_t line_end(std::string_view text, std::size_t columns) {
    std::size_t end = 0;
    for (std::size_t i = 0; i < columns && end < text.size(); ++i)
        end += first_character(text.substr(end)).size;
    const std::size_t space = text.rfind(' ', end);
    return end == text.size() || space == std::string_view::npos ? end : space + 1;
}

}  // namespace

LegendEntry swatch(std::string label, const PaintStyle& paint) {
    return {std::move(label), [paint](Picture& picture, Vec2 at) {
                picture.add(Polyline{corners({at - Vec2{9, 6}, at + Vec2{9, 6}}), paint});
            }};
}

PictureLayout::PictureLayout(std::string_view title, std::string_view detail, double width)
    : picture_{shortened(title, 200), width}, bottom_(46) {
    constexpr double size = 16;
    const double room = width - 2 * margin - text_width(detail, paragraph_size) - 16;
    const auto most = static_cast<std::size_t>(std::max(room / (character_width * size), 8.0));
    std::string_view end = title;  // A long path loses its folders first.
    while (end.size() > most && end.find('/') != std::string_view::npos)
        end.remove_prefix(end.find('/') + 1);
    picture_.add(
        TextLine{.at = {margin, 32}, .text = shortened(end, most), .size = size, .bold = true});
    picture_.add(TextLine{
        {width - margin, 32}, std::string(detail), paragraph_size, colors::muted, TextAlign::end});
}

Bounds PictureLayout::take(double height) {
    bottom_ += height;
    return {{margin, bottom_ - height}, {picture_.width - margin, bottom_}};
}

Bounds PictureLayout::take_for(const Bounds& world) {
    const Vec2 size = size_of(world);
    const double slope = size.x > 0 ? size.y / size.x : 1;
    return take(std::round(std::clamp(slope * picture_.width + 60, 260.0, 560.0)));
}

void PictureLayout::add_legend(std::span<const LegendEntry> entries) {
    take(4);
    Vec2 at{picture_.width, 0};
    for (const LegendEntry& entry : entries) {
        const double width = 25 + text_width(entry.label, paragraph_size);
        if (at.x + width > picture_.width - margin) at = {margin, middle_of(take(26)).y};
        entry.add_symbol(picture_, at + Vec2{9, 0});
        picture_.add(TextLine{at + Vec2{25, 4}, entry.label, paragraph_size, colors::muted});
        at.x += width + 18;
    }
    take(2);
}

Vec2 PictureLayout::add_paragraph(std::string_view text, Color color, double indent) {
    const std::string whole = shortened(text, 400);
    const auto columns = static_cast<std::size_t>((picture_.width - 2 * margin - indent) /
                                                  (character_width * paragraph_size));
    const Vec2 beside{margin + 9, take(4).max.y + 8};
    for (std::string_view rest = whole; !rest.empty();) {
        const std::size_t end = line_end(rest, columns);
        picture_.add(TextLine{take(17).min + Vec2{indent, 12.5}, std::string(rest.substr(0, end)),
                              paragraph_size, color});
        rest.remove_prefix(end);
    }
    return beside;
}

Picture PictureLayout::finish() && {
    picture_.height = std::ceil(bottom_ + 12);
    return std::move(picture_);
}

}  // namespace shapekit::draw
