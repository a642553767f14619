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

Material inherited(Material own, const Material& outer) {
    if (!own.density) own.density = outer.density;
    if (!own.friction) own.friction = outer.friction;
    if (!own.restitution) own.restitution = outer.restitution;
    if (!own.sensor) own.sensor = outer.sensor;
    return own;
}

Material material_of(const AssetBody& body, std::size_t shape) {
    return body.shape_materials.empty() ? body.material
                                        : inherited(body.shape_materials[shape], body.material);
}

}  // namespace shapekit
