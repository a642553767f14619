#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <tuple>

#include "formats/export/balance.h"
#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "formats/unity/prefab_text.h"
#include "geometry/mass.h"

// A prefab: a game object for each body under one root, and its physics materials as sub-assets.

namespace shapekit {
namespace unity {
namespace {

/// Layers 1 to 5 are Unity's own.
constexpr std::size_t built_in_layers = 5;

/// A body's colliders, and how Unity is to weigh them.
struct Weighing {
    std::vector<Part> parts;
    bool by_density = false;  ///< Or else they share its mass out evenly.
};

/// As Unity adds the parts up, overlaps and all.
MassProperties summed(std::span<const Part> parts, bool by_density) {
    const bool has_solids = !leading_surface(parts).sensor;
    MassProperties sum;
    for (const Part& part : parts) {
        if (part.surface.sensor && has_solids) continue;
        const MassProperties own = measure_part(part);
        const double density = by_density ? part.surface.density : 1;
        sum = combined(sum, {density * own.area, own.centroid, density * own.inertia});
    }
    return sum;
}

bool is_centered(const EngineBody& body, const MassProperties& sum) {
    return length(sum.centroid - body.center) <= 1e-4 * std::sqrt(body.inertia / body.mass);
}

/// A prefab has no place for a centre of mass, so densities have to give it.
Weighing weighing_of(const EngineBody& body) {
    if (!body.is_dynamic() || body.mass <= 0) return {body.parts};
    const MassProperties natural = summed(body.parts, true);
    if (is_centered(body, natural) && std::abs(natural.area / body.mass - 1) < 1e-9)
        return {body.parts, true};
    if (is_centered(body, summed(body.parts, false))) return {body.parts};
    Weighing weighing{.by_density = true};
    for (WeighedPart& each : balanced_parts(body, body.parts)) {
        each.part.surface.density = each.mass / measure_part(each.part).area;
        weighing.parts.push_back(std::move(each.part));
    }
    return weighing;
}

void lose_mass_data(const EngineBody& body, const Weighing& weighing, Exported& out) {
    if (!body.is_dynamic() || body.mass <= 0) return;
    const MassProperties there = summed(weighing.parts, weighing.by_density);
    const std::string name = quote(body.settings.name);
    if (!is_centered(body, there))
        out.lose(
            "mass centre", 1,
            fmt::format("set Rigidbody2D.centerOfMass in a script, as to {:.6g}, {:.6g} for {}",
                        body.center.x, body.center.y, name));
    const double inertia = body.mass * there.inertia / there.area;
    if (!body.settings.fixed_rotation && std::abs(inertia / body.inertia - 1) > 0.01)
        out.lose("inertia value", 1,
                 fmt::format("set Rigidbody2D.inertia in a script, as to {:.6g} for {}",
                             body.inertia, name));
    if (body.mass < 1e-4 || body.mass > 1e6)
        out.lose("mass value", 1, "Unity's are from 1e-4 to 1e6");
}

std::string list_text(const Ring& points, std::string_view first, std::string_view rest) {
    std::string text;
    for (const Vec2 point : points)
        text += fmt::format("{}- {}\n", text.empty() ? first : rest, point_text(point));
    return text;
}

/// Adds what is its own to `fields`. A box or a capsule must be upright.
UnityClass describe_collider(const Part& part, PropertyLines& fields) {
    const Ring& points = part.points;
    const bool has_center = part.is_round() || part.kind == PartKind::box;
    fields.add("m_Offset", has_center ? part.pose.position : Vec2{});
    if (part.kind == PartKind::circle) {
        fields.add("serializedVersion", 2).add("m_Radius", part.radius());
        return {58, "CircleCollider2D"};
    }
    if (part.kind == PartKind::capsule) {
        fields.add("m_Size", part.size).add("m_Direction", 0);
        return {70, "CapsuleCollider2D"};
    }
    if (part.kind == PartKind::box) {
        fields.add("serializedVersion", 2).add("m_Size", part.size).add("m_EdgeRadius", 0);
        return {61, "BoxCollider2D"};
    }
    if (part.kind == PartKind::polygon) {
        fields.add_lines("  m_Points:\n    m_Paths:\n" + list_text(points, "    - ", "      "));
        return {60, "PolygonCollider2D"};
    }
    Ring chain = points;
    if (part.kind == PartKind::loop) {
        chain.insert(chain.begin(), points.back());
        chain.insert(chain.end(), {points[0], points[1]});
    }
    fields.add("m_EdgeRadius", 0).add_text("m_Points", {});
    fields.add_lines(list_text({chain.begin() + 1, chain.end() - 1}, "  ", "  "));
    fields.add("m_AdjacentStartPoint", chain.front()).add("m_AdjacentEndPoint", chain.back());
    fields.add_flag("m_UseAdjacentStartPoint", true).add_flag("m_UseAdjacentEndPoint", true);
    return {68, "EdgeCollider2D"};
}

class PrefabWriter {
public:
    PrefabWriter(const Blueprint& level, Exported& out)
        : level_(level),
          out_(out),
          prefab_(level.options.name),
          layers_(layer_table(level, 32 - built_in_layers)) {
        if (!layers_) out.lose("filter rule", 1, "the filters need more layers than Unity has");
    }

