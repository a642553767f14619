#include "formats/godot/physics.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "formats/import/flatten.h"
#include "geometry/vector.h"
#include "polygon/region.h"

namespace shapekit::godot {
namespace {

// The bits of `Layers::extra`.
constexpr std::uint64_t passive_bit = 1;  ///< Nothing stops it, so its mask has no say in Godot 4.
constexpr std::uint64_t area_bit = 2;
constexpr std::uint64_t not_monitoring_bit = 4;
constexpr std::uint64_t not_monitorable_bit = 8;

/// Whether a heeds b, if their layers match. Only an area heeds an area.
bool heeds(const Layers& a, const Layers& b) {
    if ((a.extra & not_monitoring_bit) != 0) return false;
    return (b.extra & area_bit) == 0 ||
           ((a.extra & area_bit) != 0 && (b.extra & not_monitorable_bit) == 0);
}

bool collide_in_godot_3(const Layers& a, const Layers& b) {
    return either_sees_the_other(a, b) && (heeds(a, b) || heeds(b, a));
}

bool collide_in_godot_4(const Layers& a, const Layers& b) {
    // Two passive bodies meet only if a scene makes one of them move.
    if ((a.extra & b.extra & passive_bit) != 0) return either_sees_the_other(a, b);
    return sees(a, b) || sees(b, a);
}

/// Godot 3's `mode`.
enum RigidMode : std::uint8_t { rigid_mode, static_mode, character_mode, kinematic_mode };

int mode_of(const Properties& body, bool is_godot_3) {
    // In Godot 4 a script may have a variable of that name.
    if (!is_godot_3 && body.find("script") != nullptr) return rigid_mode;
    return body.choice("mode", 4);
}

/// `key` is "linear_damp" or "angular_damp".
double damping_of(const Properties& body, const std::string& key, double usual, bool is_godot_3) {
    const std::optional<double> own = body.number(key);
    if (is_godot_3) return std::max(own.value_or(-1) >= 0 ? own.value_or(0) : usual, 0.0);
    const bool replaces = body.choice(key + "_mode", 2) == 1;
    return std::max(own.value_or(0) + (replaces ? 0 : usual), 0.0);
}

Motion motion_of(const Properties& body, const Project& project, bool is_godot_3) {
    Motion motion{
        .velocity = body.vector("linear_velocity").value_or(Vec2{}),
        .angular_velocity = body.number("angular_velocity").value_or(0),
        .mass = body.number("mass").value_or(1),
        .damping = damping_of(body, "linear_damp", project.damping, is_godot_3),
        .angular_damping = damping_of(body, "angular_damp", project.angular_damping, is_godot_3),
        .gravity_scale = body.number("gravity_scale").value_or(1),
        .fixed_rotation = mode_of(body, is_godot_3) == character_mode ||
                          (!is_godot_3 && body.flag("lock_rotation"))};
    if (motion.mass <= 0) motion.mass = 1;  // Godot refuses to set it.
    if (motion.fixed_rotation) motion.angular_velocity = 0;
    if (const double inertia = body.number("inertia").value_or(0); inertia > 0)
        motion.inertia = inertia;
    if (body.choice("center_of_mass_mode", 2) == 1)
        motion.center_of_mass = body.vector("center_of_mass").value_or(Vec2{});
    return motion;
}

}  // namespace

BodyClass body_class(std::string_view type) {
    // The classes that extensions derive from these mostly end in their names.
    if (type.ends_with("Area2D")) return BodyClass::area;
    if (type.ends_with("StaticBody2D")) return BodyClass::fixed;
    if (type.ends_with("AnimatableBody2D")) return BodyClass::animatable;
    if (type.ends_with("CharacterBody2D") || type.ends_with("KinematicBody2D"))
        return BodyClass::character;
    if (type.ends_with("RigidBody2D") || type == "PhysicalBone2D") return BodyClass::rigid;
    return BodyClass::none;
}

BodyType body_type(const Properties& body, BodyClass kind, bool is_godot_3) {
    if (kind == BodyClass::area || kind == BodyClass::fixed) return BodyType::fixed;
    if (kind != BodyClass::rigid) return BodyType::kinematic;
    if (!is_godot_3 && body.flag("freeze"))
        return body.number("freeze_mode") == 1 ? BodyType::kinematic : BodyType::fixed;
    const int mode = mode_of(body, is_godot_3);
    if (mode == static_mode) return BodyType::fixed;
    return mode == kinematic_mode ? BodyType::kinematic : BodyType::dynamic;
}

EngineRules engine_rules(const Project& project, bool is_godot_3) {
    // Godot has only pixels. Its two default gravities make a metre 10 of them, and 100.
    const double pull = length(project.gravity);
    return {.gravity = project.gravity,
            .units_per_meter = pull > 0 ? std::clamp(std::round(pull / 9.8), 10.0, 100.0) : 100,
            .rate = project.rate,
            .material = {.friction = 1},
            .friction_mixing = FrictionMixing::minimum,
            .motion = {.mass = 1,
                       .damping = std::max(project.damping, 0.0),
                       .angular_damping = std::max(project.angular_damping, 0.0)},
            .collide = is_godot_3 ? collide_in_godot_3 : collide_in_godot_4};
}

Layers layers_of(const Importer& importer, const Properties& values, BodyClass kind,
                 std::string_view prefix) {
    Layers layers{values.bits(std::string(prefix) + "collision_layer"),
                  values.bits(std::string(prefix) + "collision_mask")};
    if (!importer.is_level()) return layers;
    if (kind == BodyClass::fixed || kind == BodyClass::animatable) layers.extra = passive_bit;
    if (kind == BodyClass::area)
        layers.extra = area_bit | (values.flag("monitoring", true) ? 0 : not_monitoring_bit) |
                       (values.flag("monitorable", true) ? 0 : not_monitorable_bit);
    return layers;
}

bool sees(const Layers& a, const Layers& b) {
    return (a.extra & passive_bit) == 0 && (a.collides_with & b.belongs_to) != 0 && heeds(a, b);
}

Material material_at(Resources& resources, const Properties& values, std::string_view key) {
    const Value* reference = values.find(key);
    const Resource* found =
        reference != nullptr ? resources.find(*reference, "material", Severity::warning) : nullptr;
    if (found == nullptr) return {};
    Importer& importer = resources.importer();
    const Properties material(importer, *found->section);
    const double bounce = material.number("bounce").value_or(0);
    const bool is_absorbent = material.flag("absorbent");
    if (importer.is_level() && material.flag("rough"))
        importer.set_aside("use of a rough material", found->section->place, 1,
                           "its friction is kept, but does not win over a lower one");
    if (importer.is_level() && is_absorbent && bounce > 0)
        importer.set_aside("use of an absorbent material", found->section->place, 1,
                           "it does not bounce, but takes nothing from the bounce of others");
    return {.friction = material.number("friction").value_or(1),
            .restitution = is_absorbent ? 0 : bounce};
}

BodyHead head_of(Resources& resources, const Project& project, const Properties& body,
                 BodyClass kind, bool is_godot_3, double angle) {
    BodyHead head{.type = body_type(body, kind, is_godot_3),
                  .material = material_at(resources, body, "physics_material_override")};
    if (kind == BodyClass::area) head.material.sensor = true;
    if (is_godot_3 && (kind == BodyClass::fixed || kind == BodyClass::rigid)) {
        // Before materials, Godot 3.0 had these on the body.
        if (const auto friction = body.number("friction")) head.material.friction = friction;
        if (const auto bounce = body.number("bounce")) head.material.restitution = bounce;
    }
    if (kind == BodyClass::fixed || kind == BodyClass::animatable) {
        const Vec2 belt = body.vector("constant_linear_velocity").value_or(Vec2{});
        if (belt != Vec2{})
            head.material.surface_velocity = Affine::rotation(-angle).direction(belt);
    }
    const bool is_frozen = kind == BodyClass::rigid && head.type != BodyType::dynamic;
    head.layers = layers_of(resources.importer(), body, is_frozen ? BodyClass::fixed : kind);
    if (head.type == BodyType::dynamic) head.motion = motion_of(body, project, is_godot_3);
    // No contact turns a character, even once a scene has made it dynamic.
    if (kind == BodyClass::character) head.motion.fixed_rotation = true;
    return head;
}

Vec2 automatic_center_of_mass(std::span<const Figure> figures) {
    Vec2 moment;
    double weight = 0;
    for (const Figure& figure : figures) {
        const Flattened outline = sketch(contours_of(figure.form), figure.transform);
        if (outline.rings.empty()) continue;
        const Bounds box = bounds_of(outline.rings);
        const double area = (box.max.x - box.min.x) * (box.max.y - box.min.y);
        if (!(area > 0) || !std::isfinite(area)) continue;
        weight += area;
        moment += area * (figure.transform.offset - figures.front().transform.offset);
    }
    return weight > 0 ? figures.front().transform.offset + moment / weight : Vec2{};
}

}  // namespace shapekit::godot
