#include "scene/materials.h"

#include <algorithm>

#include "base/words.h"
#include "formats/materials.h"
#include "formats/one_way.h"
#include "geometry/vector.h"

namespace shapekit {
namespace {

/// The side away from gravity as the scene starts, in the body's frame; +y without gravity.
std::optional<Vec2> up_of(const SceneReading& reading, const BodySettings& body) {
    const WorldSettings& settings = reading.scene.settings;
    if (settings.view == View::map && !reading.view_in_doubt) return std::nullopt;
    const Vec2 gravity = settings.gravity.value_or(Vec2{});
    const Vec2 up = length(gravity) > 0 ? (Vec2{} - gravity) / length(gravity) : Vec2{0, 1};
    return Rotation::of(-body.pose.angle)(up);
}

/// Puts `given` in place of the body's value and of all its shapes'.
template <class T>
void set_for_all(BodySettings& body, T BodySettings::* own, std::optional<T> Material::* of_shape,
                 const std::optional<T>& given) {
    if (!given) return;
    body.*own = *given;
    for (Material& material : body.shape_materials) (material.*of_shape).reset();
}

void read_mass(SceneReading& reading, Node node, BodySettings& body) {
    DocumentReader& reader = reading.reader;
    const bool in_doubt = reader.is_in_doubt(node, "type") ||
                          (node["type"] && !equal_ignoring_case(node["type"].text(), "dynamic"));
    // Other engines mark a body that nothing pushes by a density or a mass of 0.
    const NumberRange weight =
        body.type == BodyType::dynamic && !in_doubt ? above_zero : zero_or_more;
    reading.one_of(node, "density", "mass");
    if (const auto density = reader.number(node["density"], weight); density > 0) {
        set_for_all(body, &BodySettings::density, &Material::density, density);
        body.mass.reset();
    }
    if (const auto mass = reader.number(node["mass"], weight); mass > 0) body.mass = mass;

    if (const auto center = reader.vector(node["center_of_mass"])) {
        body.center_of_mass = center;
        if (body.type == BodyType::fixed)
            reading.no_effect(node["center_of_mass"], "on a static body", "remove it");
    }
    if (const auto inertia = reader.number(node["inertia"], above_zero)) {
        body.inertia = inertia;
        if (body.type != BodyType::dynamic || body.fixed_rotation)
            reading.no_effect(node["inertia"], "on a body that contacts cannot turn", "remove it");
    }
}

}  // namespace

void take_materials(const Material& material, std::span<const Material> of_shapes,
                    BodySettings& body) {
    if (material.density > 0) body.density = material.density.value_or(1);
    body.friction = std::max(material.friction.value_or(body.friction), 0.0);
    body.restitution = std::clamp(material.restitution.value_or(body.restitution), 0.0, 1.0);
    body.sensor = material.sensor.value_or(body.sensor);
    body.one_way = material.one_way.value_or(body.one_way);
    body.surface_velocity = material.surface_velocity.value_or(body.surface_velocity);
    body.shape_materials.assign(of_shapes.begin(), of_shapes.end());
    // A body's density cannot be 0, but that of its shapes can.
    if (material.density != 0) return;
    for (Material& own : body.shape_materials) own = inherited(own, {.density = 0});
}

void read_materials(SceneReading& reading, Node node, BodySettings& body) {
    DocumentReader& reader = reading.reader;
    read_mass(reading, node, body);
    set_for_all(body, &BodySettings::friction, &Material::friction,
                reader.number(node["friction"], zero_or_more));
    set_for_all(body, &BodySettings::restitution, &Material::restitution,
                reader.number(node["restitution"], zero_to_one));
    set_for_all(body, &BodySettings::sensor, &Material::sensor, reader.boolean(node["sensor"]));
    if (node["one_way"])
        set_for_all(body, &BodySettings::one_way, &Material::one_way,
                    read_one_way(reader, node["one_way"], up_of(reading, body)));
    set_for_all(body, &BodySettings::surface_velocity, &Material::surface_velocity,
                reader.vector(node["surface_velocity"]));
}

}  // namespace shapekit
