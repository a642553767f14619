#include <shapekit/inspect.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "check/outline.h"
#include "formats/format.h"
#include "formats/include.h"
#include "formats/validate.h"
#include "geometry/segment.h"
#include "geometry/vector.h"

namespace shapekit {
namespace {

/// Where the edges that `outline.crossing` names meet.
Vec2 crossing_point(std::span<const Vec2> vertices, const Outline& outline, EdgePair edges) {
    const auto end_of = [&](std::size_t start) {
        const auto next = std::ranges::upper_bound(outline.corners, start);
        return vertices[next == outline.corners.end() ? outline.corners.front() : *next];
    };
    const Vec2 a = vertices[edges.first];
    const Vec2 b = end_of(edges.first);
    const Vec2 c = vertices[edges.second];
    const Vec2 d = end_of(edges.second);
    const double fraction = cross(c - a, d - c) / cross(b - a, d - c);
    if (std::isfinite(fraction)) return a + std::clamp(fraction, 0.0, 1.0) * (b - a);
    // They run along each other, so one holds an end of the other.
    const auto off_both = [&](Vec2 end) {
        return distance_to_segment(end, a, b) + distance_to_segment(end, c, d);
    };
    return std::ranges::min({a, b, c, d}, {}, off_both);
}

std::vector<Vec2> points_at_fault(const Shape& shape, Rule rule) {
    constexpr RuleSet pointed{Rule::duplicate_vertex, Rule::collinear_vertex, Rule::concave,
                              Rule::self_intersecting};
    const auto* polygon = std::get_if<Polygon>(&shape);
    if (polygon == nullptr || !pointed.has(rule)) return {};
    const Placement& placement = polygon->placement;
    const bool is_scaled = placement.scale.x != 0 && placement.scale.y != 0;
    const Outline outline = analyse(polygon->vertices, is_scaled ? placement : Placement{});
    if (rule == Rule::self_intersecting) {
        if (!outline.crossing) return {};
        return placed({crossing_point(polygon->vertices, outline, *outline.crossing)}, placement);
    }
    const auto& spare = rule == Rule::duplicate_vertex ? outline.repeats : outline.collinear;
    return placed(pick(polygon->vertices, rule == Rule::concave ? outline.dents : spare),
                  placement);
}

/// Remembers which shape each finding is about, while the findings are put in order.
class SiteBook {
public:
    void add(const Finding& finding, Site site) { sites_.emplace(key(finding), std::move(site)); }

    /// Findings that read alike, as through a YAML alias, get their sites in turn.
    std::optional<Site> take(const Finding& finding) {
        const Key wanted = key(finding);
        const auto found = sites_.lower_bound(wanted);
        if (found == sites_.end() || found->first != wanted) return std::nullopt;
        return std::move(sites_.extract(found).mapped());
    }

private:
    using Key = std::tuple<std::uint32_t, std::uint32_t, std::string>;

    static Key key(const Finding& finding) {
        return {finding.location.line, finding.location.column, finding.message};
    }

    std::multimap<Key, Site> sites_;
};

}  // namespace

Result<Inspection> inspect(std::string_view content, const std::string& name,
                           const LoadOptions& options) {
    LoadOptions whole = with_include(options, name);
    if (!(whole.scale > 0) || !std::isfinite(whole.scale))
        return Error{Errc::invalid_argument, "the scale must be a number above 0"};
    SiteBook book;
    Reading reading(request_to_judge(content, name, whole, Keep::shapes));
    reading.on_shape_finding = [&](const Finding& finding, std::size_t body, std::size_t shape) {
        book.add(finding, {body, shape});
    };
    const Result<const Format*> format = read_into(reading, whole.format);
    if (!format) return format.error();

    Inspection result{.asset = std::move(reading.asset), .files = std::move(reading.files)};
    const YAxis axis = result.asset.y_axis;
    const bool flips = whole.check.y_axis.value_or(axis) != axis;
    transform(result.asset, whole.scale, flips);
    const std::vector<AssetBody>& bodies = result.asset.bodies;
    for (Finding& finding : reading.findings) {
        std::optional<Site> site = book.take(finding);
        if (finding.point && flips) finding.point->y = -finding.point->y;
        if (site && site->body < bodies.size() && site->shape < bodies[site->body].shapes.size()) {
            const AssetBody& body = bodies[site->body];
            site->points = points_at_fault(body.shapes[site->shape], finding.rule);
            if (finding.point)
                site->points = {
                    Rotation::of(-body.pose.angle)(*finding.point - body.pose.position)};
        } else {
            site.reset();
        }
        result.flaws.push_back({std::move(finding), std::move(site)});
    }
    return result;
}

}  // namespace shapekit
