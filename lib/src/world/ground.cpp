#include "world/ground.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "collide/convex.h"

namespace shapekit {

/// A place along one axis of the map, between two of its heights.
struct GridInterval {
    std::size_t low = 0;
    std::size_t high = 0;  ///< The same as `low` beyond the edges.
    double part = 0;
};

namespace {

GridInterval interval_at(double cells, std::size_t count) {
    if (std::isnan(cells) || cells < 0) return {};
    if (cells >= static_cast<double>(count - 1)) return {count - 1, count - 1};
    const auto low = static_cast<std::size_t>(cells);
    return {low, low + 1, cells - static_cast<double>(low)};
}

/// The interval that a move from `at` starts in, and its two ends. These decide, rather than a
/// quotient, so a point that was put on one of them is on it exactly.
GridInterval interval_ahead(double at, double heading, double origin, double cell,
                            std::size_t count, double& min, double& max) {
    constexpr double endless = std::numeric_limits<double>::infinity();
    const auto last = static_cast<double>(count - 1);
    const auto line = [&](double index) {
        if (index < 0) return -endless;
        return index > last ? endless : origin + index * cell;
    };
    const auto is_past = [&](double index) {
        return heading < 0 ? at > line(index) : at >= line(index);
    };
    double low = std::fmin(std::fmax(std::floor((at - origin) / cell), -1), last);
    if (low >= 0 && !is_past(low)) --low;
    if (low < last && is_past(low + 1)) ++low;
    min = line(low);
    max = line(low + 1);
    GridInterval interval = interval_at(low, count);
    if (interval.low != interval.high) interval.part = (at - min) / cell;
    return interval;
}

/// The lines of heights that a move crosses along one axis, in order. Distances are in cells.
class GridCrossings {
public:
    GridCrossings(double from, double move, std::size_t count)
        : from_(from),
          move_(move),
          last_(static_cast<double>(count - 1)),
          line_(move > 0 ? std::max(std::floor(from) + 1, 0.0)
                         : std::min(std::ceil(from) - 1, last_)) {}

    /// The fraction of the move at the next line, or 1 if there is none before its end.
    double next() const {
        if (move_ == 0 || line_ < 0 || line_ > last_) return 1;
        return std::min(1.0, (line_ - from_) / move_);
    }

