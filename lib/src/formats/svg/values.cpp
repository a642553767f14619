#include "formats/svg/values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "base/words.h"
#include "formats/svg/scanner.h"
#include "geometry/vector.h"

namespace shapekit::svg {
namespace {

struct Quantity {
    double number = 0;
    std::string_view unit;
};

std::optional<Quantity> take_quantity(Scanner& scanner) {
    const std::optional<double> number = scanner.number();
    return number ? std::optional{Quantity{*number, scanner.unit()}} : std::nullopt;
}

std::optional<double> converted(Quantity quantity, std::initializer_list<Quantity> units) {
    if (quantity.unit.empty()) return quantity.number;
    for (const Quantity& unit : units) {
        if (equal_ignoring_case(unit.unit, quantity.unit)) return quantity.number * unit.number;
    }
    return std::nullopt;
}

std::optional<double> in_user_units(Quantity quantity, const Measures& measures, Along along) {
    const Vec2 view = measures.viewport;
    const std::array wholes{view.x, view.y, length(view) / std::numbers::sqrt2};
    if (quantity.unit == "%")
        return quantity.number * wholes.at(static_cast<std::size_t>(along)) / 100;
    const double em = measures.font_size;
    return converted(quantity, {{1, "px"},
                                {96, "in"},
                                {96 / 2.54, "cm"},
                                {96 / 25.4, "mm"},
                                {96 / 101.6, "q"},
                                {96.0 / 72, "pt"},
                                {16, "pc"},
                                {em, "em"},
                                {em / 2, "ex"},
                                {measures.root_font_size, "rem"}});
}

std::optional<double> in_degrees(Quantity quantity) {
    return converted(quantity,
                     {{1, "deg"}, {180 / std::numbers::pi, "rad"}, {0.9, "grad"}, {360, "turn"}});
}

/// The argument at `index` of the transform function `name`, as a plain number.
std::optional<double> argument_value(std::string_view name, std::size_t index, Quantity quantity,
                                     const Measures& measures) {
    if (name.starts_with("translate"))
        return in_user_units(quantity, measures,
                             index == 1 || name == "translatey" ? Along::y : Along::x);
    if (name.starts_with("skew") || (name.starts_with("rotate") && index == 0))
        return in_degrees(quantity);
    return converted(quantity, {{0.01, "%"}});
}

Affine skew(double x_degrees, double y_degrees) {
    const auto slope = [](double degrees) {
        return portable::tan(degrees * std::numbers::pi / 180);
    };
    return {{1, slope(y_degrees)}, {slope(x_degrees), 1}};
}

/// Depth is dropped, as it is without a perspective.
std::optional<Affine> transform_function(std::string_view name, std::vector<double> a) {
    const std::size_t count = a.size();
    a.resize(6);
    struct Function {
        std::string_view name;
        std::size_t least;
        std::size_t most;
        Affine value;
    };
    const Affine turn = Affine::rotation_in_degrees(a[0]);
    const Affine pivot = Affine::translation({a[1], a[2]});
    const Affine scale = Affine::scaling({a[0], count == 1 ? a[0] : a[1]});
    for (const Function& function : std::initializer_list<Function>{
             {"matrix", 6, 6, {{a[0], a[1]}, {a[2], a[3]}, {a[4], a[5]}}},
             {"translate", 1, 2, Affine::translation({a[0], a[1]})},
             {"translate3d", 3, 3, Affine::translation({a[0], a[1]})},
             {"translatex", 1, 1, Affine::translation({a[0], 0})},
             {"translatey", 1, 1, Affine::translation({0, a[0]})},
             {"translatez", 1, 1, {}},
             {"scale", 1, 2, scale},
             {"scale3d", 3, 3, scale},
             {"scalex", 1, 1, Affine::scaling({a[0], 1})},
             {"scaley", 1, 1, Affine::scaling({1, a[0]})},
             {"rotate", 1, 1, turn},
             {"rotate", 3, 3, pivot * turn * Affine::translation(-pivot.offset)},
             {"rotatex", 1, 1, Affine::scaling({1, turn.x.x})},
             {"rotatey", 1, 1, Affine::scaling({turn.x.x, 1})},
             {"rotatez", 1, 1, turn},
             {"skew", 1, 2, skew(a[0], a[1])},
             {"skewx", 1, 1, skew(a[0], 0)},
             {"skewy", 1, 1, skew(0, a[0])}}) {
        if (function.name == name && count >= function.least && count <= function.most)
            return function.value;
    }
    return std::nullopt;
}

std::optional<Affine> take_transform(std::string_view& text, const Measures& measures) {
    const std::string name = lower_case(take_until(text, "("));
    if (text.find(')') == std::string_view::npos) return std::nullopt;
    std::vector<double> arguments;
    for (Scanner scanner(take_until(text, ")")); !scanner.is_done(); scanner.take(',')) {
        const std::optional<Quantity> quantity = take_quantity(scanner);
        const std::optional<double> value =
            quantity ? argument_value(name, arguments.size(), *quantity, measures) : std::nullopt;
        if (!value) return std::nullopt;
        arguments.push_back(*value);
    }
    return transform_function(name, std::move(arguments));
}

std::optional<double> origin_part(std::string_view word, const Measures& measures, Along along) {
    if (word == "left" || word == "top") word = "0";
    if (word == "center" || word.empty()) word = "50%";
    if (word == "right" || word == "bottom") word = "100%";
    return parse_length(word, measures, along);
}

}  // namespace

std::optional<double> parse_length(std::string_view text, const Measures& measures, Along along) {
    Scanner scanner(text);
    const std::optional<Quantity> quantity = take_quantity(scanner);
    return quantity && scanner.is_done() ? in_user_units(*quantity, measures, along) : std::nullopt;
}

std::optional<Affine> parse_transform(std::string_view text, const Measures& measures) {
    Affine all;
    if (equal_ignoring_case(text, "none")) return all;
    while (!text.empty()) {
        const std::optional<Affine> next = take_transform(text, measures);
        if (!next) return std::nullopt;
        all = all * *next;
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,"), text.size()));
    }
    return all;
}

std::optional<Affine> parse_single_transform(std::string_view property, std::string_view text,
                                             const Measures& measures) {
    std::string function(property);
    std::string arguments;
    std::size_t count = 0;
    for (; !text.empty(); text = trimmed(text)) {
        const std::string word = lower_case(take_until(text, white_space));
        const bool is_axis = property == "rotate" && (word == "x" || word == "y" || word == "z");
        (is_axis ? function : arguments) += word + (is_axis ? "" : " ");
        if (!is_axis) ++count;
    }
    return parse_transform(function + (count == 3 ? "3d(" : "(") + arguments + ')', measures);
}

std::optional<Vec2> parse_origin(std::string_view text, const Measures& measures) {
    std::string first = lower_case(take_until(text, white_space));
    text = trimmed(text);
    std::string second = lower_case(take_until(text, white_space));
    if (first == "top" || first == "bottom" || second == "left" || second == "right")
        first.swap(second);
    const std::optional<double> x = origin_part(first, measures, Along::x);
    const std::optional<double> y = origin_part(second, measures, Along::y);
    return x && y ? std::optional{Vec2{*x, *y}} : std::nullopt;
}

std::optional<Bounds> parse_view_box(std::string_view text) {
    Scanner scanner(text);
    const std::optional<Vec2> corner = scanner.listed_point();
    const std::optional<Vec2> size = scanner.listed_point();
    if (!corner || !size || !scanner.is_done() || size->x < 0 || size->y < 0) return std::nullopt;
    return Bounds{*corner, *corner + *size};
}

Affine fit_view_box(const Bounds& view_box, Vec2 size, std::string_view rule) {
    const auto says = [&](std::string_view word) { return rule.find(word) != std::string::npos; };
    const auto share = [&](std::string_view least, std::string_view most) {
        if (says(least)) return 0.0;
        return says(most) ? 1 : 0.5;
    };
    const Vec2 inner = view_box.max - view_box.min;
    Vec2 scale{size.x / inner.x, size.y / inner.y};
    if (!says("none"))
        scale.x = scale.y = says("slice") ? std::max(scale.x, scale.y) : std::min(scale.x, scale.y);
    const Vec2 margin{(size.x - inner.x * scale.x) * share("xMin", "xMax"),
                      (size.y - inner.y * scale.y) * share("YMin", "YMax")};
    return Affine::translation(margin) * Affine::scaling(scale) *
           Affine::translation(-view_box.min);
}

}  // namespace shapekit::svg
