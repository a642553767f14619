#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "formats/godot/scene_text.h"
#include "geometry/vector.h"

// A Godot 4 scene: a node for each body and joint, under one root.

namespace shapekit {
namespace godot {
namespace {

/// Whether groups can be layers as they are: here both of a pair must see the other, and in Godot
/// one is enough.
bool are_groups_layers(const Blueprint& level) {
    std::set<std::pair<GroupMask, GroupMask>> filters;
    for (const EngineBody& body : level.bodies) {
        if (body.group != 0) return false;
        const Filter& own = body.settings.filter;
        if (!filters.emplace(own.belongs_to, own.collides_with).second) continue;
        for (const auto& [belongs_to, collides_with] : filters) {
            if (((own.collides_with & belongs_to) != 0) != ((collides_with & own.belongs_to) != 0))
                return false;
        }
    }
    return true;
}

/// Whether one node can have both: Godot keeps these on the body.
bool share_a_node(const PartSurface& a, const PartSurface& b) {
    return a.sensor == b.sensor &&
           (a.sensor || (a.friction == b.friction && a.restitution == b.restitution &&
                         a.velocity == b.velocity));
}

/// Godot takes the lesser friction of a pair, and adds up its bounces.
void lose_pair_rules(const Blueprint& level, Exported& out) {
    std::set<double> frictions;
    std::size_t bouncy = 0;
    bool is_bouncy_dynamic = false;
    for (const EngineBody& body : level.bodies) {
        bool bounces = false;
        for (const Part& part : body.parts) {
            if (part.surface.sensor) continue;
            if (part.surface.friction > 0) frictions.insert(part.surface.friction);
            bounces = bounces || (part.surface.restitution > 0 && part.surface.restitution < 1);
        }
        bouncy += bounces ? 1 : 0;
        is_bouncy_dynamic = is_bouncy_dynamic || (bounces && body.is_dynamic());
    }
    if (frictions.size() > 1 && std::ranges::any_of(level.bodies, &EngineBody::is_dynamic))
        out.lose("friction rule", 1, "in Godot a pair has its lesser friction, not the mean");
    if (bouncy > 1 && is_bouncy_dynamic)
        out.lose("bounce rule", 1, "in Godot a pair has the sum of its bounces, not the larger");
}

class BodyWriter {
public:
    BodyWriter(const Blueprint& level, SceneText& scene, Exported& out)
        : level_(level), scene_(scene), out_(out) {
        if (are_groups_layers(level)) return;
        layers_ = layer_table(level, 32);
        if (layers_) {
            out.lose("group numbering", 1, "each filter has a layer, so the same pairs collide");
        } else {
            out.lose("filter rule", 1, "in Godot a pair collides if either has the other's layer");
        }
    }

    /// Gives its node's name, or nothing if that is an area.
    std::string add(const EngineBody& body) {
        constexpr auto types =
            std::to_array<std::string_view>({"StaticBody2D", "AnimatableBody2D", "RigidBody2D"});
        body_ = &body;
        const BodySettings& own = body.settings;
        const std::string name = scene_.claim_name(own.name);
        const PartSurface main = leading_surface(body.parts);
        const bool is_area = main.sensor && !body.is_dynamic();
        scene_.add_node(name, is_area ? "Area2D" : types.at(static_cast<std::size_t>(own.type)),
                        ".", own.pose);
        set_layers();
        if (!is_area) set_surface(main);
        if (body.is_dynamic()) set_motion();
        if (is_area && own.type != BodyType::fixed) out_.lose("kinematic body type");
        if (!body.is_dynamic() && (own.velocity != Vec2{} || own.angular_velocity != 0))
            out_.lose("kinematic speed", 1, "in Godot a script moves such a body");
        add_parts(name, main, is_area);
        return is_area ? "" : name;
    }

private:
    void set_layers() {
        const Filter& filter = body_->settings.filter;
        std::uint32_t layer = filter.belongs_to;
        std::uint32_t mask = filter.collides_with;
        if (layers_) {
            const std::size_t number =
                layers_->layers[static_cast<std::size_t>(body_ - level_.bodies.data())];
            layer = 1U << number;
            mask = layers_->masks[number];
        }
        if (layer != 1) scene_.set_text("collision_layer", std::to_string(layer));
        if (mask != 1) scene_.set_text("collision_mask", std::to_string(mask));
    }

    void set_surface(const PartSurface& surface) {
        scene_.set_text(
            "physics_material_override",
            scene_.resource("PhysicsMaterial", fmt::format("friction = {}\nbounce = {}",
                                                           plain_number(surface.friction),
                                                           plain_number(surface.restitution))));
        if (surface.velocity == Vec2{}) return;
        if (body_->is_dynamic()) {
            out_.lose("conveyor");
        } else {
            scene_.set("constant_linear_velocity",
                       Rotation::of(body_->settings.pose.angle)(surface.velocity));
        }
    }

