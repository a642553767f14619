#include "scene/same_level.h"

#include <algorithm>
#include <tuple>

namespace shapekit {
namespace {

bool are_same_pieces(const Compound& a, const Compound& b) {
    const auto parts = [](const Piece& p) {
        return std::tie(p.vertices, p.center, p.radius, p.shape);
    };
    return a.pieces().data() == b.pieces().data() ||
           std::ranges::equal(a.pieces(), b.pieces(), {}, parts, parts);
}

}  // namespace

bool are_same_groups(const BodyGroup& a, const BodyGroup& b) {
    const auto place = [](const BodyGroup& group) {
        return std::tuple(group.count, group.first.type, group.first.elevation.has_value());
    };
    const auto copies = [](const BodyGroup& group) {
        return std::tie(group.columns, group.first_number, group.offset);
    };
    // All that a static body has, besides its shape and its game object.
    const auto body = [](const BodySettings& s) {
        return std::tie(s.name, s.pose, s.velocity, s.angular_velocity, s.density, s.mass,
                        s.friction, s.restitution, s.damping, s.angular_damping, s.gravity_scale,
                        s.fixed_rotation, s.sensor, s.filter, s.kind, s.elevation, s.height,
                        s.pitch, s.pitch_limit, s.one_way, s.surface_velocity, s.shape_materials,
                        s.center_of_mass, s.inertia, s.step_height, s.max_slope);
    };
    if (place(a) != place(b) || !are_same_pieces(a.first.shape, b.first.shape)) return false;
    return a.first.type != BodyType::fixed ||
           (copies(a) == copies(b) && body(a.first) == body(b.first));
}

bool have_same_ground(const WorldSettings& a, const WorldSettings& b) {
    const auto ground = [](const WorldSettings& s) {
        const HeightMap& map = s.terrain.height_map;
        return std::tie(s.view, s.units_per_meter, s.terrain.points, s.terrain.friction,
                        map.heights, map.columns, map.origin, map.cell);
    };
    // Without gravity, even a static player faces the way that it is turned.
    return ground(a) == ground(b) && (a.gravity == Vec2{}) == (b.gravity == Vec2{});
}

std::size_t count_level_groups(const SceneData& scene) {
    std::size_t count = scene.groups.size();
    while (count > 0 && scene.groups[count - 1].first.type != BodyType::fixed) --count;
    return count;
}

bool have_same_level(const SceneData& a, const SceneData& b) {
    const std::size_t count = count_level_groups(a);
    if (!have_same_ground(a.settings, b.settings) || count != count_level_groups(b)) return false;
    const auto is_same = [&](std::size_t i) {
        return i >= count || are_same_groups(a.groups[i], b.groups[i]);
    };
    if (&a.groups.base() != &b.groups.base())
        return std::ranges::all_of(std::views::iota(std::size_t{0}, count), is_same);
    return std::ranges::all_of(a.groups.own(), is_same) &&
           std::ranges::all_of(b.groups.own(), is_same);
}

}  // namespace shapekit
