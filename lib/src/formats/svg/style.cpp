#include "formats/svg/style.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/words.h"
#include "formats/svg/scanner.h"

namespace shapekit::svg {
namespace {

bool is_at_most_zero(std::string_view number) { return Scanner(number).number().value_or(1) <= 0; }

/// Whether a colour's alpha is 0.
bool is_transparent(std::string_view color) {
    if (color.starts_with('#'))
        return (color.size() == 5 && color.ends_with('0')) ||
               (color.size() == 9 && color.ends_with("00"));
    if (!color.ends_with(')')) return equal_ignoring_case(color, "transparent");
    const bool has_alpha =
        std::ranges::count(color, ',') == 3 || std::ranges::count(color, '/') == 1;
    return has_alpha && color.find("icc-color") == std::string_view::npos &&
           is_at_most_zero(color.substr(color.find_last_of(",/") + 1));
}

bool is_white(std::string_view color) {
    std::string word = lower_case(color);
    std::erase(word, ' ');
    return word == "white" || word == "#fff" || word == "#ffffff" || word == "rgb(255,255,255)" ||
           word == "rgb(100%,100%,100%)";
}

/// Whether a gradient has a stop that is seen. One without stops takes those that it links to.
bool has_seen_stop(const Tree& tree, const Element* gradient) {
    const auto is_stop = [](const Element* child) { return child->name == "stop"; };
    const auto is_seen = [&](const Element* child) {
        return is_stop(child) && !is_zero(*child, "stop-opacity") &&
               !is_transparent(child->property("stop-color"));
    };
    for (std::size_t depth = 0; gradient != nullptr && depth < limits::nesting; ++depth) {
        if (std::ranges::any_of(gradient->children, is_stop))
            return std::ranges::any_of(gradient->children, is_seen);
        gradient = tree.find(gradient->link);
    }
    return false;
}

class StyleReader {
public:
    StyleReader(Tree& tree, const Element& element) : tree_(tree), element_(element) {}

    void paint(std::string_view property, std::string_view opacity, Paint& paint) {
        if (!element_.property(opacity).empty()) paint.has_opacity = !is_zero(element_, opacity);
        std::string_view value = element_.property(property);
        if (value.empty()) return;
        if (equal_ignoring_case(value, "initial")) value = property == "fill" ? "black" : "none";
        paint.tone = is_white(value) ? Paint::white : Paint::flat;
        if (const std::optional<std::string_view> link = take_call(value, "url")) {
            value = served_color(property, *link, trimmed(value));
            paint.tone = Paint::varied;
        }
        paint.kind =
            equal_ignoring_case(value, "none") || is_transparent(value) ? Paint::none : Paint::some;
        if (equal_ignoring_case(value, "currentcolor")) paint.kind = Paint::current_color;
    }

    /// True for `yes`, false for one of `no`, and else `inherited`.
    bool choice(std::string_view property, bool inherited, std::string_view yes,
                std::initializer_list<std::string_view> no) {
        const std::string value = lower_case(element_.property(property));
        if (value.empty()) return inherited;
        if (value == yes || value == "initial") return true;
        if (std::ranges::count(no, value) > 0) return false;
        tree_.warn(Rule::bad_value, element_,
                   fmt::format("`{}` is {}, and is ignored", property, quote(value)));
        return inherited;
    }

    void rule(std::string_view property, FillRule& rule) {
        const bool is_nonzero = choice(property, rule == FillRule::nonzero, "nonzero", {"evenodd"});
        rule = is_nonzero ? FillRule::nonzero : FillRule::even_odd;
    }

    void effect(std::string_view property, bool& is_on) const {
        if (!element_.property(property).empty()) is_on = has_effect(element_, property);
    }

private:
    /// A colour that is seen just if the gradient or pattern at `link` is.
    std::string_view served_color(std::string_view property, std::string_view link,
                                  std::string_view fallback) {
        const Element* server = tree_.find(link);
        const std::string_view kind = server == nullptr ? "" : server->name;
        if (kind.ends_with("Gradient") && kind != "meshGradient")
            return has_seen_stop(tree_, server) ? "black" : "none";
        if (kind == "pattern" || kind == "hatch" || kind.starts_with("mesh") ||
            !link.starts_with('#'))
            return "black";
        if (!fallback.empty()) return fallback;
        tree_.warn(
            Rule::unknown_name, element_,
            fmt::format("`{}` names {}, which is no paint of this file, so nothing is painted",
                        property, quote(link)));
        return "none";
    }

    Tree& tree_;
    const Element& element_;
};

}  // namespace

bool Style::shows(const Paint& paint) const {
    return paint.has_opacity &&
           (paint.kind == Paint::some || (paint.kind == Paint::current_color && has_color));
}

Style style_of(Tree& tree, const Element& element, Style style) {
    StyleReader reader(tree, element);
    reader.paint("fill", "fill-opacity", style.fill);
    reader.paint("stroke", "stroke-opacity", style.stroke);
    reader.rule("fill-rule", style.fill_rule);
    reader.rule("clip-rule", style.clip_rule);
    reader.effect("stroke-dasharray", style.is_dashed);
    reader.effect("marker-start", style.markers[0]);
    reader.effect("marker-mid", style.markers[1]);
    reader.effect("marker-end", style.markers[2]);
    style.is_visible =
        reader.choice("visibility", style.is_visible, "visible", {"hidden", "collapse"});
    if (const std::string_view color = element.property("color"); !color.empty())
        style.has_color = !is_transparent(color);
    if (!element.property("stroke-width").empty())
        style.has_stroke_width = !is_zero(element, "stroke-width");
    double& size = style.measures.font_size;
    const Measures inherited{{size, size}, size, style.measures.root_font_size};
    const std::string_view font = element.property("font-size");
    const std::optional<double> own = parse_length(font, inherited, Along::x);
    size = own.value_or(size);
    if (!font.empty() && !own) style.measures.is_font_read = false;
    if (element.parent == nullptr) style.measures.root_font_size = size;
    return style;
}

bool meets_conditions(const Element& element) {
    if (!element.node.attribute("requiredExtensions").empty()) return false;
    if (element.node.attribute("systemLanguage").empty()) return true;
    for (std::string_view list = element.attribute("systemLanguage"); !list.empty();) {
        std::string_view language = take_until(list, ",");
        if (equal_ignoring_case(take_until(language, "-"), "en")) return true;
    }
    return false;
}

bool is_displayed(const Element& element) {
    return !equal_ignoring_case(element.property("display"), "none") && meets_conditions(element);
}

bool is_zero(const Element& element, std::string_view property) {
    return is_at_most_zero(element.property(property));
}

bool has_effect(const Element& element, std::string_view property) {
    const std::string_view value = element.property(property);
    return !value.empty() && !equal_ignoring_case(value, "none") &&
           !equal_ignoring_case(value, "initial");
}

}  // namespace shapekit::svg