    void set_motion() {
        constexpr int custom = 1;   // Of `center_of_mass_mode`.
        constexpr int replace = 1;  // The project's damping.
        const BodySettings& own = body_->settings;
        if (body_->mass > 0) {
            scene_.set("mass", body_->mass);
            scene_.set("center_of_mass_mode", custom);
            scene_.set("center_of_mass", body_->center);
            if (!own.fixed_rotation) scene_.set("inertia", body_->inertia);
        }
        if (own.gravity_scale != 1) scene_.set("gravity_scale", own.gravity_scale);
        if (!level_.world.sleep) scene_.set_text("can_sleep", "false");
        if (own.fixed_rotation) scene_.set_text("lock_rotation", "true");
        if (own.velocity != Vec2{}) scene_.set("linear_velocity", own.velocity);
        scene_.set("linear_damp_mode", replace);
        scene_.set("linear_damp", own.damping);
        if (own.angular_velocity != 0) scene_.set("angular_velocity", own.angular_velocity);
        scene_.set("angular_damp_mode", replace);
        scene_.set("angular_damp", own.angular_damping);
    }

    /// Sensors go in an area below the body, and a static body's other surfaces in more bodies.
    void add_parts(const std::string& name, const PartSurface& main, bool is_area) {
        std::vector<std::pair<PartSurface, std::vector<const Part*>>> children;
        shape_count_ = 0;
        for (const Part& part : body_->parts) {
            const bool fits = share_a_node(part.surface, main);
            const bool is_static = body_->settings.type == BodyType::fixed;
            if (part.surface.sensor ? is_area : fits || !is_static) {
                if (!fits) out_.lose("shape material");
                add_part(part, name);
                continue;
            }
            auto child = std::ranges::find_if(
                children, [&](const auto& each) { return share_a_node(each.first, part.surface); });
            if (child == children.end()) child = children.insert(child, {part.surface, {}});
            child->second.push_back(&part);
        }
        NameClaims names;
        for (const auto& [surface, parts] : children) {
            const std::string child = names.claim(surface.sensor ? "Sensor" : "Surface");
            scene_.add_node(child, surface.sensor ? "Area2D" : "StaticBody2D", name);
            set_layers();
            if (!surface.sensor) set_surface(surface);
            for (const Part* part : parts) add_part(*part, fmt::format("{}/{}", name, child));
        }
    }

    /// A one-way node is solid from its own -y.
    void add_part(const Part& part, std::string_view parent) {
        const Vec2 side = part.surface.one_way;
        if (side == Vec2{} || part.surface.sensor) {
            if (side != Vec2{}) out_.lose("one-way sensor side");
            add_shape(part, 0, parent);
            return;
        }
        const double angle = portable::atan2(side.x, -side.y) + 0.0;
        for (const Part& upright : upright_in(part, angle)) {
            add_shape(upright, angle, parent);
            scene_.set_text("one_way_collision", "true");
        }
    }

    /// The part is in a frame that is turned by `angle`.
    void add_shape(const Part& part, double angle, std::string_view parent) {
        const std::string name = fmt::format("Shape{}", shape_count_++);
        const auto add_primitive = [&](std::string_view type, const std::string& properties) {
            scene_.add_node(name, "CollisionShape2D", parent,
                            {Rotation::of(angle)(part.pose.position), angle + part.pose.angle});
            scene_.set_text("shape", scene_.resource(type, properties));
        };
        const auto array_of = [](const Ring& points) {
            return fmt::format("PackedVector2Array({})", coordinates(points, ", ", ", "));
        };
        const std::string radius = "radius = " + plain_number(part.radius());
        if (part.kind == PartKind::circle) {
            add_primitive("CircleShape2D", radius);
        } else if (part.kind == PartKind::capsule) {
            add_primitive("CapsuleShape2D", radius + "\nheight = " + plain_number(part.size.y));
        } else if (part.kind == PartKind::box) {
            add_primitive("RectangleShape2D", "size = " + vector_text(part.size));
        } else if (part.kind == PartKind::chain) {
            Ring ends;
            for (std::size_t i = 1; i + 2 < part.points.size(); ++i)
                ends.insert(ends.end(), {part.points[i], part.points[i + 1]});
            add_primitive("ConcavePolygonShape2D", "segments = " + array_of(ends));
        } else {
            scene_.add_node(name, "CollisionPolygon2D", parent, {{}, angle});
            if (part.kind == PartKind::loop) scene_.set("build_mode", 1);
            scene_.set_text("polygon", array_of(part.points));
        }
    }

    const Blueprint& level_;
    SceneText& scene_;
    Exported& out_;
    std::optional<LayerTable> layers_;  ///< Unset if groups are layers.
    const EngineBody* body_ = nullptr;  ///< The one in hand.
    std::size_t shape_count_ = 0;       ///< Of that one, so far.
};

}  // namespace
}  // namespace godot

Result<void> write_godot(const Blueprint& level, Exported& out) {
    godot::SceneText scene;
    godot::BodyWriter writer(level, scene, out);
    std::vector<std::string> nodes;
    nodes.reserve(level.bodies.size());
    for (const EngineBody& body : level.bodies) nodes.push_back(writer.add(body));
    godot::write_joints(level, nodes, scene, out);
    for (const auto& [name, position] : level.points)
        scene.add_node(scene.claim_name(name), "Marker2D", ".", {position});
    out.content = scene.finish();
    out.lose("collision exception", level.apart.size());
    godot::lose_pair_rules(level, out);
    lose_world_settings(level, {0, 980}, 60, out);
    return {};
}

}  // namespace shapekit
