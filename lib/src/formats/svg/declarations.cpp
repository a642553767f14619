#include "formats/svg/declarations.h"

#include <algorithm>
#include <string>

#include "base/words.h"
#include "formats/svg/scanner.h"

namespace shapekit::svg {
namespace {

// Each of these is a list of words.

constexpr std::string_view presentation_attributes =
    "fill stroke d x y width height transform clip-path clip-rule color cx cy display "
    "fill-opacity fill-rule filter font-size marker marker-end marker-mid marker-start mask "
    "mask-type opacity overflow r rx ry stop-color stop-opacity stroke-dasharray stroke-opacity "
    "stroke-width transform-box transform-origin visibility";

constexpr std::string_view css_properties = "font rotate scale translate";

/// They can move or hide a shape, and are not applied.
constexpr std::string_view unread_properties =
    "all backface-visibility clip content-visibility mask-image mask-mode offset offset-path "
    "perspective zoom -webkit-clip-path -webkit-mask -webkit-mask-image -webkit-transform "
    "-webkit-transform-origin";

constexpr std::string_view color_names =
    "currentcolor transparent aliceblue antiquewhite aqua aquamarine azure beige bisque black "
    "blanchedalmond blue blueviolet brown burlywood cadetblue chartreuse chocolate coral "
    "cornflowerblue cornsilk crimson cyan darkblue darkcyan darkgoldenrod darkgray darkgreen "
    "darkgrey darkkhaki darkmagenta darkolivegreen darkorange darkorchid darkred darksalmon "
    "darkseagreen darkslateblue darkslategray darkslategrey darkturquoise darkviolet deeppink "
    "deepskyblue dimgray dimgrey dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro "
    "ghostwhite gold goldenrod gray green greenyellow grey honeydew hotpink indianred indigo "
    "ivory khaki lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan "
    "lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen "
    "lightskyblue lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen "
    "magenta maroon mediumaquamarine mediumblue mediumorchid mediumpurple mediumseagreen "
    "mediumslateblue mediumspringgreen mediumturquoise mediumvioletred midnightblue mintcream "
    "mistyrose moccasin navajowhite navy oldlace olive olivedrab orange orangered orchid "
    "palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru pink plum "
    "powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown "
    "seagreen seashell sienna silver skyblue slateblue slategray slategrey snow springgreen "
    "steelblue tan teal thistle tomato turquoise violet wheat white whitesmoke yellow yellowgreen";

/// The entry of `list` that equals `word`; empty if there is none.
std::string_view entry_in(std::string_view list, std::string_view word) {
    if (word.empty() || word.find(' ') != std::string_view::npos) return {};
    for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
            return list.substr(at, word.size());
    }
    return {};
}

bool is_one_of(std::string_view word, std::string_view list) {
    return !entry_in(list, word).empty();
}

Grasp read_if(bool is_valid) { return is_valid ? Grasp::read : Grasp::dropped; }

Grasp grasp_of_color(std::string_view color) {
    color = trimmed(color.substr(0, color.find("icc-color(")));
    if (color.starts_with('#'))
        return read_if(is_one_of(std::to_string(color.size() - 1), "3 4 6 8") &&
                       color.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos);
    if (!color.ends_with(')')) return read_if(is_one_of(color, color_names));
    if (!is_one_of(take_until(color, "("), "rgb rgba hsl hsla hwb lab lch oklab oklch"))
        return Grasp::guessed;
    Scanner scanner(color);
    std::size_t parts = 0;
    for (; scanner.number(); ++parts) {
        scanner.unit();
        if (!scanner.take(',')) scanner.take('/');
    }
    return scanner.rest() == ")" && (parts == 3 || parts == 4) ? Grasp::read : Grasp::guessed;
}

Grasp grasp_of_paint(std::string_view paint) {
    if (take_call(paint, "url")) paint = trimmed(paint);
    if (paint.starts_with("context-")) return Grasp::guessed;
    return paint.empty() || paint == "none" ? Grasp::read : grasp_of_color(paint);
}

bool is_opacity(std::string_view value) {
    Scanner scanner(value);
    return scanner.number() && (scanner.is_done() || scanner.rest() == "%");
}

/// CSS wants a unit on every length and angle but 0, which an attribute leaves out.
bool has_units(std::string_view quantities) {
    for (Scanner scanner(quantities); const auto number = scanner.number(); scanner.take(','))
        if (scanner.unit().empty() && *number != 0) return false;
    return true;
}

/// Whether the list keeps the rules that CSS has and the attribute has not.
bool is_css_transform(std::string_view list) {
    while (!list.empty()) {
        const std::string_view name = take_until(list, "(");
        std::string_view arguments = take_until(list, ")");
        const bool is_ratio = name.starts_with("scale") || name.starts_with("matrix");
        if (name.starts_with(',') || (!is_ratio && name != "rotate3d" && !has_units(arguments)))
            return false;
        if (name == "rotate" && arguments.find(',') != std::string_view::npos) return false;
        while (!arguments.empty())
            if (take_until(arguments, ",").find_first_of(white_space) != std::string_view::npos)
                return false;
    }
    return true;
}

Grasp grasp_of_css(std::string_view property, std::string_view value) {
    if (property == "transform") return read_if(is_css_transform(value));
    if (is_one_of(property, "rotate translate transform-origin")) return read_if(has_units(value));
    // Browsers drop these where other programs do not.
    if (is_one_of(property, "width height") && !has_units(value)) return Grasp::guessed;
    return Grasp::read;
}

Grasp grasp_of(std::string_view property, std::string_view value, Written written) {
    if (is_one_of(value, "inherit initial unset revert null undefined")) return Grasp::read;
    if (property.starts_with("font")) return Grasp::read;  // It is judged where it is needed.
    if (value.find("var(") != std::string_view::npos ||
        value.find("calc(") != std::string_view::npos)
        return Grasp::guessed;
    if (property == "fill" || property == "stroke") return grasp_of_paint(value);
    if (property.ends_with("color")) return grasp_of_color(value);
    if (property.ends_with("opacity")) return read_if(is_opacity(value));
    if (property == "display")
        return read_if(is_one_of(value, "none inline block inline-block flex grid list-item"));
    if (property == "transform-box")
        return is_one_of(value, "view-box fill-box content-box") ? Grasp::read : Grasp::guessed;
    return written == Written::in_css ? grasp_of_css(property, value) : Grasp::read;
}

}  // namespace

std::string_view known_property(std::string_view name) {
    return entry_in(presentation_attributes, name);
}

std::optional<Declaration> declaration_of(std::string_view name, std::string_view value,
                                          Written written) {
    std::string_view property = known_property(name);
    if (property.empty() && written == Written::in_css) property = entry_in(css_properties, name);
    if (value.empty() || (property.empty() && written == Written::as_attribute)) return {};
    if (property == "d") return Declaration{property, value};
    const std::string lower = lower_case(value);
    if (!property.empty()) return Declaration{property, value, grasp_of(property, lower, written)};
    property = entry_in(unread_properties, name);
    const bool is_idle =
        property != "all" && is_one_of(lower, "none auto normal visible initial 1");
    if (property.empty() || is_idle) return {};
    return Declaration{property, value, Grasp::dropped};
}

bool is_inherited(std::string_view property) {
    return property.starts_with("fill") || property.starts_with("stroke") ||
           property.starts_with("marker") || property.starts_with("font") ||
           is_one_of(property, "clip-rule color visibility display");
}

}  // namespace shapekit::svg
