#include "formats/export/blueprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/findings.h"
#include "base/limits.h"
#include "formats/export/exporting.h"
#include "formats/export/reshape.h"
#include "formats/export/separations.h"
#include "formats/mending.h"
#include "geometry/vector.h"
#include "geometry/weights.h"

namespace shapekit {
namespace {

/// As the engine does. A caller's asset may have faulty shapes, which have no mass to speak of.
void weigh(EngineBody& body) {
    const BodySettings& given = body.settings;
    const std::span<const Piece> pieces = given.shape.pieces();
    if (!Compound::from_pieces({pieces.begin(), pieces.end()})) return;
    const MassProperties own = measure_in_layers(
        given.shape, densities_of(given.shape, given.shape_materials, given.density, given.sensor));
    body.mass = given.mass.value_or(own.area);
    body.center = given.center_of_mass.value_or(own.centroid);
    const Vec2 moved = body.center - own.centroid;
    body.inertia = given.inertia.value_or(body.mass * (own.inertia / own.area + dot(moved, moved)));
    // Rounding would show in the output.
    const double noise = 1e-12 * std::sqrt(own.inertia / own.area);
    for (double* value : {&body.center.x, &body.center.y}) {
        if (std::abs(*value) < noise) *value = 0;
    }
}

JointSettings settled(JointSettings joint) {
    const Vec2 apart = joint.anchor_b - joint.anchor_a;
    joint.axis = length(joint.axis) > 0 ? joint.axis / length(joint.axis) : Vec2{1, 0};
    if (joint.type == JointType::prismatic || joint.type == JointType::wheel) {
        joint.anchor_a += dot(apart, joint.axis) * joint.axis;
    } else {
        joint.axis = {1, 0};
    }
    const bool has_length = joint.type == JointType::distance;
    joint.length = has_length ? joint.length.value_or(length(apart)) : 0;
    if (joint.spring && !joint.spring->target) joint.spring->target = joint.length;
    if (has_length && joint.spring) joint.length = joint.spring->target;
    if (has_length && joint.limits && joint.limits->lower == joint.limits->upper) {
        joint.length = joint.limits->lower;  // It is a rod.
        joint.limits.reset();
        joint.spring.reset();
        joint.motor.reset();
    }
    return joint;
}

Result<void> fit_all(Asset& asset, double meter, Exported& losses) {
    const Standard standard{
        .y_axis = asset.y_axis, .target = Target::box2d, .target_scale = 1 / meter};
    for (AssetBody& body : asset.bodies) {
        const Result<bool> lost_detail = fit_to_box2d(body, standard);
        if (!lost_detail) return lost_detail.error();
        if (*lost_detail)
            losses.lose("fine detail", 1, "Box2D keeps nothing under 2 cm wide; check the scale");
    }
    return {};
}

}  // namespace

void Exported::lose(std::string_view what, std::size_t count, std::string what_to_do) {
    count_loss(*this, what, count);
    if (count > 0 && !what_to_do.empty()) help.emplace(what, std::move(what_to_do));
}

Vec2 EngineBody::to_world(Vec2 point) const {
    return settings.pose.position + Rotation::of(settings.pose.angle)(point);
}

Vec2 EngineBody::to_local(Vec2 point) const {
    return Rotation::of(settings.pose.angle).inverse()(point - settings.pose.position);
}

Vec2 Blueprint::up_in(const EngineBody& body) const {
    const Vec2 up = gravity != Vec2{} ? -gravity : Vec2{0, y_axis == YAxis::up ? 1.0 : -1.0};
    return Rotation::of(body.settings.pose.angle).inverse()(up);
}

const EngineBody& Blueprint::body_a(const JointSettings& joint) const {
    static const EngineBody ground{{.type = BodyType::fixed}};
    return joint.a ? bodies[*joint.a] : ground;
}

Result<Blueprint> make_blueprint(Asset asset, LevelNotes notes, const EngineNeeds& needs,
                                 const ExportOptions& options, Exported& losses) {
    if (needs.y_axis.value_or(asset.y_axis) != asset.y_axis) {
        transform(asset, 1, true);
        transform(notes, 1, true);
    }
    if (needs.is_box2d) {
        const Result<void> fitted = fit_all(asset, notes.world.units_per_meter.value_or(1), losses);
        if (!fitted) return fitted.error();
    }
    for (AssetBody& body : asset.bodies) {
        if (needs.is_catalogue && !body.type) body.type = BodyType::dynamic;
        if (body.shapes.empty()) losses.lose("empty shape list");
    }
    Level level = make_level(std::move(asset), notes);
    Separations separations = separations_of(level);
    if (separations.pairs.size() > limits::joints)
        return failure(error_at(Rule::limit, {},
                                "the filter tables keep more than 2 million pairs apart",
                                "use groups, or one sub-group for all that never collide"));
    Blueprint made{.options = options,
                   .apart = std::move(separations.pairs),
                   .points = level.points,
                   .world = level.world,
                   .gravity = level.gravity(),
                   .y_axis = level.y_axis};
    std::map<std::uint32_t, int> groups;
    for (LevelBody& from : level.bodies) {
        const bool has_group = separations.is_all_apart[made.bodies.size()];
        EngineBody& body = made.bodies.emplace_back(EngineBody{std::move(from.settings)});
        body.parts = parts_of(body.settings, from.shapes);
        if (body.settings.type != BodyType::fixed || needs.weighs_all) weigh(body);
        if (has_group)
            body.group = groups
                             .try_emplace(body.settings.filter.group_id.value_or(0),
                                          -1 - static_cast<int>(groups.size()))
                             .first->second;
    }
    std::ranges::transform(level.joints, std::back_inserter(made.joints), settled);
    if (options.outlines && needs.has_chains) {
        if (const Result<void> done = outline_static_bodies(made, losses); !done)
            return done.error();
    }
    return made;
}

std::optional<LayerTable> layer_table(const Blueprint& level, std::size_t most) {
    using LayerKey = std::tuple<GroupMask, GroupMask, int>;
    std::vector<LayerKey> keys{{Filter{}.belongs_to, Filter{}.collides_with, 0}};
    LayerTable table;
    for (const EngineBody& body : level.bodies) {
        const Filter& filter = body.settings.filter;
        const LayerKey key{filter.belongs_to, filter.collides_with, body.group};
        table.layers.push_back(
            static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin()));
        if (table.layers.back() == keys.size()) keys.push_back(key);
        if (keys.size() > most) return std::nullopt;
    }
    for (const auto& [belongs_to, collides_with, group] : keys) {
        std::uint32_t& mask = table.masks.emplace_back();
        for (std::size_t other = 0; other < keys.size(); ++other) {
            const auto [is, meets, other_group] = keys[other];
            if ((collides_with & is) != 0 && (belongs_to & meets) != 0 &&
                (group == 0 || group != other_group))
                mask |= 1U << other;
        }
    }
    return table;
}

void lose_world_settings(const Blueprint& level, Vec2 usual_gravity, double usual_rate,
                         Exported& losses) {
    if (std::ranges::none_of(level.bodies, &EngineBody::is_dynamic)) return;
    if (level.world.gravity && length(level.gravity - usual_gravity) > 1e-3 * length(usual_gravity))
        losses.lose("gravity setting", 1,
                    fmt::format("set the project's to {}, {}", plain_number(level.gravity.x),
                                plain_number(level.gravity.y)));
    if (level.world.rate.value_or(usual_rate) != usual_rate)
        losses.lose("step rate", 1,
                    fmt::format("set the project's to {} a second", level.world.rate.value_or(0)));
}

}  // namespace shapekit