    void pass(double fraction) {
        if (next() <= fraction) line_ += move_ > 0 ? 1 : -1;
    }

private:
    double from_;
    double move_;
    double last_;
    double line_;
};

/// The least t in [0, 1] at which a t^2 + b t + start, the parabola with these values at 0, 1/2 and
/// 1, is 0. The form 2 start / (sqrt(b^2 - 4 a start) - b) also holds when a is 0.
std::optional<double> first_root(double start, double middle, double end) {
    if (start <= 0) return 0;
    const double a = 2 * (start - 2 * middle + end);
    const double b = end - start - a;
    const double discriminant = b * b - 4 * a * start;
    if (discriminant >= 0) {
        const double divisor = std::sqrt(discriminant) - b;
        if (divisor >= 2 * start) return 2 * start / divisor;
    }
    return end <= 0 ? std::optional(1.0) : std::nullopt;
}

/// A piece's corners where its body is; those of a polygon that stands in for a circle.
std::vector<Vec2> outline_of(const Piece& piece, const Pose& pose) {
    constexpr int circle_corners = 32;
    std::vector<Vec2> outline = piece.vertices;
    for (int i = 0; piece.is_circle() && i < circle_corners; ++i)
        outline.push_back(piece.center + Rotation::of(2 * std::numbers::pi * i /
                                                      circle_corners)({piece.radius, 0}));
    const Rotation turned = Rotation::of(pose.angle);
    for (Vec2& corner : outline) corner = pose.position + turned(corner);
    return outline;
}

}  // namespace

/// The height and the slope at a point.
struct Ground::HeightSample {
    double height;
    Vec2 gradient;
    double twist = 0;
};

Ground::Ground(HeightMap map, double friction)
    : map_(std::move(map)), heights_(std::exchange(map_.heights, {})), friction_(friction) {
    if (heights_->empty()) {
        heights_.edit() = {0};
        map_ = {{}, 1};
        return;
    }
    rows_ = heights_->size() / map_.columns;
    const Vec2 cells{static_cast<double>(map_.columns - 1), static_cast<double>(rows_ - 1)};
    bounds_ = {map_.origin, map_.origin + map_.cell * cells};
    lowest_ = std::ranges::min(*heights_);
    highest_ = std::ranges::max(*heights_);
}

Ground::HeightSample Ground::sample(Vec2 point) const {
    if (is_flat()) return {highest_, {}};
    const Vec2 cells = (point - map_.origin) / map_.cell;
    return sample(interval_at(cells.x, map_.columns), interval_at(cells.y, rows_));
}

Ground::HeightSample Ground::sample(const GridInterval& x, const GridInterval& y) const {
    const double* near = &(*heights_)[(rows_ - 1 - y.low) * map_.columns];
    const double* far = &(*heights_)[(rows_ - 1 - y.high) * map_.columns];
    const double near_rise = near[x.high] - near[x.low];
    const double far_rise = far[x.high] - far[x.low];
    const double near_height = near[x.low] + x.part * near_rise;
    const Vec2 rise{near_rise + y.part * (far_rise - near_rise),
                    far[x.low] + x.part * far_rise - near_height};
    return {near_height + y.part * rise.y, rise / map_.cell,
            (far_rise - near_rise) / (map_.cell * map_.cell)};
}

Ground::Bilinear Ground::patch(Vec2 point, Vec2 heading) const {
    Bounds cell;
    const HeightSample here = sample(interval_ahead(point.x, heading.x, map_.origin.x, map_.cell,
                                                    map_.columns, cell.min.x, cell.max.x),
                                     interval_ahead(point.y, heading.y, map_.origin.y, map_.cell,
                                                    rows_, cell.min.y, cell.max.y));
    return {here.gradient, here.twist, cell};
}

double Ground::height(Vec2 point) const { return sample(point).height; }

/// Cuts a move at the grid's lines, and calls `visit(low, high)` with the fractions at which each
/// part starts and ends, until it returns true.
template <class Visit>
void Ground::for_each_cell(Vec2 from, Vec2 move, const Visit& visit) const {
    const Vec2 start = (from - map_.origin) / map_.cell;
    const Vec2 cells = is_flat() ? Vec2{} : move / map_.cell;
    GridCrossings x(start.x, cells.x, map_.columns);
    GridCrossings y(start.y, cells.y, rows_);
    for (double low = 0; low < 1;) {
        const double high = std::min(x.next(), y.next());
        if (visit(low, high)) return;
        x.pass(high);
        y.pass(high);
        low = high;
    }
}

void Ground::HeightRange::include(double height) {
    lowest = std::min(lowest, height);
    highest = std::max(highest, height);
}

void Ground::include_edge(Vec2 from, Vec2 to, HeightRange& range) const {
    const auto at = [&](double fraction) { return height(from + fraction * (to - from)); };
    for_each_cell(from, to - from, [&](double low, double high) {
        const double first = at(low);
        const double last = at(high);
        const double bend = 4 * (first - 2 * at((low + high) / 2) + last);
        const double turn = bend == 0 ? 0 : std::clamp(0.5 - (last - first) / bend, 0.0, 1.0);
        range.include(first);
        range.include(at(low + turn * (high - low)));  // The vertex of the parabola.
        return false;
    });
}

// A bilinear patch has no peak inside, so within an outline only the grid's points need testing.
void Ground::include_interior(std::span<const Vec2> outline, HeightRange& range) const {
    Bounds box = no_bounds;
    for (const Vec2 corner : outline) box = merged(box, (corner - map_.origin) / map_.cell);
    const std::size_t last_row = interval_at(box.max.y, rows_).low;
    const std::size_t last_column = interval_at(box.max.x, map_.columns).low;
    for (std::size_t y = interval_at(box.min.y, rows_).low; y <= last_row; ++y) {
        for (std::size_t x = interval_at(box.min.x, map_.columns).low; x <= last_column; ++x) {
            const Vec2 point =
                map_.origin + map_.cell * Vec2{static_cast<double>(x), static_cast<double>(y)};
            if (exact::contact_between({outline}, {std::span(&point, 1)}))
                range.include(height(point));
        }
    }
}

Ground::HeightRange Ground::range_under(const Compound& shape, const Pose& pose) const {
    if (is_flat()) return {lowest_, highest_};
    HeightRange range{highest_, lowest_};
    for (const Piece& piece : shape.pieces()) {
        const std::vector<Vec2> outline = outline_of(piece, pose);
        for (std::size_t i = 0; i < outline.size(); ++i)
            include_edge(outline[i], outline[(i + 1) % outline.size()], range);
        include_interior(outline, range);
    }
    return range;
}

MapVec3 Ground::normal(Vec2 point) const { return normal_of(sample(point).gradient); }

MapVec3 Ground::normal_of(Vec2 gradient) {
    const MapVec3 outward{Vec2{} - gradient, 1};
    return (1 / length(outward)) * outward;
}

std::optional<double> Ground::sweep(const MapVec3& from, const MapVec3& move) const {
    if (std::min(from.z, from.z + move.z) > highest_) return std::nullopt;
    const auto gap = [&](double fraction) {
        const MapVec3 point = from + fraction * move;
        return point.z - height(point.xy);
    };
    std::optional<double> hit;
    for_each_cell(from.xy, move.xy, [&](double low, double high) {
        if (const auto root = first_root(gap(low), gap((low + high) / 2), gap(high)))
            hit = low + *root * (high - low);
        return hit.has_value();
    });
    return hit;
}

}  // namespace shapekit
