#include "scene/as_level.h"

#include <shapekit/decompose.h>

#include <algorithm>
#include <map>

#include "base/findings.h"
#include "base/limits.h"
#include "formats/content.h"
#include "formats/import_keys.h"
#include "formats/load.h"
#include "geometry/vector.h"
#include "scene/reading.h"
#include "world/terrain_line.h"

namespace shapekit {
namespace {

/// A scene keeps only pieces, so a box is known by its right angles.
std::optional<Box> box_of_ring(const Ring& ring) {
    if (ring.size() != 4) return std::nullopt;
    Vec2 across = ring[1] - ring[0];
    Vec2 up = ring[2] - ring[1];
    const double slack = 1e-9 * std::min(length(across), length(up));
    if (length(ring[0] + up - ring[3]) > slack || std::abs(dot(across, up)) > slack * length(up))
        return std::nullopt;
    if (std::abs(across.x) * length(up) < std::abs(up.x) * length(across)) std::swap(across, up);
    return Box{{length(across), length(up)},
               {.offset = (ring[0] + ring[2]) / 2,
                .angle = portable::atan2(across.y / across.x, 1) + 0.0}};
}

Shape shape_of_piece(const Piece& piece, YAxis axis) {
    if (piece.is_circle()) return Circle{piece.radius, piece.center};
    if (const std::optional<Box> box = box_of_ring(piece.vertices)) return *box;
    Polygon polygon{piece.vertices};
    if (axis == YAxis::down) std::ranges::reverse(polygon.vertices);
    return polygon;
}

/// What differs from the defaults.
Material stated_material(const BodySettings& body) {
    const BodySettings usual;
    const auto stated = [&](auto member) {
        return body.*member == usual.*member ? std::nullopt : std::optional(body.*member);
    };
    return {stated(&BodySettings::density),     stated(&BodySettings::friction),
            stated(&BodySettings::restitution), stated(&BodySettings::sensor),
            stated(&BodySettings::one_way),     stated(&BodySettings::surface_velocity)};
}

class LevelOfScene {
public:
    LevelOfScene(const LoadOptions& options, LevelNotes& notes, LeftOut& left_out)
        : options_(options), notes_(notes), left_out_(left_out) {}

    Result<Asset> make(const SceneReading& reading) && {
        const SceneData& scene = reading.scene;
        set_world(scene.settings);
        std::vector<std::optional<BodyId>> ids;
        for (const BodyGroup& group : scene.groups.all()) {
            for (std::uint32_t copy = 0; copy < group.count; ++copy)
                ids.push_back(add_body(group.body(copy)));
            lose("action list", group.script ? group.count : 0);
        }
        if (const Result<void> added = add_terrain(scene.settings); !added) return added.error();
        for (JointSettings joint : scene.joints) {
            const std::optional<BodyId> b = ids[joint.b];
            const bool is_whole = b && (!joint.a || ids[*joint.a]);
            lose("joint", is_whole ? 0 : 1);
            if (joint.a) joint.a = ids[*joint.a];
            joint.b = b.value_or(0);
            if (is_whole) notes_.joints.push_back(std::move(joint));
        }
        for (const auto& [name, position] :
             std::map(reading.points.values.begin(), reading.points.values.end()))
            notes_.points.push_back({std::string(name), position});
        lose("emitter", scene.emitters.size());
        lose("expectation", scene.expectations.size());
        return std::move(asset_);
    }

private:
    void lose(const char* what, std::size_t count) {
        if (count > 0) left_out_[what] += count;
    }

    void set_world(const WorldSettings& settings) {
        const bool is_map = settings.view == View::map;
        const Vec2 gravity =
            is_map ? Vec2{} : settings.gravity.value_or(Vec2{0, -10 * settings.units_per_meter});
        asset_.y_axis = options_.check.y_axis.value_or(gravity.y > 0 ? YAxis::down : YAxis::up);
        notes_.world = {gravity, settings.units_per_meter, std::nullopt, settings.sleep};
        if (settings.rate != WorldSettings{}.rate) notes_.world.rate = settings.rate;
        lose("map view's ground", is_map ? 1 : 0);
    }

    Result<void> add_terrain(const WorldSettings& settings) {
        if (settings.view == View::map || settings.terrain.points.empty()) return {};
        const Result<Compound> solid = terrain_solid(settings);
        if (!solid) return solid.error();
        add_body({.name = "terrain",
                  .shape = *solid,
                  .type = BodyType::fixed,
                  .friction = settings.terrain.friction,
                  .filter = {all_groups, all_groups}});
        return {};
    }

    /// Nothing if it has no shape that is wanted.
    std::optional<BodyId> add_body(BodySettings from) {
        AssetBody body{std::move(from.name), {}, from.pose, from.type, stated_material(from)};
        for (const Piece& piece : from.shape.pieces()) {
            const Material own =
                from.shape_materials.empty() ? Material{} : from.shape_materials[piece.shape];
            if (options_.importing.solid && own.sensor.value_or(from.sensor)) continue;
            body.shapes.push_back(shape_of_piece(piece, asset_.y_axis));
            if (!from.shape_materials.empty()) body.shape_materials.push_back(own);
            asset_.max_vertices =
                std::max(asset_.max_vertices, static_cast<int>(piece.vertices.size()));
        }
        if (body.shapes.empty()) return std::nullopt;
        if (std::optional<std::uint32_t>& id = from.filter.group_id)
            id = group_ids_.try_emplace(*id, static_cast<std::uint32_t>(group_ids_.size()))
                     .first->second;
        if (!from.filter.table) from.filter.group_id.reset();
        lose("path", from.path ? 1 : 0);
        lose("walking setting", from.step_height > 0 || from.max_slope ? 1 : 0);
        asset_.bodies.push_back(std::move(body));
        notes_.bodies.push_back(
            {{from.velocity, from.angular_velocity, from.mass, from.center_of_mass, from.inertia,
              from.damping, from.angular_damping, from.gravity_scale, from.fixed_rotation},
             std::move(from.filter)});
        return static_cast<BodyId>(asset_.bodies.size() - 1);
    }

    const LoadOptions& options_;
    LevelNotes& notes_;
    LeftOut& left_out_;
    Asset asset_;
    std::map<std::uint32_t, std::uint32_t> group_ids_;  ///< A level's count from 0.
};

}  // namespace

Result<CheckedAsset> read_scene_as_level(std::string_view content, const std::string& name,
                                         const LoadOptions& options, LevelNotes& notes,
                                         LeftOut& left_out) {
    const Result<Document> document =
        FileContent(content, name, limits::scene_bytes).take_document();
    if (!document) return document.error();
    References references(name, References::make_store(options.check));
    SceneReading reading(*document, references, ScenePurpose::run);
    read_scene(reading);
    Findings findings = reading.take_findings();
    ImportOptions idle = options.importing;
    idle.solid = false;
    if (!import_entries(idle).empty())
        findings.push_back({Rule::bad_value, Severity::warning, Location{name},
                            "options for other tools' files have no effect on a scene",
                            "give them as keys, under its `levels` or `shapes`"});
    if (has_errors(findings)) return failure(std::move(findings));
    Result<Asset> asset = LevelOfScene(options, notes, left_out).make(reading);
    if (!asset) return asset.error();
    if (asset->bodies.empty())
        return failure(error_at(Rule::empty, Location{name}, "the scene has no body to convert"));
    if (const Result<void> scaled = scale_level(*asset, notes, name, options); !scaled)
        return scaled.error();
    return CheckedAsset{*std::move(asset), std::move(findings), references.paths()};
}

}  // namespace shapekit
