#include "draw/body_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "draw/figure.h"
#include "draw/marks.h"
#include "draw/symbols.h"
#include "formats/materials.h"
#include "geometry/piece.h"

namespace shapekit::draw {
namespace {

constexpr std::array tints{colors::sky, colors::green, colors::yellow, colors::purple,
                           colors::blue};
constexpr std::size_t most_annotations = 1000;  ///< Of each kind, in a panel.
constexpr std::size_t most_centers = 12;        ///< Bodies in a panel that get these symbols.
constexpr std::size_t most_numbered = 60;       ///< Shapes of a body.
constexpr PaintStyle sensor_style{.line = colors::ink, .width = 1.2, .dash = 4};

Vec2 unit(Vec2 v) { return length(v) > 1e-9 ? v / length(v) : Vec2{}; }

/// Where a vertex's number may go, best first: along its corner's bisector, inside or outside.
/// `side` is the sign of the polygon's area.
std::vector<Vec2> number_places(std::span<const Vec2> points, std::size_t index, double side,
                                bool inside, bool outside) {
    const Vec2 at = points[index];
    const auto neighbour = [&](std::size_t stride) {
        std::size_t other = (index + stride) % points.size();
        while (other != index && points[other] == at) other = (other + stride) % points.size();
        return unit(points[other] - at);
    };
    const Vec2 back = neighbour(points.size() - 1);
    const Vec2 on = neighbour(1);
    Vec2 inward = unit(side * perpendicular(on - back));
    if (inward == Vec2{}) inward = on == Vec2{} ? Vec2{0, 1} : on;
    const double reach = std::min(9.5 / std::max(std::abs(cross(inward, on)), 0.01), 60.0);
    const Vec2 within = at + std::max(reach, 13.0) * inward;
    std::vector<Vec2> places;
    if (inside && reach < (outside ? 22 : 60)) places = {within, within + 10 * inward};
    if (outside) {
        for (const double turn : {0.0, 1.0, -1.0, 3.14})
            places.push_back(at - Rotation::of(turn)(19 * inward));
    }
    return places;
}

Vec2 mean_of(const Piece& figure) {
    Vec2 sum;
    for (const Vec2 vertex : figure.vertices) sum += vertex;
    return figure.is_circle() ? figure.center : sum / static_cast<double>(figure.vertices.size());
}

/// Where a finding about a whole shape points: at its highest edge.
Vec2 top_of(const Piece& figure, const Affine& to_pixels) {
    if (figure.is_circle())
        return to_pixels(figure.center) - Vec2{0, figure.radius * length(to_pixels.x)};
    Vec2 top{0, no_bounds.min.y};
    Vec2 previous = figure.vertices.back();
    for (const Vec2 vertex : figure.vertices) {
        const Vec2 point = to_pixels(0.3 * previous + 0.7 * vertex);  // The barb is at 0.4.
        if (point.y < top.y) top = point;
        previous = vertex;
    }
    return top;
}

}  // namespace

BodyPainter::BodyPainter(const Inspection& file, std::span<const SitedFinding* const> tagged,
                         bool over_art)
    : asset_(&file.asset), tagged_(tagged), over_art_(over_art) {
    for (const SitedFinding& flaw : file.flaws) {
        if (!flaw.site) continue;
        Severity& worst = worst_[{flaw.site->body, flaw.site->shape}];
        worst = std::max(worst, flaw.finding.severity);
    }
}

bool BodyPainter::has_findings(std::size_t body) const {
    const auto first = worst_.lower_bound({body, 0});
    return first != worst_.end() && first->first.first == body;
}

PaintStyle BodyPainter::paint_for(std::size_t body, std::size_t shape, std::size_t tint) {
    PaintStyle paint{tints.at(tint % tints.size()).faded(over_art_ ? 0.18F : 0.36F), colors::ink,
                     1.2};
    if (material_of(asset_->bodies[body], shape).sensor.value_or(false)) {
        paint.fill.opacity = 0.14F;
        paint.dash = sensor_style.dash;
        shows_sensor_ = true;
    }
    if (const auto found = worst_.find({body, shape}); found != worst_.end()) {
        paint.line = color_of(found->second);
        paint.fill = paint.line.faded(0.14F);
        paint.width = 2.4;
        if (found->second == Severity::error) paint.hatch = paint.line.faded(0.3F);
    }
    return paint;
}

void BodyPainter::add_pieces(Panel& panel, std::size_t body, bool is_alone,
                             Annotations& annotations) {
    const AssetBody& written = asset_->bodies[body];
    const Affine place = Affine::of(written.pose);
    const Affine to_pixels = panel.to_pixels() * place;
    const std::string name = shortened(written.name, 32);
    Bounds largest = no_bounds;
    for (std::size_t shape = 0; shape < written.shapes.size(); ++shape) {
        std::optional<Piece> figure = figure_of(written.shapes[shape]);
        if (!figure) continue;
        const PaintStyle paint = paint_for(body, shape, is_alone ? shape : body);
        if (over_art_) add_figure(panel, *figure, place, {.line = colors::paper, .width = 3}, {});
        const Bounds drawn =
            add_figure(panel, *figure, place, paint, fmt::format("{}, shape {}", name, shape));
        if (is_empty(drawn)) continue;
        if (span_of(drawn) >= span_of(largest)) largest = drawn;
        if (is_alone && written.shapes.size() > 1 && written.shapes.size() <= most_numbered &&
            std::min(size_of(drawn).x, size_of(drawn).y) > 36)
            annotations.numbers.emplace_back(shape, to_pixels(mean_of(*figure)));
        if (span_of(drawn) < 40 || annotations.polygons.size() >= most_annotations ||
            figure->vertices.size() > most_annotations ||
            !std::holds_alternative<Polygon>(written.shapes[shape]))
            continue;
        for (Vec2& vertex : figure->vertices) vertex = to_pixels(vertex);
        annotations.polygons.push_back(
            {std::move(figure->vertices), worst_.contains({body, shape})});
    }
    if (!is_alone && !is_empty(largest)) annotations.names.emplace_back(name, largest);
}

void BodyPainter::add_centers(Panel& panel, Labeller& labels, const AssetBody& body) {
    const Affine to_pixels = panel.to_pixels() * Affine::of(body.pose);
    const auto is_in_view = [&](Vec2 at) { return overlaps(panel.box(), {at, at}); };
    if (is_in_view(to_pixels.offset)) {
        add_origin(panel.picture(), to_pixels.offset);
        labels.reserve(to_pixels.offset, 6);
        shows_origin_ = true;
    }
    const std::optional<Vec2> centroid = centroid_of(body, centroid_budget_);
    if (centroid && is_in_view(to_pixels(*centroid))) {
        add_centroid(panel.picture(), to_pixels(*centroid));
        labels.reserve(to_pixels(*centroid), 6);
        shows_centroid_ = true;
    }
}

void BodyPainter::add_order(Picture& picture, Labeller& labels, const DrawnPolygon& polygon) {
    const std::vector<Vec2>& points = polygon.points;
    const double area = signed_area(points);
    const double side = area < 0 ? -1 : 1;
    double perimeter = 0;
    for (std::size_t i = 0; i < points.size(); ++i)
        perimeter += length(points[(i + 1) % points.size()] - points[i]);
    const double thickness = 2 * std::abs(area) / perimeter;  // For a triangle, its inradius.
    if (thickness < 7 && !polygon.is_faulty) return;

    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec2 next = points[(i + 1) % points.size()];
        const double edge = length(next - points[i]);
        if (edge > 28) add_barb(picture, points[i], next, side);
        if (edge > 6) picture.add(Disc{points[i], 2.2, {colors::ink}});
        labels.add(
            {.text = std::to_string(i + 1), .size = 10.5, .halo = polygon.is_faulty || over_art_},
            number_places(points, i, side, thickness > 17, polygon.is_faulty));
        shows_order_ = shows_order_ || edge > 28;
    }
}

