#include "formats/svg/forms.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "base/words.h"
#include "formats/svg/declarations.h"
#include "formats/svg/path.h"
#include "formats/svg/scanner.h"
#include "formats/svg/style.h"
#include "geometry/vector.h"

namespace shapekit::svg {
namespace {

Contour rounded_rectangle(const Rectangle& box, Vec2 radii) {
    const auto stretched = [](Vec2 v, Vec2 by) { return Vec2{v.x * by.x, v.y * by.y}; };
    Contour contour{.start = box.center + Vec2{box.size.x / 2, 0}, .closed = true};
    Vec2 side{1, 0};
    for (int corner = 0; corner < 4; ++corner, side = perpendicular(side)) {
        const Vec2 center =
            box.center + stretched(side + perpendicular(side), box.size / 2 - radii);
        const Vec2 u = stretched(side, radii);
        const Vec2 v = stretched(perpendicular(side), radii);
        if (corner == 0) {
            contour.start = center + u;
        } else {
            contour.steps.emplace_back(center + u);
        }
        contour.steps.emplace_back(ArcTo{center, u, v, 0, std::numbers::pi / 2, center + v});
    }
    return contour;
}

class FormReader {
public:
    FormReader(Tree& tree, const Element& element, const Measures& measures, FillRule rule)
        : tree_(tree), element_(element), measures_(measures), rule_(rule) {}

    std::optional<Form> rectangle() {
        const Vec2 size = size_of(tree_, element_, measures_, {});
        if (!has_area(size)) return std::nullopt;
        const Rectangle box{corner_of(tree_, element_, measures_) + size / 2, size};
        const Vec2 given = radii();
        const Vec2 round{std::min(given.x, size.x / 2), std::min(given.y, size.y / 2)};
        if (round.x <= 0 || round.y <= 0) return box;
        if (round == size / 2) return Ellipse{box.center, round};
        return Fill{{rounded_rectangle(box, round)}, rule_};
    }

    std::optional<Form> ellipse() {
        const double r = length("r", Along::diagonal).value_or(0);
        const Vec2 size = element_.name == "circle" ? Vec2{r, r} : radii();
        if (!has_area(size)) return std::nullopt;
        return Ellipse{point("cx", "cy"), size};
    }

    Form line() { return Fill{{contour_of({point("x1", "y1"), point("x2", "y2")}, false)}, rule_}; }

    std::optional<Form> points() {
        Ring ring;
        for (Scanner scanner(element_.attribute("points")); !scanner.is_done();) {
            const std::string_view rest = scanner.rest();
            const std::optional<Vec2> point = scanner.listed_point();
            if (!point) return misprint("points", rest, "give an x and a y for each point");
            ring.push_back(*point);
        }
        if (ring.size() < 2) return std::nullopt;
        return Fill{{contour_of(ring, element_.name == "polygon")}, rule_};
    }

    std::optional<Form> path() {
        if (!has_effect(element_, "d")) return std::nullopt;
        std::string_view data = element_.property("d");
        const std::optional<std::string_view> from_css = take_call(data, "path");
        Path path = parse_path(from_css.value_or(data));
        if (path.misprint)
            return misprint("d", *path.misprint,
                            "a path starts with M, and each command needs all its numbers");
        if (path.contours.empty()) return std::nullopt;
        return Fill{std::move(path.contours), rule_};
    }

private:
    std::optional<double> length(std::string_view key, Along along) {
        return length_of(tree_, element_, key, measures_, along);
    }

    Vec2 point(std::string_view x, std::string_view y) {
        return {length(x, Along::x).value_or(0), length(y, Along::y).value_or(0)};
    }

    /// Each stands for the other if that is absent or negative.
    Vec2 radii() {
        std::optional<double> x = length("rx", Along::x);
        std::optional<double> y = length("ry", Along::y);
        if (x < 0) x.reset();
        if (y < 0) y.reset();
        return {x.value_or(y.value_or(0)), y.value_or(x.value_or(0))};
    }

    bool has_area(Vec2 size) {
        if (size.x < 0 || size.y < 0)
            tree_.warn(Rule::non_positive_size, element_,
                       "its size is negative, so it is not drawn");
        return size.x > 0 && size.y > 0;
    }

    std::optional<Form> misprint(const std::string& key, std::string_view rest, std::string help) {
        tree_.error(Rule::syntax, element_, "`" + key + "` cannot be read from " + quote(rest),
                    std::move(help));
        return std::nullopt;
    }

    Tree& tree_;
    const Element& element_;
    const Measures& measures_;
    FillRule rule_;
};

}  // namespace

std::optional<double> length_of(Tree& tree, const Element& element, std::string_view key,
                                const Measures& measures, Along along) {
    const std::string_view text = known_property(key).empty()
                                      ? element.attribute(std::string(key).c_str())
                                      : element.property(key);
    if (text.empty() || equal_ignoring_case(text, "auto")) return std::nullopt;
    const std::optional<double> value = parse_length(text, measures, along);
    if (!value) tree.refuse(element, key, text, "a length");
    check_font(tree, element, text, measures);
    return value;
}

void check_font(Tree& tree, const Element& element, std::string_view lengths,
                const Measures& measures) {
    const std::string text = lower_case(lengths);
    const auto has_unit = [&](std::string_view unit) {
        for (auto at = text.find(unit, 1); at != std::string::npos; at = text.find(unit, at + 1))
            if (text[at - 1] >= '0' && text[at - 1] <= '9') return true;
        return false;
    };
    if (has_unit("ex") || (!measures.is_font_read && (has_unit("em") || has_unit("rem"))))
        tree.importer().leave_out("font on which a length depends", element.place, 1,
                                  "give the length in px, or the `font-size` as a length");
}

Vec2 corner_of(Tree& tree, const Element& element, const Measures& measures) {
    return {length_of(tree, element, "x", measures, Along::x).value_or(0),
            length_of(tree, element, "y", measures, Along::y).value_or(0)};
}

Vec2 size_of(Tree& tree, const Element& element, const Measures& measures, Vec2 fallback) {
    return {length_of(tree, element, "width", measures, Along::x).value_or(fallback.x),
            length_of(tree, element, "height", measures, Along::y).value_or(fallback.y)};
}

bool is_shape(const Element& element) {
    constexpr auto shapes = std::to_array<std::string_view>(
        {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"});
    return std::ranges::count(shapes, element.name) > 0;
}

std::optional<Form> form_of(Tree& tree, const Element& element, const Measures& measures,
                            FillRule rule) {
    FormReader reader(tree, element, measures, rule);
    if (element.name == "path") return reader.path();
    if (element.name == "rect") return reader.rectangle();
    if (element.name == "line") return reader.line();
    return element.name.starts_with("poly") ? reader.points() : reader.ellipse();
}

}  // namespace shapekit::svg
