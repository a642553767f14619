#include "formats/godot/physics.h"

#include <fmt/core.h>

#include "base/words.h"
#include "formats/godot/properties.h"

namespace shapekit::godot {
namespace {

BodyType rigid_body_type(const Properties& body) {
    if (body.flag("freeze"))
        return body.number("freeze_mode") == 1 ? BodyType::kinematic : BodyType::fixed;
    const std::optional<double> mode = body.number("mode");  // Godot 3.
    if (mode == 1) return BodyType::fixed;
    return mode == 3 ? BodyType::kinematic : BodyType::dynamic;
}

std::optional<BodyType> body_type(std::string_view type, const Properties& body) {
    if (type == "StaticBody2D" || type == "Area2D") return BodyType::fixed;
    if (type == "RigidBody2D" || type == "PhysicalBone2D") return rigid_body_type(body);
    if (type == "CharacterBody2D" || type == "AnimatableBody2D" || type == "KinematicBody2D")
        return BodyType::kinematic;
    return {};
}

Material body_material(Importer& importer, Resources& resources, const Section& node) {
    const Value* reference = node.property("physics_material_override");
    if (reference == nullptr) return {};
    if (resources.is_out_of_reach(*reference)) {
        importer.warn(Rule::missing_file, reference->place,
                      fmt::format("the material {} is missing or binary, and is left out",
                                  quote(resources.path_of(*reference))));
        return {};
    }
    const Resource* material = resources.find(*reference);
    if (material == nullptr) return {};
    const Properties values(importer, *material->section);
    // An absorbent material takes its bounce away from the other's.
    return {.friction = values.number("friction").value_or(1),
            .restitution = values.flag("absorbent") ? 0 : values.number("bounce").value_or(0)};
}

}  // namespace

BodyHead physics_of(Importer& importer, Resources& resources, const Section& node) {
    const std::string type = node.field("type");
    BodyHead head{.type = body_type(type, {importer, node}),
                  .material = body_material(importer, resources, node),
                  .place = node.place};
    if (type == "Area2D") head.material.sensor = true;
    if (const Value* mass = node.property("mass")) importer.leave_out("mass", mass->place);
    return head;
}

}  // namespace shapekit::godot
