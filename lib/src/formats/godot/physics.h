#pragma once

#include <span>
#include <string_view>

#include "formats/godot/project.h"
#include "formats/godot/properties.h"
#include "formats/godot/resources.h"

// What Godot's physics server makes of the settings of a body.

namespace shapekit::godot {

/// Godot's classes of `CollisionObject2D`, by how they behave.
enum class BodyClass : std::uint8_t { none, area, fixed, animatable, character, rigid };

BodyClass body_class(std::string_view type);

BodyType body_type(const Properties& body, BodyClass kind, bool is_godot_3);

EngineRules engine_rules(const Project& project, bool is_godot_3);

/// From the keys `collision_layer` and `collision_mask` after `prefix`.
Layers layers_of(const Importer& importer, const Properties& values, BodyClass kind,
                 std::string_view prefix = {});

/// Whether a stops at b, or reports it. In Godot 4 the reverse need not hold.
bool sees(const Layers& a, const Layers& b);

/// Of the `PhysicsMaterial` at `key`.
Material material_at(Resources& resources, const Properties& values, std::string_view key);

/// A node's type, material, layers and motion. `angle` is that of its pose.
BodyHead head_of(Resources& resources, const Project& project, const Properties& body,
                 BodyClass kind, bool is_godot_3, double angle);

/// Where Godot 4 balances these shapes: it weighs the origin of each by its bounding box.
Vec2 automatic_center_of_mass(std::span<const Figure> figures);

}  // namespace shapekit::godot