    std::string write() && {
        std::vector<std::pair<PrefabText::Node, std::int64_t>> bodies;
        bodies.reserve(level_.bodies.size());
        for (const EngineBody& body : level_.bodies) bodies.push_back(add_body(body));
        std::optional<PrefabText::Node> world;
        for (const JointSettings& joint : level_.joints) {
            if (!joint.a && !world) {
                world = prefab_.add_node(0, "World");
                add_rigidbody(*world, level_.body_a(joint), 0);
            }
            write_joint(level_, joint, joint.a ? bodies[*joint.a].first : world.value_or(0),
                        bodies[joint.b].second, prefab_, out_);
        }
        for (const auto& [name, position] : level_.points) prefab_.add_node(0, name, {position});
        return prefab_.finish();
    }

private:
    /// What a game object's colliders have in common: an angle, a solid side and a belt's speed.
    using Holder = std::tuple<double, double, double, double>;

    static std::size_t unity_layer(std::size_t layer) {
        return layer == 0 ? 0 : layer + built_in_layers;
    }

    std::uint32_t excluded_by(std::size_t layer) const {
        std::uint32_t bits = 0;
        for (std::size_t other = 0; layers_ && other < layers_->masks.size(); ++other) {
            if ((layers_->masks[layer] >> other & 1U) == 0) bits |= 1U << unity_layer(other);
        }
        return bits;
    }

    std::int64_t add_rigidbody(PrefabText::Node node, const EngineBody& body,
                               std::uint32_t excluded) {
        constexpr int freeze_rotation = 4;
        const BodySettings& own = body.settings;
        PropertyLines fields;
        fields.add("serializedVersion", 4).add("m_BodyType", 2 - static_cast<int>(own.type));
        fields.add_flag("m_Simulated", true)
            .add_flag("m_UseAutoMass", weighing_.by_density && body.is_dynamic());
        fields.add("m_Mass", body.mass > 0 ? body.mass : 1).add("m_LinearDrag", own.damping);
        fields.add("m_AngularDrag", own.angular_damping).add("m_GravityScale", own.gravity_scale);
        if (excluded != 0) fields.add_mask("m_ExcludeLayers", excluded);
        fields.add_flag("m_SleepingMode", level_.world.sleep)
            .add_flag("m_CollisionDetection", true);
        fields.add("m_Constraints", own.fixed_rotation ? freeze_rotation : 0);
        return prefab_.add_component(node, {50, "Rigidbody2D"}, fields);
    }

    std::int64_t material_for(const PartSurface& surface) {
        const auto [entry, is_new] =
            materials_.try_emplace({surface.friction, surface.restitution});
        if (is_new)
            entry->second = prefab_.add_asset(
                {62, "PhysicsMaterial2D"},
                PropertyLines()
                    .add_text("m_Name", fmt::format("Surface{}", materials_.size()))
                    .add("friction", surface.friction)
                    .add("bounciness", surface.restitution));
        return entry->second;
    }

