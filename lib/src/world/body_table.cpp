#include "world/body_table.h"

#include <algorithm>
#include <numbers>

#include "geometry/piece.h"

namespace shapekit {
namespace {

constexpr double default_pitch_limit = 1.5;

Orientation facing(Kind kind, double pitch_limit, double pitch, double yaw) {
    Orientation orientation =
        kind == Kind::player ? Orientation::upright(pitch_limit) : Orientation();
    orientation.rotate(pitch, yaw);
    return orientation;
}

/// For a body that lies on all its solid shapes at once, as in the map view. Each grips in
/// proportion to its area, and a pair's friction goes with the root of either's.
void blend_surfaces(BodyTraits& traits) {
    double area = 0;
    double grip = 0;
    bool differ = false;
    for (const Piece& piece : traits.shape.pieces()) {
        const Surface surface = traits.surface(piece.shape);
        if (surface.sensor != traits.sensor) continue;
        const double own = piece.is_circle() ? std::numbers::pi * piece.radius * piece.radius
                                             : signed_area(piece.vertices);
        area += own;
        grip += own * std::sqrt(surface.friction);
        differ |= surface.friction != traits.friction;
        traits.restitution = std::max(traits.restitution, surface.restitution);
    }
    if (differ) traits.friction = (grip / area) * (grip / area);
}

void set_shape(const BodySettings& body, BodyTraits& traits) {
    traits.shape = body.shape;
    traits.friction = body.friction;
    traits.restitution = body.restitution;
    traits.sensor = body.sensor;
    traits.surfaces.clear();
    if (body.shape_materials.empty() && body.one_way == Vec2{} && body.surface_velocity == Vec2{})
        return;
    for (std::size_t i = 0; i < body.shape_materials.size(); ++i)
        traits.surfaces.push_back(surface_of(body, i));
    traits.surfaces.push_back(
        {body.friction, body.restitution, body.sensor, body.one_way, body.surface_velocity});
    const auto is_sensor = [&](const Piece& piece) { return traits.surface(piece.shape).sensor; };
    const Surface first =
        traits.surface(std::ranges::min(body.shape.pieces(), {}, is_sensor).shape);
    traits.friction = first.friction;
    traits.restitution = first.restitution;
    traits.sensor = first.sensor;
    if (body.type == BodyType::dynamic) blend_surfaces(traits);
}

}  // namespace

void BodyTable::add(BodyIndex index, const BodySettings& body, double angle, Vec2 gravity) {
    const bool fixed = body.type == BodyType::fixed;
    const Kind kind = body.kind.value_or(fixed ? Kind::terrain : Kind::prop);
    const bool faces_its_angle = kind != Kind::player || body.gravity_scale * gravity == Vec2{};
    traits_.put(index, {.name = body.name,
                        .gravity_scale = body.gravity_scale,
                        .kind = kind,
                        .faces_its_angle = faces_its_angle});
    reshape(index, body);
    if (fixed) {
        fixed_.insert(index);
    } else {
        movers_.push_back(index);
    }
    if (!faces_its_angle || body.pitch != 0 || body.pitch_limit != default_pitch_limit)
        set_orientation(index, angle, facing(kind, body.pitch_limit, body.pitch, body.pose.angle));
}

BodySettings BodyTable::settings_of(BodyIndex body) const {
    const BodyTraits& traits = traits_[body];
    const Surface own = traits.surface(traits.surfaces.size());
    BodySettings settings{.name = traits.name,
                          .shape = traits.shape,
                          .friction = own.friction,
                          .restitution = own.restitution,
                          .sensor = own.sensor,
                          .one_way = own.one_way,
                          .surface_velocity = own.velocity};
    for (std::size_t i = 0; i + 1 < traits.surfaces.size(); ++i) {
        const Surface& surface = traits.surfaces[i];
        Material& material = settings.shape_materials.emplace_back();
        material.friction = surface.friction;
        material.restitution = surface.restitution;
        material.sensor = surface.sensor;
        material.one_way = surface.one_way;
        material.surface_velocity = surface.velocity;
    }
    return settings;
}

void BodyTable::reshape(BodyIndex index, const BodySettings& body) {
    set_shape(body, traits_.edit(index));
}

void BodyTable::retire(std::span<const BodyIndex> bodies) {
    for (const BodyIndex body : bodies) {
        BodyTraits& traits = traits_.edit(body);
        if (traits.filter != 0) filters_.release(traits.filter);
        traits = {.name = std::move(traits.name),
                  .kind = traits.kind,
                  .faces_its_angle = traits.faces_its_angle};
    }
    std::vector<BodyIndex> gone(bodies.begin(), bodies.end());
    std::ranges::sort(gone);
    std::erase_if(movers_, [&](BodyIndex body) { return std::ranges::binary_search(gone, body); });
}

void BodyTable::set_filter(BodyIndex body, const Filter& filter) {
    if (traits_[body].filter != 0) {
        filters_.edit(traits_[body].filter) = filter;
    } else {
        traits_.edit(body).filter = filters_.add(filter);
    }
}

Orientation BodyTable::orientation(BodyIndex body, double angle) const {
    const auto found = orientations_.find(body);
    if (found == orientations_.end())
        return facing(traits_[body].kind, default_pitch_limit, 0, angle);
    auto [orientation, stored_angle] = found->second;
    if (angle != stored_angle && traits_[body].faces_its_angle)
        orientation.swivel(angle - stored_angle);
    return orientation;
}

void BodyTable::set_orientation(BodyIndex body, double angle, const Orientation& orientation) {
    orientations_[body] = {orientation, angle};
    if (!std::ranges::binary_search(movers_, body)) ++fixed_turns_;
}

}  // namespace shapekit