void BodyPainter::add_findings(Panel& panel, Labeller& labels,
                               std::span<const std::size_t> bodies) const {
    std::vector<std::tuple<std::size_t, Vec2, Vec2>>
        tags;  // Placed after all the rings, to avoid them.
    for (std::size_t i = 0; i < tagged_.size(); ++i) {
        const auto& [finding, site] = *tagged_[i];
        if (!site || !std::ranges::binary_search(bodies, site->body)) continue;
        const AssetBody& body = asset_->bodies[site->body];
        const std::optional<Piece> figure = figure_of(body.shapes[site->shape]);
        if (!figure) continue;
        const Affine to_pixels = panel.to_pixels() * Affine::of(body.pose);
        const Bounds bounds = bounds_of(*figure, to_pixels);
        std::vector<Vec2> rings;
        for (const Vec2 point : site->points) {
            if (rings.size() < 64) rings.push_back(to_pixels(point));
        }
        if (span_of(bounds) < 12 && !finding.point) rings = {middle_of(bounds)};
        for (const Vec2 ring : rings) {
            panel.picture().add(Disc{ring, 8, {.line = color_of(finding.severity), .width = 2.2}});
            labels.reserve(ring, 6);
        }
        const Vec2 at = rings.empty() ? top_of(*figure, to_pixels) : rings.front();
        if (!overlaps(panel.box(), {at, at})) continue;
        tags.emplace_back(i, at, rings.empty() ? Vec2{0.2, -1} : at - middle_of(bounds));
    }
    for (const auto& [i, at, away] : tags) {
        const Finding& finding = tagged_[i]->finding;
        labels.add_tag(fmt::format("{}. {}", i + 1, name(finding.rule)), finding.severity, at,
                       away);
    }
}

