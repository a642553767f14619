#include "formats/unity/surfaces.h"

#include <cmath>

namespace shapekit::unity {
namespace {

constexpr std::uint32_t every_layer = 0xffffffff;

/// Effectors act in their game object's frame, less any mirroring.
Vec2 in_body(const Collider& collider, Vec2 direction) {
    return Affine::rotation(collider.entity.pose.angle - collider.body.angle).direction(direction) +
           Vec2{};
}

void apply_platform(Importer& importer, const Property& effector, Collider& collider) {
    if (!effector.either("m_UseOneWay", "m_OneWay").flag(true)) {
        if (!effector.either("m_UseSideFriction", "m_SideFriction").flag() ||
            !effector.either("m_UseSideBounce", "m_SideBounce").flag())
            importer.set_aside("side setting of a PlatformEffector2D", effector.place(), 1,
                               "its sides have the friction and bounce of its top");
        return;
    }
    const Vec2 up = Affine::rotation_in_degrees(effector["m_RotationalOffset"].number()).y;
    if (effector["m_UseOneWayGrouping"].flag())
        importer.set_aside("one-way grouping of a PlatformEffector2D", effector.place(), 1,
                           "each shape decides for itself what may pass");
    const double arc = effector["m_SurfaceArc"].number(180);
    if (arc < 360) collider.figure.material.one_way = in_body(collider, up);
    if (arc != 180 && arc < 360)
        importer.set_aside("surface arc of a PlatformEffector2D", effector.place(), 1,
                           "it is solid for all that comes from above");
}

void apply_conveyor(Importer& importer, const Property& effector, Collider& collider) {
    Material& material = collider.figure.material;
    material.surface_velocity = in_body(collider, {effector["m_Speed"].number(1), 0});
    if (!effector["m_UseBounce"].flag(true)) material.restitution = 0;
    importer.set_aside("force scale of a SurfaceEffector2D", effector.place(), 1,
                       "friction brings a body to the surface's speed");
    if (effector["m_SpeedVariation"].number() != 0)
        importer.set_aside("speed variation of a SurfaceEffector2D", effector.place());
}

void apply_effectors(Importer& importer, const Objects& objects, Collider& collider,
                     Layers& layers) {
    for (const Object* component : collider.entity.effectors) {
        const Property effector = objects.properties(*component);
        if (!effector["m_Enabled"].flag(true)) continue;
        if (effector["m_UseColliderMask"].flag(true)) {
            const std::uint32_t mask = effector["m_ColliderMask"].mask(every_layer);
            if (mask != layers.collides_with) layers.extra |= overrides_matrix;
            layers.collides_with = mask;
        }
        if (component->type() == "PlatformEffector2D") {
            apply_platform(importer, effector, collider);
        } else if (component->type() == "SurfaceEffector2D") {
            apply_conveyor(importer, effector, collider);
        } else {
            importer.set_aside(component->type(), component->place(), 1, "it applies no force");
        }
    }
}

void apply_overrides(const Property& collider, const std::optional<Property>& body,
                     Layers& layers) {
    const auto both = [&](std::string_view key) {
        return std::uint64_t{collider[key].mask() | (body ? (*body)[key].mask() : 0)};
    };
    const std::uint64_t included = both("m_IncludeLayers");
    const std::uint64_t excluded = both("m_ExcludeLayers");
    if ((included | excluded) == 0) return;
    layers.collides_with = (layers.collides_with | included) & ~excluded;
    layers.extra |= overrides_matrix |
                    static_cast<std::uint32_t>(collider["m_LayerOverridePriority"].integer());
}

}  // namespace

std::size_t layer_of(const Objects& objects, const Entity& entity) {
    const Property property = objects.properties(*entity.object)["m_Layer"];
    const auto layer = static_cast<std::size_t>(property.integer());
    if (layer < layer_count) return layer;
    property.expected("from 0 to 31");
    return 0;
}

void describe_surface(Importer& importer, const Objects& objects, Settings& settings,
                      Collider& collider) {
    const Property& own = collider.properties;
    std::optional<Property> body;
    if (const Entity* holder = collider.entity.rigidbody)
        body = objects.properties(*holder->own_rigidbody);

    std::optional<Material> named = settings.material(objects, own["m_Material"]);
    if (!named && body) named = settings.material(objects, (*body)["m_Material"]);
    Material& material = collider.figure.material = named.value_or(settings.default_material());
    if (body && (*body)["m_UseAutoMass"].flag()) material.density = own["m_Density"].number(1);
    if (own["m_IsTrigger"].flag()) material.sensor = true;

    Layers layers = settings.layers(layer_of(objects, collider.entity));
    if (own["m_UsedByEffector"].flag()) apply_effectors(importer, objects, collider, layers);
    apply_overrides(own, body, layers);
    collider.figure.layers = layers;
    if ((own["m_ForceSendLayers"].mask(every_layer) &
         own["m_ForceReceiveLayers"].mask(every_layer)) != every_layer)
        importer.set_aside("force layer mask of a collider", own.place(), 1,
                           "a contact pushes both of its bodies");
}

}  // namespace shapekit::unity
