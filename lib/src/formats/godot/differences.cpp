#include "formats/godot/differences.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/words.h"
#include "geometry/vector.h"

namespace shapekit::godot {
namespace {

struct Setting {
    std::string_view key;
    Vec2 usual;              ///< A number or a flag is its x.
    bool is_tuning = false;  ///< Whether it only tunes Godot's solver, so that no asset misses it.
};

constexpr auto of_rigid_bodies = std::to_array<Setting>({{"constant_force"},
                                                         {"constant_torque"},
                                                         {"applied_force"},
                                                         {"applied_torque"},
                                                         {"custom_integrator"},
                                                         {"sleeping"}});
constexpr auto of_static_bodies = std::to_array<Setting>({{"constant_angular_velocity"}});
constexpr auto of_areas = std::to_array<Setting>({{"space_override"},
                                                  {"gravity_space_override"},
                                                  {"linear_damp_space_override"},
                                                  {"angular_damp_space_override"}});
/// These are for `move_and_slide`, which a script calls.
constexpr auto of_characters =
    std::to_array<Setting>({{"velocity", {}, true},
                            {"motion_mode", {}, true},
                            {"up_direction", {0, -1}, true},
                            {"slide_on_ceiling", {1}, true},
                            {"wall_min_slide_angle", {0.261799}, true},
                            {"floor_stop_on_slope", {1}, true},
                            {"floor_constant_speed", {}, true},
                            {"floor_block_on_wall", {1}, true},
                            {"floor_max_angle", {0.785398}, true},
                            {"floor_snap_length", {1}, true},
                            {"platform_on_leave", {}, true},
                            {"platform_floor_layers", {0xffffffff}, true},
                            {"platform_wall_layers", {}, true},
                            {"safe_margin", {0.08}, true},
                            {"collision/safe_margin", {0.08}, true}});
constexpr auto of_all_bodies = std::to_array<Setting>({{"collision_priority", {1}, true}});
constexpr auto of_colliders = std::to_array<Setting>({{"one_way_collision_margin", {1}, true}});
constexpr auto of_shapes = std::to_array<Setting>({{"custom_solver_bias", {}, true}});
constexpr auto of_joints = std::to_array<Setting>({{"softness", {}, true}, {"bias", {}, true}});

double as_number(const Value& value) {
    return value.text == "true" ? 1 : parse_number(value.text).value_or(0);
}

void note_settings(Importer& importer, const Properties& values,
                   std::span<const Setting> settings) {
    for (const Setting& setting : settings) {
        const Value* value = values.find(setting.key);
        if (value == nullptr || (setting.is_tuning && !importer.is_level())) continue;
        const std::vector<Value> items = value->items();
        const Vec2 given = items.size() == 2 ? Vec2{as_number(items[0]), as_number(items[1])}
                                             : Vec2{as_number(*value), 0};
        if (!(length(given - setting.usual) < 1e-5))
            importer.set_aside(fmt::format("`{}` setting", setting.key), value->place);
    }
}

std::span<const Setting> unread_settings(const Node& node) {
    if (node.role == Role::collider) return of_colliders;
    if (node.role == Role::joint) return of_joints;
    if (node.body == BodyClass::rigid) return of_rigid_bodies;
    if (node.body == BodyClass::area) return of_areas;
    if (node.body == BodyClass::character) return of_characters;
    return of_static_bodies;
}

}  // namespace

void note_unread_settings(Importer& importer, const Node& node) {
    const Properties values(importer, *node.definition);
    note_settings(importer, values, unread_settings(node));
    if (node.role == Role::body) note_settings(importer, values, of_all_bodies);
}

void note_unread_settings(Importer& importer, const Resource& shape) {
    note_settings(importer, {importer, *shape.section}, of_shapes);
}

void LevelDifferences::add(const Placed& node, const BodyHead& head) {
    if (!importer_.is_level()) return;
    if (!world_) world_ = node.viewport;
    if (*world_ != node.viewport)
        importer_.leave_out("viewport of a body", head.place, 1,
                            "in Godot it has a world of its own; here all bodies are in one");
    if (head.type != BodyType::dynamic && node.carrier != nullptr &&
        node.carrier->type == BodyType::dynamic)
        importer_.leave_out("attachment of a body to a rigid body above it", head.place, 1,
                            "here it stays where it starts");
    if (!is_godot_3_ && head.layers &&
        (head.type == BodyType::dynamic || node.node->body == BodyClass::character))
        add_mover(head);
}

/// In Godot 4 a rigid body is not pushed by what its own mask leaves out, even if that stops at it.
void LevelDifferences::add_mover(const BodyHead& head) {
    constexpr std::size_t most_to_compare = 256;  // Far more than sixteen groups can tell apart.
    const Layers own = head.layers.value_or(Layers{});
    const bool is_dynamic = head.type == BodyType::dynamic;
    if (movers_.size() == most_to_compare || !movers_.emplace(own, is_dynamic).second) return;
    for (const auto& [other, is_other_dynamic] : movers_) {
        if (sees(own, other) == sees(other, own)) continue;
        if (!(sees(own, other) ? is_other_dynamic : is_dynamic)) continue;
        importer_.warn(Rule::unsupported, head.place,
                       fmt::format("{} and a body on the layers {:#b} push each other here, but "
                                   "in Godot only one of them is pushed",
                                   quote(head.name), other.belongs_to),
                       "only one has the other in its collision mask");
        return;
    }
}

/// Godot adds the bounces of a pair, where the engine here takes the larger.
void LevelDifferences::add_bounce(const BodyHead& head, const Material& material) {
    const double bounce = material.restitution.value_or(0);
    if (!importer_.is_level() || has_told_bounce_ || bounce <= 0 || bounce >= 1) return;
    is_bouncy_dynamic_ = is_bouncy_dynamic_ || head.type == BodyType::dynamic;
    if (bouncy_ == nullptr) bouncy_ = &head;
    if (bouncy_ == &head || !is_bouncy_dynamic_) return;
    has_told_bounce_ = true;
    importer_.warn(Rule::unsupported, head.place,
                   fmt::format("{} and {} both bounce: Godot adds the two where such bodies meet, "
                               "and here the larger is taken",
                               quote(bouncy_->name), quote(head.name)));
}

}  // namespace shapekit::godot
