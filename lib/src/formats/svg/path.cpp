#include "formats/svg/path.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/words.h"
#include "formats/svg/scanner.h"
#include "geometry/vector.h"

namespace shapekit::svg {
namespace {

struct EndpointArc {
    Vec2 radii;
    double degrees = 0;
    bool is_large = false;
    bool is_positive = false;
};

/// Solved where the ellipse is a unit circle, as in SVG 2's "Elliptical arc implementation notes".
std::optional<ArcTo> centered_arc(Vec2 from, Vec2 to, const EndpointArc& arc) {
    Vec2 radii{std::abs(arc.radii.x), std::abs(arc.radii.y)};
    if (radii.x == 0 || radii.y == 0) return std::nullopt;
    const Affine axes = Affine::rotation_in_degrees(arc.degrees);
    Vec2 half{dot(from - to, axes.x) / (2 * radii.x), dot(from - to, axes.y) / (2 * radii.y)};
    const double reach = length(half);
    if (!std::isfinite(reach) || reach < 1e-9) return std::nullopt;
    if (reach > 1) {
        radii = radii * reach;
        half = half / reach;
    }
    const double sine = std::min(reach, 1.0);
    const double side = arc.is_large == arc.is_positive ? 1 : -1;
    const Vec2 center = perpendicular(half) * (side * std::sqrt(1 - sine * sine) / sine);
    const double small = 2 * portable::asin(sine);
    const double sweep = arc.is_large ? 2 * std::numbers::pi - small : small;
    const Vec2 u = axes.x * radii.x;
    const Vec2 v = axes.y * radii.y;
    return ArcTo{.center = (from + to) / 2 + u * center.x + v * center.y,
                 .u = u,
                 .v = v,
                 .start = portable::atan2(half.y - center.y, half.x - center.x),
                 .sweep = arc.is_positive ? sweep : -sweep,
                 .end = to};
}

class PathParser {
public:
    explicit PathParser(std::string_view data) : scanner_(data) {}

    Path parse() && {
        while (!scanner_.is_done() && !path_.misprint) {
            const std::string_view rest = scanner_.rest();
            if (!choose_command(rest.front()) || !segment()) path_.misprint = rest;
            previous_ = command_;
        }
        return std::move(path_);
    }

private:
    /// Without a letter, the last command goes on.
    bool choose_command(char next) {
        if (lower_case(next) < 'a' || lower_case(next) > 'z') {
            if (command_ == 'm') command_ = 'l';
            return command_ != 0 && command_ != 'z';
        }
        scanner_.take(next);
        command_ = lower_case(next);
        is_relative_ = command_ == next;
        return previous_ != 0 || command_ == 'm';
    }

    bool segment() {
        switch (command_) {
            case 'm':
                return move();
            case 'l':
            case 'h':
            case 'v':
                return line();
            case 'c':
            case 's':
                return cubic();
            case 'q':
            case 't':
                return quadratic();
            case 'a':
                return arc();
            case 'z':
                if (is_open_) path_.contours.back().closed = true;
                is_open_ = false;
                at_ = start_;
                return true;
            default:
                return false;
        }
    }

    std::optional<Vec2> point() {
        const std::optional<Vec2> given = scanner_.listed_point();
        return given && is_relative_ ? at_ + *given : given;
    }

    /// The first control point of a smooth curve that follows one of `commands`.
    Vec2 reflection(std::string_view commands) const {
        return commands.find(previous_) == std::string_view::npos ? at_ : at_ + (at_ - control_);
    }

    void add(const std::variant<Vec2, CubicTo, ArcTo>& step, Vec2 end) {
        if (!is_open_) path_.contours.push_back({.start = at_});
        is_open_ = true;
        path_.contours.back().steps.push_back(step);
        at_ = end;
    }

    bool move() {
        const std::optional<Vec2> to = point();
        start_ = at_ = to.value_or(at_);
        is_open_ = false;
        return to.has_value();
    }

    std::optional<Vec2> along_axis() {
        const std::optional<double> value = scanner_.listed_number();
        if (!value) return std::nullopt;
        Vec2 end = at_;
        double& moved = command_ == 'h' ? end.x : end.y;
        moved = is_relative_ ? moved + *value : *value;
        return end;
    }

    bool line() {
        const std::optional<Vec2> end = command_ == 'l' ? point() : along_axis();
        if (end) add(*end, *end);
        return end.has_value();
    }

    bool cubic() {
        const std::optional<Vec2> first = command_ == 'c' ? point() : reflection("cs");
        const std::optional<Vec2> second = point();
        const std::optional<Vec2> end = point();
        if (!first || !second || !end) return false;
        control_ = *second;
        add(CubicTo{*first, *second, *end}, *end);
        return true;
    }

    bool quadratic() {
        const std::optional<Vec2> control = command_ == 'q' ? point() : reflection("qt");
        const std::optional<Vec2> end = point();
        if (!control || !end) return false;
        control_ = *control;
        add(CubicTo{(at_ + 2 * control_) / 3, (*end + 2 * control_) / 3, *end}, *end);
        return true;
    }

    bool arc() {
        const std::optional<Vec2> radii = scanner_.listed_point();
        const std::optional<double> degrees = scanner_.listed_number();
        const std::optional<bool> is_large = scanner_.listed_flag();
        const std::optional<bool> is_positive = scanner_.listed_flag();
        const std::optional<Vec2> end = point();
        if (!radii || !degrees || !is_large || !is_positive || !end) return false;
        if (const auto curve =
                centered_arc(at_, *end, {*radii, *degrees, *is_large, *is_positive})) {
            add(*curve, *end);
        } else if (*end != at_) {
            add(*end, *end);
        }
        return true;
    }

    Scanner scanner_;
    Path path_;
    char command_ = 0;  ///< In lower case.
    char previous_ = 0;
    bool is_relative_ = false;
    bool is_open_ = false;  ///< Whether the last contour takes the next step.
    Vec2 start_;
    Vec2 at_;
    Vec2 control_;
};

}  // namespace

Path parse_path(std::string_view data) { return PathParser(data).parse(); }

}  // namespace shapekit::svg
