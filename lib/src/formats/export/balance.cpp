#include "formats/export/balance.h"

#include <algorithm>

#include "geometry/vector.h"

namespace shapekit {
namespace {

/// Of the body's mass: what a sensor has, since Matter takes a mass of 0 for unstated.
constexpr double least_share = 1e-9;

double mass_of(const std::vector<WeighedPart>& parts) {
    double mass = 0;
    for (const WeighedPart& part : parts) mass += part.mass;
    return mass;
}

/// Moves the centre towards `goal` by multiplying each mass by 1 + b . (centroid - centre). The
/// centre moves by C b, where C is the covariance of the centroids. No mass loses over half.
void tilt(std::vector<WeighedPart>& parts, Vec2 goal) {
    const Vec2 center = center_of(parts);
    const double mass = mass_of(parts);
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (const WeighedPart& part : parts) {
        const Vec2 arm = part.centroid - center;
        xx += part.mass / mass * arm.x * arm.x;
        xy += part.mass / mass * arm.x * arm.y;
        yy += part.mass / mass * arm.y * arm.y;
    }
    const Vec2 miss = goal - center;
    const double damping = 1e-3 * dot(miss, miss);  // Centroids may lie in a line.
    xx += damping;
    yy += damping;
    const double determinant = xx * yy - xy * xy;
    if (!(determinant > 0)) return;
    const Vec2 b = Vec2{yy * miss.x - xy * miss.y, xx * miss.y - xy * miss.x} / determinant;
    const auto change = [&](const WeighedPart& each) {
        return each.part.surface.density > 0 ? dot(b, each.centroid - center) : 0;
    };
    double most = 0.5;
    for (const WeighedPart& part : parts) most = std::max(most, std::abs(change(part)));
    for (WeighedPart& part : parts) part.mass *= 1 + change(part) / most / 2;
}

/// A small copy of the part that reaches furthest along `way`, inside it and near that end.
WeighedPart ballast(const std::vector<WeighedPart>& parts, Vec2 way) {
    const auto tip_of = [&](const WeighedPart& each) {
        const Part& part = each.part;
        const auto along = [&](Vec2 point) { return dot(point, way); };
        const Vec2 end =
            part.points.empty() ? each.centroid : std::ranges::max(part.points, {}, along);
        return part.is_round() ? end + part.radius() / length(way) * way : end;
    };
    WeighedPart copy = std::ranges::max(parts, {}, [&](const WeighedPart& each) {
        return std::pair(each.part.surface.density > 0, dot(tip_of(each), way));
    });
    const Vec2 place = copy.centroid + 0.7 * (tip_of(copy) - copy.centroid);
    for (Vec2& point : copy.part.points) point = place + 0.2 * (point - copy.centroid);
    copy.part.size = 0.2 * copy.part.size;
    copy.part.pose.position = copy.centroid = place;
    copy.mass = 0.02 * mass_of(parts);
    return copy;
}

void move_center(std::vector<WeighedPart>& parts, Vec2 goal, double tolerance) {
    constexpr int most_ballasts = 3;
    constexpr int most_tilts = 60;
    const auto is_there = [&] { return length(center_of(parts) - goal) <= tolerance; };
    for (int ballasts = 0; !is_there(); ++ballasts) {
        std::vector<WeighedPart> start = parts;
        for (int i = 0; i < most_tilts && !is_there(); ++i) tilt(parts, goal);
        if (is_there() || ballasts == most_ballasts) return;
        start.push_back(ballast(start, goal - center_of(parts)));
        parts = std::move(start);
    }
}

}  // namespace

Vec2 center_of(const std::vector<WeighedPart>& parts) {
    Vec2 moment;
    for (const WeighedPart& part : parts) moment += part.mass * (part.centroid - parts[0].centroid);
    return parts[0].centroid + moment / mass_of(parts);
}

std::vector<WeighedPart> balanced_parts(const EngineBody& body, std::vector<Part> given) {
    std::vector<WeighedPart> parts;
    for (Part& part : given) {
        const MassProperties own = measure_part(part);
        const double mass = part.surface.density * own.area;
        parts.push_back({std::move(part), own.centroid, mass});
    }
    const double least = least_share * (mass_of(parts) > 0 ? mass_of(parts) : 1);
    for (WeighedPart& part : parts) part.mass = std::max(part.mass, least);
    if (!body.is_dynamic() || body.mass <= 0) return parts;
    move_center(parts, body.center, 1e-5 * std::sqrt(body.inertia / body.mass));
    const double scale = body.mass / mass_of(parts);
    if (std::abs(scale - 1) < 1e-6) return parts;
    for (WeighedPart& part : parts) part.mass *= scale;
    return parts;
}

}  // namespace shapekit
