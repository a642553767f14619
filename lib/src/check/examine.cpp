#include "check/examine.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "base/limits.h"
#include "base/words.h"
#include "check/box2d_limits.h"
#include "check/outline.h"
#include "geometry/vector.h"

namespace shapekit {
namespace {

std::string number_name(ShapeKind kind, std::size_t index) {
    constexpr std::array circle{"the radius", "x", "y"};
    constexpr std::array box{"the width",   "the height",  "x",        "y",
                             "the x scale", "the y scale", "the angle"};
    if (kind == ShapeKind::circle) return circle.at(index);
    if (kind == ShapeKind::box) return box.at(index);
    if (index < placement_numbers) return box.at(index + 2);
    index -= placement_numbers;
    return fmt::format("{} of vertex {}", index % 2 == 0 ? 'x' : 'y', index / 2 + 1);
}

std::string vertex_name(std::span<const Vec2> vertices, std::size_t index) {
    return fmt::format("vertex {} ({}, {})", index + 1, vertices[index].x, vertices[index].y);
}

/// The first of `indices`, and how many there are besides.
std::string and_more(std::span<const std::size_t> indices) {
    return indices.size() == 1 ? "" : fmt::format(" (and {} more)", indices.size() - 1);
}

double as_float(double value) { return static_cast<float>(value); }

/// Whether a convex ring is still one, with every corner, as 32-bit floats.
bool survives_floats(std::vector<Vec2> ring, bool positive) {
    for (Vec2& vertex : ring) vertex = {as_float(vertex.x), as_float(vertex.y)};
    const Outline rounded = analyse(ring);
    return rounded.is_simple() && rounded.repeats.empty() && rounded.dents.empty() &&
           (rounded.signed_area > 0) == positive;
}

class Examiner {
public:
    Examiner(ShapeView shape, const Standard& standard) : shape_(shape), standard_(standard) {}

    std::vector<Fault> run() && {
        const bool in_range = check_numbers();
        const bool has_size = check_sizes();
        if (shape_.kind == ShapeKind::circle) {
            if (in_range && has_size) check_radius();
            return std::move(faults_);
        }
        placement_ = shape_.placement();
        vertices_ = corners_of(shape_);
        const bool scaled = check_scale();
        if (in_range && has_size && check_reach()) {
            if (shape_.kind == ShapeKind::polygon) check_polygon(scaled);
            if (shape_.kind == ShapeKind::box && scaled) check_box();
        }
        check_angle();
        return std::move(faults_);
    }

private:
    void add(Rule rule, std::string message, std::string help, bool fixable = false) {
        faults_.push_back({rule, std::move(message), std::move(help), fixable});
    }

    /// Reports the first of `count` numbers from `first` that `is_wrong`, and says if there is
    /// none.
    template <class Test>
    bool check(std::size_t first, std::size_t count, Test is_wrong, Rule rule,
               std::string_view remark, std::string_view help) {
        for (std::size_t i = first; i < first + count; ++i) {
            const double value = shape_.numbers[i];
            if (!is_wrong(value)) continue;
            add(rule, fmt::format("{} is {}{}", number_name(shape_.kind, i), value, remark),
                std::string(help));
            return false;
        }
        return true;
    }

    bool check_numbers() {
        const auto not_finite = [](double x) { return !std::isfinite(x); };
        const auto too_large = [](double x) {
            return std::isfinite(x) && std::abs(x) > limits::coordinate;
        };
        const std::size_t all = shape_.numbers.size();
        const bool finite = check(0, all, not_finite, Rule::non_finite, "", "give a finite number");
        const bool within =
            check(0, all, too_large, Rule::limit, ", beyond the limit of 1e9 on coordinates",
                  "use larger units, or move the shape nearer to its origin");
        return finite && within;
    }