void BodyPainter::paint(Panel& panel, std::span<const std::size_t> bodies) {
    std::size_t shapes = 0;
    for (const std::size_t body : bodies) shapes += asset_->bodies[body].shapes.size();
    panel.expect(shapes);
    Annotations annotations;
    for (const std::size_t body : bodies) add_pieces(panel, body, bodies.size() == 1, annotations);
    panel.add_dots();

    Labeller labels(panel);
    const bool are_few = annotations.names.size() <= most_centers;
    if (bodies.size() <= most_centers) {
        for (const std::size_t body : bodies) add_centers(panel, labels, asset_->bodies[body]);
    }
    // Findings get their places first, and are then moved over everything else.
    std::vector<Primitive>& primitives = panel.picture().primitives;
    const auto first = std::ssize(primitives);
    add_findings(panel, labels, bodies);
    if (bodies.size() == asset_->bodies.size()) add_marks(panel, labels, tagged_);
    const auto last = std::ssize(primitives);
    for (const auto& named : annotations.names) labels.keep_clear(named.second);
    for (const auto& [name, piece] : annotations.names) labels.add_name(name, piece, are_few);
    for (const DrawnPolygon& polygon : annotations.polygons)
        add_order(panel.picture(), labels, polygon);
    if (!over_art_) {
        for (const auto& [shape, middle] : annotations.numbers) {
            labels.add({.text = fmt::format("#{}", shape), .color = colors::muted, .bold = true},
                       std::array{middle, middle + Vec2{0, 17}});
        }
    }
    std::rotate(primitives.begin() + first, primitives.begin() + last, primitives.end());
}

std::vector<LegendEntry> BodyPainter::legend() const {
    std::vector<LegendEntry> entries;
    if (shows_origin_) entries.push_back({"origin", add_origin});
    if (shows_centroid_) entries.push_back({"centroid", add_centroid});
    if (shows_order_) {
        entries.push_back({"vertex order", [](Picture& picture, Vec2 at) {
                               const Vec2 from = at + Vec2{-9, 2};
                               const Vec2 to = at + Vec2{9, 2};
                               picture.add(Polyline{{from, to}, {.line = colors::ink}, false});
                               add_barb(picture, from, to, -1);
                           }});
    }
    if (shows_sensor_) entries.push_back(swatch("sensor", sensor_style));
    return entries;
}

}  // namespace shapekit::draw
