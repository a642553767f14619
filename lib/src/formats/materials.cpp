#include "formats/materials.h"

#include <array>
#include <cmath>

#include "base/hash.h"
#include "base/limits.h"
#include "geometry/vector.h"

namespace shapekit {

bool is_valid(const Material& material) {
    const auto sound = [](double value) { return value >= 0 && std::isfinite(value); };
    const double restitution = material.restitution.value_or(0);
    const auto within = [](const std::optional<Vec2>& v) {
        return is_valid(Pose{v.value_or(Vec2{})});
    };
    return sound(material.density.value_or(0)) && sound(material.friction.value_or(0)) &&
           sound(restitution) && restitution <= 1 && within(material.one_way) &&
           within(material.surface_velocity);
}

bool is_valid(const Pose& pose) {
    return std::abs(pose.position.x) <= limits::coordinate &&
           std::abs(pose.position.y) <= limits::coordinate &&
           std::abs(pose.angle) <= limits::coordinate;
}

std::uint64_t digest(const Material& material) {
    if (material == Material{}) return 0;
    constexpr Vec2 unset{2 * limits::coordinate, 0};
    const Vec2 side = material.one_way.value_or(unset) + Vec2{};  // The sum turns -0 into 0.
    const Vec2 velocity = material.surface_velocity.value_or(unset) + Vec2{};
    const std::array values{material.density.value_or(-1),
                            material.friction.value_or(-1),
                            material.restitution.value_or(-1),
                            material.sensor ? static_cast<double>(*material.sensor) : -1,
                            side.x,
                            side.y,
                            velocity.x,
                            velocity.y};
    return hash_bytes(std::as_bytes(std::span(values)));
}

Material inherited(Material own, const Material& outer) {
    if (!own.density) own.density = outer.density;
    if (!own.friction) own.friction = outer.friction;
    if (!own.restitution) own.restitution = outer.restitution;
    if (!own.sensor) own.sensor = outer.sensor;
    if (!own.one_way) own.one_way = outer.one_way;
    if (!own.surface_velocity) own.surface_velocity = outer.surface_velocity;
    return own;
}

Material material_of(const AssetBody& body, std::size_t shape) {
    return body.shape_materials.empty() ? body.material
                                        : inherited(body.shape_materials[shape], body.material);
}

Material turned(Material material, double angle) {
    for (std::optional<Vec2>* vector : {&material.one_way, &material.surface_velocity}) {
        if (*vector) *vector = Rotation::of(angle)(**vector) + Vec2{};
    }
    return material;
}

Material scaled(Material material, double scale, bool flip) {
    if (material.surface_velocity) *material.surface_velocity = scale * *material.surface_velocity;
    for (std::optional<Vec2>* vector : {&material.one_way, &material.surface_velocity}) {
        if (*vector && flip) (*vector)->y = 0 - (*vector)->y;  // Not -y, which would write -0.
    }
    return material;
}

}  // namespace shapekit