    bool check_sizes() {
        if (shape_.kind != ShapeKind::polygon) {
            const auto wrong = [](double x) { return x <= 0 && x >= -limits::coordinate; };
            return check(0, shape_.kind == ShapeKind::box ? 2 : 1, wrong, Rule::non_positive_size,
                         "", "give a value above 0");
        }
        if (shape_.vertex_count() >= 3) return true;
        add(Rule::too_few_vertices,
            "the polygon has " + counted(shape_.vertex_count(), "vertex", "vertices"),
            "give it at least 3; for a line, use a thin box");
        return false;
    }

    bool check_scale() {
        return check(
            shape_.kind == ShapeKind::box ? 4 : 2, 2, [](double x) { return x == 0; },
            Rule::zero_scale, "", "a scale of 1 leaves the size as it is");
    }

    bool check_reach() {
        double reach = 0;
        for (const Vec2 vertex : vertices_) {
            reach = std::max({reach, std::abs(vertex.x * placement_.scale.x),
                              std::abs(vertex.y * placement_.scale.y)});
        }
        if (reach <= limits::coordinate) return true;
        add(Rule::limit,
            fmt::format("once scaled it reaches {:g}, beyond the limit of 1e9 on coordinates",
                        reach),
            "use a smaller scale");
        return false;
    }

    void check_angle() {
        if (std::optional<Fault> fault = degrees_fault(placement_.angle))
            faults_.push_back(*std::move(fault));
    }

    void too_small() {
        add(Rule::degenerate, "the shape is too small to be told from a line or a point",
            "make it larger, or remove it");
    }

    void imprecise() {
        add(Rule::precision, "the shape is not valid once it is rounded to 32-bit floats",
            "move it nearer to its origin and place the body instead, or make it larger");
    }

    void check_radius() {
        if (shape_.numbers[0] < least_size) {
            too_small();
        } else if (as_float(shape_.numbers[0]) == 0) {
            imprecise();
        }
    }

    void check_box() {
        const double side = std::min(std::abs(shape_.numbers[0] * placement_.scale.x),
                                     std::abs(shape_.numbers[1] * placement_.scale.y));
        const std::vector<Vec2> corners = placed(vertices_, placement_);
        const double reach = std::max(length(corners[0]), length(corners[2]));
        if (side < least_size || side < 1e-15 * reach) {
            too_small();
            return;
        }
        // Its own analysis would call a long, thin box flat.
        const auto same = [](Vec2 a, Vec2 b) {
            return as_float(a.x) == as_float(b.x) && as_float(a.y) == as_float(b.y);
        };
        if (std::ranges::adjacent_find(corners, same) != corners.end() ||
            same(corners[0], corners[3]))
            imprecise();
        check_target(vertices_, {});
    }

    void check_polygon(bool scaled) {
        const Outline outline = analyse(vertices_, scaled ? placement_ : Placement{});
        const std::size_t count = vertices_.size() - outline.repeats.size();
        const bool fixable = scaled && outline.is_simple();
        if (count > standard_.max_vertices) {
            add(Rule::vertex_limit,
                fmt::format("the polygon has {} vertices, and the limit is {}", count,
                            standard_.max_vertices),
                fixable ? "--fix splits it; --max-vertices raises the limit"
                        : "split it, or raise the limit with --max-vertices",
                fixable);
        }
        if (!outline.repeats.empty()) {
            const bool can_drop = scaled && !outline.flat;
            add(Rule::duplicate_vertex,
                fmt::format("{} repeats its neighbour{}",
                            vertex_name(vertices_, outline.repeats[0]), and_more(outline.repeats)),
                can_drop ? "--fix drops it" : "drop it", can_drop);
        }
        if (outline.flat) {
            add(Rule::degenerate, "all the vertices lie on one line",
                "remove the polygon, or use a thin box");
        } else if (outline.crossing) {
            add(Rule::self_intersecting,
                fmt::format("the edges that start at {} and at {} cross or touch",
                            vertex_name(vertices_, outline.crossing->first),
                            vertex_name(vertices_, outline.crossing->second)),
                "list the vertices in order around the outline");
        } else {
            check_simple(outline, scaled);
        }
    }

