#include "draw/markings.h"

#include <algorithm>
#include <numbers>

#include "collide/ledges.h"
#include "dynamics/surface.h"

namespace shapekit::draw {
namespace {

/// Ground with less friction than this is marked.
constexpr double slippery_friction = 0.1;

constexpr int most_chevrons = 12;  ///< On one piece.

std::vector<Vec2> rim_of(const Piece& piece) {
    constexpr int sides = 24;
    constexpr double turn = 2 * std::numbers::pi;
    std::vector<Vec2> rim = piece.vertices;
    for (int i = 0; piece.is_circle() && i < sides; ++i)
        rim.push_back(piece.center + Rotation::of(turn * i / sides)({piece.radius, 0}));
    rim.push_back(rim.front());
    return rim;
}

void add_ledges(const Piece& piece, Vec2 side, std::vector<MarkLine>& strokes) {
    exact::any_ledge(exact::convex_of(piece), side, piece.center, [&](const exact::Ledge& ledge) {
        const Vec2 reach = piece.radius / 2 * perpendicular(ledge.normal);
        strokes.push_back({StrokeId::one_way, {ledge.from - reach, ledge.to + reach}});
        return false;
    });
}

/// Along the middle of the piece, pointing the unit vector `way`.
void add_chevrons(const Piece& piece, Vec2 way, std::vector<MarkLine>& strokes) {
    const auto reach = [&](Vec2 to) { return exact::reach_along(exact::convex_of(piece), to); };
    const Vec2 across = perpendicular(way);
    const double span = reach(way) + reach(-way);
    const double size = std::min(reach(across) + reach(-across), span) / 4;
    const Vec2 start = (reach(across) - reach(-across)) / 2 * across - reach(-way) * way;
    const auto count = static_cast<int>(std::clamp<double>(span / (5 * size), 1, most_chevrons));
    for (int i = 0; i < count; ++i) {
        const Vec2 tail = start + ((i + 0.5) * span / count - size / 2) * way;
        strokes.push_back(
            {StrokeId::conveyor, {tail + size * across, tail + size * way, tail - size * across}});
    }
}

}  // namespace

LegendEntry legend_of(StrokeId stroke) {
    return {std::string(style_of(stroke).name), [stroke](Picture& picture, Vec2 at) {
                Polyline line{{}, style_of(stroke).paint, false};
                for (const Vec2 point : style_of(stroke).symbol) line.points.push_back(at + point);
                picture.add(std::move(line));
            }};
}

bool is_all_sensor(const BodySettings& body) {
    if (body.shape_materials.empty()) return body.sensor;
    return std::ranges::all_of(body.shape.pieces(), [&](const Piece& piece) {
        return surface_of(body, piece.shape).sensor;
    });
}

std::shared_ptr<const Markings> markings_of(const BodySettings& body) {
    const bool is_sensor = is_all_sensor(body);
    Markings markings;
    auto& [sensors, strokes] = markings;
    for (std::size_t i = 0; i < body.shape.pieces().size(); ++i) {
        const Piece& piece = body.shape.pieces()[i];
        const Surface surface = surface_of(body, piece.shape);
        if (surface.sensor && !is_sensor) sensors.push_back(i);
        if (surface.is_one_way())
            add_ledges(piece, surface.one_way / length(surface.one_way), strokes);
        if (surface.sensor) continue;
        if (surface.friction < slippery_friction && body.type != BodyType::dynamic)
            strokes.push_back({StrokeId::slippery, rim_of(piece)});
        if (length(surface.velocity) > 0)
            add_chevrons(piece, surface.velocity / length(surface.velocity), strokes);
    }
    if (sensors.empty() && strokes.empty()) return nullptr;
    std::ranges::stable_sort(strokes, {}, &MarkLine::style);
    return std::make_shared<const Markings>(std::move(markings));
}

bool are_marked_alike(const BodySettings& a, const BodySettings& b) {
    return a.shape.pieces().data() == b.shape.pieces().data() && a.type == b.type &&
           a.shape_materials == b.shape_materials && a.friction == b.friction &&
           a.sensor == b.sensor && a.one_way == b.one_way &&
           a.surface_velocity == b.surface_velocity;
}

std::vector<Vec2> route_of(const BodySettings& body) {
    if (!body.path) return {};
    std::vector<Vec2> route = body.path->points;
    if (body.path->loop == PathLoop::repeat) route.push_back(route.front());
    for (Vec2& point : route) point += body.pose.position;
    return route;
}

}  // namespace shapekit::draw
