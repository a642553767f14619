#include "formats/export/part.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <optional>

#include "geometry/piece.h"
#include "geometry/weights.h"

namespace shapekit {
namespace {

constexpr double right_angle = std::numbers::pi / 2;

Part circle_part(Vec2 center, double radius, const PartSurface& surface) {
    return {PartKind::circle, {}, surface, {center}, {2 * radius, 2 * radius}};
}

Part box_part(const Pose& pose, Vec2 size, const PartSurface& surface) {
    const Vec2 half = size / 2;
    Ring corners{-half, {half.x, -half.y}, half, {-half.x, half.y}};
    for (Vec2& corner : corners) corner = pose.position + Rotation::of(pose.angle)(corner);
    return {PartKind::box, std::move(corners), surface, pose, size};
}

PartSurface part_surface(const BodySettings& body, std::size_t shape, double density) {
    const Material own = body.shape_materials.empty() ? Material{} : body.shape_materials[shape];
    const Vec2 side = own.one_way.value_or(body.one_way);
    return {density,
            own.friction.value_or(body.friction),
            own.restitution.value_or(body.restitution),
            own.sensor.value_or(body.sensor),
            side == Vec2{} ? side : side / length(side),
            own.surface_velocity.value_or(body.surface_velocity)};
}

class CapsuleFinder {
public:
    explicit CapsuleFinder(std::vector<Part> parts)
        : parts_(std::move(parts)), is_cap_(parts_.size()) {
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (parts_[i].kind == PartKind::circle) circles_.emplace(parts_[i].pose.position.x, i);
        }
    }

    std::vector<Part> run() && {
        for (Part& part : parts_) {
            if (part.kind != PartKind::box || circles_.size() < 2) continue;
            const Pose across{part.pose.position, part.pose.angle - right_angle};
            if (!cap(part, part.pose, part.size)) cap(part, across, {part.size.y, part.size.x});
        }
        std::vector<Part> left;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (!is_cap_[i]) left.push_back(std::move(parts_[i]));
        }
        return left;
    }

private:
    std::optional<std::size_t> circle_at(Vec2 center, double width, const Part& box) const {
        const double slack = 1e-6 * width;
        const auto end = circles_.upper_bound(center.x + slack);
        for (auto each = circles_.lower_bound(center.x - slack); each != end; ++each) {
            const Part& circle = parts_[each->second];
            if (!is_cap_[each->second] && length(circle.pose.position - center) <= slack &&
                std::abs(circle.size.x - width) <= slack && circle.surface == box.surface)
                return each->second;
        }
        return std::nullopt;
    }

    /// Makes a capsule of the box if it has a circle at each end of its y axis.
    bool cap(Part& box, Pose pose, Vec2 size) {
        const Vec2 reach = Rotation::of(pose.angle)({0, size.y / 2});
        const auto low = circle_at(pose.position - reach, size.x, box);
        const auto high = circle_at(pose.position + reach, size.x, box);
        if (!low || !high || low == high) return false;
        is_cap_[*low] = is_cap_[*high] = true;
        box = {PartKind::capsule,
               {parts_[*low].pose.position, parts_[*high].pose.position},
               box.surface,
               pose,
               {size.x, size.x + size.y}};
        return true;
    }

    std::vector<Part> parts_;
    std::vector<bool> is_cap_;
    std::multimap<double, std::size_t> circles_;  ///< By x.
};

}  // namespace

std::vector<Part> parts_of(const BodySettings& body, std::span<const Shape> shapes) {
    const std::vector<double> densities =
        densities_of(body.shape, body.shape_materials, body.density, body.sensor);
    std::vector<Part> parts;
    for (const Piece& piece : body.shape.pieces()) {
        const PartSurface surface = part_surface(body, piece.shape, densities[parts.size()]);
        if (piece.is_circle()) {
            parts.push_back(circle_part(piece.center, piece.radius, surface));
        } else if (const auto* box = std::get_if<Box>(&shapes[piece.shape])) {
            const Placement& place = box->placement;
            parts.push_back(box_part(
                {place.offset, place.angle},
                {std::abs(box->size.x * place.scale.x), std::abs(box->size.y * place.scale.y)},
                surface));
        } else {
            parts.push_back({PartKind::polygon, piece.vertices, surface});
        }
    }
    return CapsuleFinder(std::move(parts)).run();
}

std::vector<Part> without_capsules(std::span<const Part> parts) {
    std::vector<Part> plain;
    for (const Part& part : parts) {
        if (part.kind != PartKind::capsule) {
            plain.push_back(part);
            continue;
        }
        plain.push_back(
            box_part(part.pose, {part.size.x, part.size.y - part.size.x}, part.surface));
        for (const Vec2 center : part.points)
            plain.push_back(circle_part(center, part.radius(), part.surface));
    }
    return plain;
}

std::vector<Piece> pieces_of(std::span<const Part> parts) {
    std::vector<Piece> pieces;
    for (Part& part : without_capsules(parts)) {
        if (part.kind == PartKind::circle)
            pieces.push_back({.center = part.pose.position, .radius = part.radius()});
        if (part.kind == PartKind::box || part.kind == PartKind::polygon)
            pieces.push_back({std::move(part.points)});
    }
    return pieces;
}

MassProperties measure_part(const Part& part) {
    return measure(CheckedPieces::compound(pieces_of({&part, 1})));
}

PartSurface leading_surface(std::span<const Part> parts) {
    const auto solid = std::ranges::find_if(parts, [](const Part& p) { return !p.surface.sensor; });
    if (solid != parts.end()) return solid->surface;
    return parts.empty() ? PartSurface{} : parts.front().surface;
}

std::vector<Part> upright_in(const Part& part, double angle) {
    const auto is_multiple = [&](double step) {
        return std::abs(std::remainder(part.pose.angle - angle, step)) < 1e-9;
    };
    const bool is_upright = is_multiple(2 * right_angle);
    const Rotation back = Rotation::of(angle).inverse();
    std::vector<Part> parts = is_upright ? std::vector{part} : without_capsules({&part, 1});
    for (Part& each : parts) {
        if (each.kind == PartKind::box && !is_multiple(right_angle)) each.kind = PartKind::polygon;
        if (!is_upright) std::swap(each.size.x, each.size.y);
        each.pose = {back(each.pose.position)};
        for (Vec2& point : each.points) point = back(point);
    }
    return parts;
}

double belt_speed(Vec2 velocity, Vec2 up) {
    return std::copysign(length(velocity), dot(perpendicular(velocity), up) + 0.0);
}

}  // namespace shapekit