    /// A collider turns only with its game object, and a belt runs along that one's x axis.
    Holder holder_of(const EngineBody& body, const Part& part) {
        const PartSurface& surface = part.surface;
        const Vec2 side = surface.sensor ? Vec2{} : surface.one_way;
        if (side != surface.one_way) out_.lose("one-way sensor side");
        const double speed = surface.sensor ? 0 : belt_speed(surface.velocity, level_.up_in(body));
        if (speed != 0 && side != Vec2{})
            out_.lose("conveyor", 1, "in Unity it cannot be one-way too");
        if (speed == 0 || side != Vec2{}) return {part.pose.angle, side.x, side.y, 0};
        return {portable::atan2(surface.velocity.y / speed, surface.velocity.x / speed), 0, 0,
                speed};
    }

    void add_effector(PrefabText::Node node, const Holder& holder) {
        const auto [angle, x, y, speed] = holder;
        PropertyLines fields;
        fields.add_flag("m_Enabled", true).add_flag("m_UseColliderMask", false);
        if (speed != 0) {
            fields.add("m_Speed", speed).add("m_SpeedVariation", 0).add("m_ForceScale", 0.1);
            fields.add_flag("m_UseFriction", true).add_flag("m_UseBounce", true);
            prefab_.add_component(node, {252, "SurfaceEffector2D"}, fields);
        } else if (x != 0 || y != 0) {
            fields.add("m_RotationalOffset",
                       (portable::atan2(-x, y) - angle) * 180 / std::numbers::pi);
            fields.add_flag("m_UseOneWay", true).add_flag("m_UseOneWayGrouping", true);
            fields.add("m_SurfaceArc", 180);
            fields.add_flag("m_UseSideFriction", true).add_flag("m_UseSideBounce", true);
            prefab_.add_component(node, {251, "PlatformEffector2D"}, fields);
        }
    }

    void add_collider(PrefabText::Node node, const Part& part, bool has_effector) {
        PropertyLines fields;
        fields.add_flag("m_Enabled", true);
        fields.add("m_Density", weighing_.by_density ? part.surface.density : 1);
        fields.add_reference("m_Material", material_for(part.surface));
        fields.add_flag("m_IsTrigger", part.surface.sensor)
            .add_flag("m_UsedByEffector", has_effector);
        const UnityClass type = describe_collider(part, fields);
        prefab_.add_component(node, type, fields);
    }

    std::pair<PrefabText::Node, std::int64_t> add_body(const EngineBody& body) {
        const BodySettings& own = body.settings;
        const std::size_t layer =
            layers_ ? layers_->layers[static_cast<std::size_t>(&body - level_.bodies.data())] : 0;
        const PrefabText::Node node = prefab_.add_node(0, own.name, own.pose, unity_layer(layer));
        weighing_ = weighing_of(body);
        lose_mass_data(body, weighing_, out_);
        const std::int64_t rigidbody = add_rigidbody(node, body, excluded_by(layer));
        if (own.velocity != Vec2{} || own.angular_velocity != 0)
            out_.lose("starting speed", 1, "in Unity a script sets it");
        std::map<Holder, PrefabText::Node> holders{{Holder{}, node}};
        for (const Part& part : weighing_.parts) {
            const Holder holder = holder_of(body, part);
            const double angle = std::get<0>(holder);
            const auto [entry, is_new] = holders.try_emplace(holder);
            if (is_new) {
                entry->second = prefab_.add_node(node, fmt::format("Shapes{}", holders.size() - 1),
                                                 {{}, angle}, unity_layer(layer));
                add_effector(entry->second, holder);
            }
            for (const Part& upright : upright_in(part, angle))
                add_collider(entry->second, upright, holder != Holder{angle, 0, 0, 0});
        }
        return {node, rigidbody};
    }

    const Blueprint& level_;
    Exported& out_;
    PrefabText prefab_;
    std::optional<LayerTable> layers_;
    Weighing weighing_;  ///< Of the body in hand.
    std::map<std::pair<double, double>, std::int64_t> materials_;
};

}  // namespace
}  // namespace unity

Result<void> write_unity(const Blueprint& level, Exported& out) {
    out.content = unity::PrefabWriter(level, out).write();
    out.lose("collision exception", level.apart.size());
    lose_world_settings(level, {0, -9.81}, 50, out);
    return {};
}

}  // namespace shapekit
