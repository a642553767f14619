#include "formats/materials.h"

#include <array>
#include <cmath>

#include "base/hash.h"
#include "base/limits.h"

namespace shapekit {

bool is_valid(const Material& material) {
    const auto sound = [](double value) { return value >= 0 && std::isfinite(value); };
    const double restitution = material.restitution.value_or(0);
    return sound(material.density.value_or(0)) && sound(material.friction.value_or(0)) &&
           sound(restitution) && restitution <= 1;
}

bool is_valid(const Pose& pose) {
    return std::abs(pose.position.x) <= limits::coordinate &&
           std::abs(pose.position.y) <= limits::coordinate &&
           std::abs(pose.angle) <= limits::coordinate;
}

std::uint64_t digest(const Material& material) {
    if (material == Material{}) return 0;
    const std::array values{material.density.value_or(-1), material.friction.value_or(-1),
                            material.restitution.value_or(-1),
                            material.sensor ? static_cast<double>(*material.sensor) : -1};
    return hash_bytes(std::as_bytes(std::span(values)));
}

Material material_of(const AssetBody& body, std::size_t shape) {
    Material material = body.shape_materials.empty() ? Material{} : body.shape_materials[shape];
    if (!material.density) material.density = body.material.density;
    if (!material.friction) material.friction = body.material.friction;
    if (!material.restitution) material.restitution = body.material.restitution;
    if (!material.sensor) material.sensor = body.material.sensor;
    return material;
}

}  // namespace shapekit