    void check_simple(const Outline& outline, bool scaled) {
        const bool up = standard_.y_axis == YAxis::up;
        if ((outline.signed_area > 0) != up) {
            const std::string_view other = up ? "down" : "up";
            add(Rule::winding,
                fmt::format("the polygon is clockwise with y {}", up ? "up" : "down"),
                fmt::format("--fix reverses it; if y points {} on your screen, {} {}", other,
                            standard_.y_axis_recorded ? "set the file's y_axis to" : "use --y-axis",
                            other),
                scaled);
        }
        if (!outline.dents.empty()) {
            add(Rule::concave,
                fmt::format("the polygon has a dent at {}{}",
                            vertex_name(vertices_, outline.dents[0]), and_more(outline.dents)),
                "--fix splits it into convex pieces", scaled);
        }
        if (!scaled) return;
        if (!outline.collinear.empty()) {
            add(Rule::collinear_vertex,
                fmt::format("{} lies on the line through its neighbours{}",
                            vertex_name(vertices_, outline.collinear[0]),
                            and_more(outline.collinear)),
                "--fix drops it", true);
        }
        const double fullness = std::abs(outline.signed_area) / outline.diameter / outline.diameter;
        if (fullness < sliver_fraction) {
            add(Rule::sliver,
                fmt::format("the polygon's area is {:.3g}% of its diameter squared",
                            100 * fullness),
                "join it to a neighbour, or use a box if a thin shape is meant");
        }
        if (outline.dents.empty() && outline.corners.size() <= standard_.max_vertices)
            check_convex(outline);
    }

    void check_convex(const Outline& outline) {
        const std::vector<Vec2> corners = pick(vertices_, outline.corners);
        const bool positive = outline.signed_area > 0;
        const bool mirrored = (placement_.scale.x < 0) != (placement_.scale.y < 0);
        if (faults_.empty() || info(faults_[0].rule).severity != Severity::error) {
            if (!survives_floats(placed(corners, placement_), positive != mirrored) ||
                !survives_floats(placed(corners, {.scale = placement_.scale}),
                                 positive != mirrored))
                imprecise();
        }
        check_target(corners, outline);
    }

    void check_target(const std::vector<Vec2>& corners, const Outline& outline) {
        if (standard_.target != Target::box2d) return;
        const auto objection = [&](const std::vector<Vec2>& ring) {
            return box2d_objection(
                placed(placed(ring, placement_), {.scale = Vec2{1, 1} * standard_.target_scale}));
        };
        const bool only_spare_vertices = !objection(corners);
        // Repeats and too many vertices are errors already.
        const bool reported = !outline.repeats.empty() || vertices_.size() > standard_.max_vertices;
        if (const std::optional<std::string> reason = objection(reported ? corners : vertices_)) {
            add(Rule::engine_limit, *reason,
                only_spare_vertices
                    ? "--fix drops the collinear vertices"
                    : fmt::format("simplify or enlarge it, or check --scale, which is {}",
                                  standard_.target_scale),
                only_spare_vertices);
        }
    }

    ShapeView shape_;
    const Standard& standard_;
    Placement placement_;
    std::vector<Vec2> vertices_;
    std::vector<Fault> faults_;
};

}  // namespace

std::optional<Fault> degrees_fault(double angle) {
    const double size = std::abs(angle);
    if (size <= 2 * std::numbers::pi || !(size <= limits::coordinate) || std::fmod(size, 15) != 0)
        return std::nullopt;
    return Fault{Rule::degrees, fmt::format("the angle {} looks like degrees", angle),
                 fmt::format("angles are in radians; {} degrees is {}", angle,
                             angle * std::numbers::pi / 180)};
}

std::vector<Fault> examine(ShapeView shape, const Standard& standard) {
    return Examiner(shape, standard).run();
}

}  // namespace shapekit
