#include <fmt/core.h>
#include <shapekit/text.h>

#include <array>
#include <cmath>
#include <set>

#include "draw/picture.h"

namespace shapekit::draw {
namespace {

std::string hundredths(double value) { return number_text(std::round(value * 100) / 100 + 0.0); }

std::string box_attributes(const Bounds& box) {
    return fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", hundredths(box.min.x),
                       hundredths(box.min.y), hundredths(size_of(box).x),
                       hundredths(size_of(box).y));
}

/// `part` is "fill" or "stroke".
std::string color_attributes(std::string_view part, Color color) {
    if (!color.shows()) return {};
    std::string text = fmt::format(R"( {}="{}")", part, hex_of(color, false));
    if (color.opacity < 1)
        text += fmt::format(R"( {}-opacity="{}")", part, hundredths(color.opacity));
    return text;
}

std::string line_attributes(const PaintStyle& paint) {
    if (!paint.line.shows()) return {};
    std::string text = color_attributes("stroke", paint.line);
    if (paint.width != 1) text += fmt::format(R"( stroke-width="{}")", hundredths(paint.width));
    if (paint.dash > 0)
        text += fmt::format(R"( stroke-dasharray="{}" stroke-linecap="butt")", paint.dash);
    return text;
}

class SvgWriter {
public:
    Result<std::string> write(const Picture& picture) && {
        out_ = fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink")"
            R"( width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" fill="none")"
            R"( stroke-linejoin="round" stroke-linecap="round")"
            R"( font-family="'DejaVu Sans Mono', Menlo, 'Liberation Mono', Consolas, monospace">)"
            "\n<title>{2}</title>\n"
            R"(<rect width="{0}" height="{1}"{3}/>)"
            "\n<g>\n",
            picture.width, picture.height, xml_text(picture.title),
            color_attributes("fill", colors::paper));
        for (const Primitive& primitive : picture.primitives)
            std::visit([&](const auto& m) { add(m); }, primitive);
        if (!outcome_) return outcome_.error();
        return std::move(out_) + "</g>\n</svg>\n";
    }

private:
    /// The id of the pattern, which is defined when it is first used.
    std::string hatch_id(Color color) {
        std::string id = "hatch-" + hex_of(color, true).substr(1);
        if (!hatches_.insert(id).second) return id;
        out_ += fmt::format(
            R"(<pattern id="{0}" width="{1}" height="{1}" patternUnits="userSpaceOnUse">)"
            R"(<path d="M-1 1l2-2M0 {1}L{1} 0M{2} {3}l2-2"{4}/></pattern>)"
            "\n",
            id, hatch_spacing, hatch_spacing - 1, hatch_spacing + 1,
            color_attributes("stroke", color));
        return id;
    }

    void add_element(std::string_view tag, std::string_view form, const PaintStyle& paint,
                     std::string_view title) {
        std::string fill = color_attributes("fill", paint.fill);
        if (paint.hatch.shows()) {
            out_ += fmt::format("<{} {}{}/>\n", tag, form, fill);
            fill = fmt::format(R"x( fill="url(#{})")x", hatch_id(paint.hatch));
        }
        out_ += fmt::format("<{} {}{}{}", tag, form, fill, line_attributes(paint));
        out_ +=
            title.empty() ? "/>\n" : fmt::format("><title>{}</title></{}>\n", xml_text(title), tag);
    }

    void add(const Polyline& path) {
        std::string form = "points=\"";
        for (const Vec2 point : path.points)
            form += hundredths(point.x) + ',' + hundredths(point.y) + ' ';
        form.back() = '"';
        add_element(path.closed ? "polygon" : "polyline", form, path.paint, path.title);
    }

    void add(const Disc& disc) {
        add_element("circle",
                    fmt::format(R"(cx="{}" cy="{}" r="{}")", hundredths(disc.center.x),
                                hundredths(disc.center.y), hundredths(disc.radius)),
                    disc.paint, disc.title);
    }

    void add(const TextLine& text) {
        constexpr std::array anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
        const auto put = [&](const std::string& attributes) {
            out_ += fmt::format(R"(<text x="{}" y="{}" font-size="{}"{}{}{}>{}</text>)"
                                "\n",
                                hundredths(text.at.x), hundredths(text.at.y), text.size,
                                anchors.at(static_cast<std::size_t>(text.align)),
                                text.bold ? R"( font-weight="bold")" : "", attributes,
                                xml_text(text.text));
        };
        if (text.halo)
            put(line_attributes({.line = colors::paper, .width = halo_width}) +
                R"( aria-hidden="true")");
        put(color_attributes("fill", text.color));
    }

    void add(const Bitmap& bitmap) {
        const Result<std::string> url = data_url(bitmap.image);
        if (!url) {
            outcome_ = url.error();
            return;
        }
        out_ += fmt::format(
            R"(<image {} preserveAspectRatio="none"{} xlink:href="{}"/>)"
            "\n",
            box_attributes(bitmap.box),
            bitmap.smooth ? ""
                          : R"( image-rendering="optimizeSpeed" style="image-rendering:pixelated")",
            *url);
    }

    void add(const ClipRect& clip) {
        out_ += fmt::format(
            "</g>\n"
            R"(<clipPath id="clip-{0}"><rect {1}/></clipPath>)"
            "\n"
            R"x(<g clip-path="url(#clip-{0})">)x"
            "\n",
            ++clips_, box_attributes(clip.box));
    }

    std::string out_;
    std::set<std::string> hatches_;
    std::size_t clips_ = 0;
    Result<void> outcome_;
};

}  // namespace

Result<std::string> to_svg(const Picture& picture) { return SvgWriter().write(picture); }

}  // namespace shapekit::draw
