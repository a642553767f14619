#include "world/checks.h"

#include <fmt/core.h>

#include <numbers>

#include "base/limits.h"
#include "world/objects.h"
#include "world/particles/occupancy.h"

namespace shapekit {
namespace {

constexpr double largest = std::numeric_limits<double>::max();

// Single precision holds these, and their inverses.
constexpr double least_mass = 1e-30;
constexpr double most_mass = 1e30;

/// Remembers the first fault among an owner's settings.
class SettingsChecker {
public:
    explicit SettingsChecker(std::string_view owner = {}, std::string_view name = {})
        : owner_(owner), name_(name) {}

    void require(bool holds, std::string_view fault) {
        if (!holds && fault_.empty()) fault_ = fault;
    }

    void within(std::string_view key, double value, double least, double most) {
        if (value >= least && value <= most) return;
        refuse(key, value, fmt::format("from {:g} to {:g}", least, most));
    }

    void finite(std::string_view key, double value) {
        if (!std::isfinite(value)) refuse(key, value, "finite");
    }

    void not_negative(std::string_view key, double value) {
        finite(key, value);
        if (value < 0) refuse(key, value, "0 or more");
    }

    void positive(std::string_view key, double value, double most = largest) {
        finite(key, value);
        if (value <= 0) refuse(key, value, "above 0");
        within(key, value, 0, most);
    }

    void coordinate(std::string_view key, double value) {
        within(key, value, -limits::coordinate, limits::coordinate);
    }

    void point(std::string_view key, Vec2 value) {
        coordinate(key, value.x);
        coordinate(key, value.y);
    }

    void passes(const Result<void>& result) {
        if (!result) require(false, result.error().message);
    }

    void filter(const Filter& value) {
        if (value.table) passes(value.table->check(value));
    }

    void object(const std::shared_ptr<GameObject>& value) {
        require(!Objects::is_taken(value.get()), "its object already belongs to something else");
    }

    Result<void> result() const {
        if (fault_.empty()) return {};
        return Error{Errc::invalid_argument,
                     owner_.empty() ? fault_ : fmt::format("{} '{}': {}", owner_, name_, fault_)};
    }

private:
    void refuse(std::string_view key, double value, std::string_view wanted) {
        require(false, fmt::format("{} is {}; it must be {}", key, value, wanted));
    }

    std::string_view owner_;
    std::string_view name_;
    std::string fault_;
};

void check_terrain(SettingsChecker& check, const Terrain& terrain, bool map_view) {
    const HeightMap& map = terrain.height_map;
    check.require(!map_view || terrain.points.empty(), "terrain points are for the side view");
    check.require(map_view || map.heights.empty(), "terrain heights are for the map view");
    check.not_negative("terrain friction", terrain.friction);
    check.object(terrain.object);
    for (const Vec2 point : terrain.points) check.point("a terrain point", point);
    if (map.heights.empty()) return;

    check.require(map.columns > 0 && map.heights.size() % map.columns == 0,
                  fmt::format("{} terrain heights do not fill rows of {} columns",
                              map.heights.size(), map.columns));
    check.require(map.heights.size() <= limits::cells,
                  fmt::format("the terrain has more than the limit of {} heights", limits::cells));
    check.point("terrain origin", map.origin);
    check.within("terrain cell", map.cell, 1 / limits::coordinate, limits::coordinate);
    for (const double height : map.heights) check.coordinate("a terrain height", height);
}

void check_materials(SettingsChecker& check, const BodySettings& body) {
    check.point("one_way", body.one_way);
    check.point("surface_velocity", body.surface_velocity);
    check.point("center_of_mass", body.center_of_mass.value_or(Vec2{}));
    check.positive("inertia", body.inertia.value_or(1));
    if (body.shape_materials.empty()) return;
    for (const Piece& piece : body.shape.pieces())
        check.require(piece.shape < body.shape_materials.size(),
                      "shape_materials must be empty, or have one for each shape");
    for (const Material& material : body.shape_materials) {
        check.not_negative("a shape's density", material.density.value_or(0));
        check.not_negative("a shape's friction", material.friction.value_or(0));
        check.within("a shape's restitution", material.restitution.value_or(0), 0, 1);
        check.point("a shape's one_way", material.one_way.value_or(Vec2{}));
        check.point("a shape's surface_velocity", material.surface_velocity.value_or(Vec2{}));
    }
}

void check_grid(SettingsChecker& check, const GridSettings& grid) {
    if (grid.cell) check.positive("grid cell", *grid.cell, limits::coordinate);
    if (!grid.bounds) return;
    const Vec2 size = grid.bounds->max - grid.bounds->min;
    check.point("grid origin", grid.bounds->min);
    for (const double side : {size.x, size.y})
        check.positive("grid size", side, 2 * limits::coordinate);
    if (grid.cell) check.passes(check_cell_count(*grid.bounds, *grid.cell));
}

void check_path(SettingsChecker& check, const BodyPath& path, BodyType type) {
    check.require(type == BodyType::kinematic, "only a kinematic body can follow a path");
    check.require(path.points.size() >= 2, "its path needs at least two points");
    for (const Vec2 point : path.points) check.point("a path's point", point);
    check.within("path speed", path.speed, 1 / limits::coordinate, limits::coordinate);
    check.within("path wait", path.wait, 0, limits::coordinate);
}

void check_pose(SettingsChecker& check, const Pose& pose, std::optional<double> elevation,
                bool map_view) {
    check.point("position", pose.position);
    check.finite("angle", pose.angle);
    check.require(map_view || !elevation, "elevation is for the map view");
    check.coordinate("elevation", elevation.value_or(0));
}

}  // namespace

Result<void> check_finite(std::string_view name, std::string_view key, Vec2 value,
                          std::optional<Vec2> point) {
    SettingsChecker check("body", name);
    check.finite(key, value.x);
    check.finite(key, value.y);
    check.point("point", point.value_or(Vec2{}));
    return check.result();
}

Result<void> check_mass(std::string_view name, double mass) {
    SettingsChecker check("body", name);
    check.positive("mass", mass);
    check.within("mass", mass, least_mass, most_mass);
    return check.result();
}

Result<void> check_placement(std::string_view name, const Pose& pose,
                             std::optional<double> elevation, bool map_view) {
    SettingsChecker check("body", name);
    check_pose(check, pose, elevation, map_view);
    return check.result();
}

Result<void> check_settings(const WorldSettings& settings) {
    const bool map_view = settings.view == View::map;
    SettingsChecker check;
    check.positive("rate", settings.rate);
    check.positive("units_per_meter", settings.units_per_meter);
    check.not_negative("threads", settings.threads);
    check.require(!map_view || !settings.gravity, "the map view takes map_gravity, not gravity");
    check.require(map_view || !settings.map_gravity, "map_gravity is for the map view");
    check.finite("gravity", settings.gravity.value_or(Vec2{}).x);
    check.finite("gravity", settings.gravity.value_or(Vec2{}).y);
    check.coordinate("map_gravity", settings.map_gravity.value_or(0));
    check_terrain(check, settings.terrain, map_view);
    check_grid(check, settings.grid);
    return check.result();
}

Result<void> check_settings(const BodySettings& body, bool map_view) {
    SettingsChecker check("body", body.name);
    check.require(!body.shape.pieces().empty(), "its shape has no pieces");
    check_pose(check, body.pose, body.elevation, map_view);
    check.finite("velocity", body.velocity.x);
    check.finite("velocity", body.velocity.y);
    check.finite("angular_velocity", body.angular_velocity);
    if (body.type == BodyType::dynamic)
        check.positive(body.mass ? "mass" : "density", body.mass.value_or(body.density));
    check.not_negative("friction", body.friction);
    check.within("restitution", body.restitution, 0, 1);
    check_materials(check, body);
    check.not_negative("damping", body.damping);
    check.not_negative("angular_damping", body.angular_damping);
    check.finite("gravity_scale", body.gravity_scale);
    check.positive("height", body.height, limits::coordinate);
    check.finite("pitch", body.pitch);
    check.within("pitch_limit", body.pitch_limit, 0, std::numbers::pi / 2);
    check.within("step_height", body.step_height, 0, limits::coordinate);
    check.within("max_slope", body.max_slope.value_or(0), 0, std::numbers::pi / 2);
    if (body.path) check_path(check, *body.path, body.type);
    check.filter(body.filter);
    check.object(body.object);
    return check.result();
}

Result<void> check_settings(const JointSettings& joint) {
    SettingsChecker check("joint", joint.name);
    check.point("anchor_a", joint.anchor_a);
    check.point("anchor_b", joint.anchor_b);
    check.point("axis", joint.axis);
    check.require(length(joint.axis) > 0, "its axis has no direction");
    check.require(joint.type != JointType::weld || (!joint.limits && !joint.motor),
                  "a weld takes neither limits nor a motor");
    check.require(joint.type == JointType::distance || !joint.length,
                  "length is for a distance joint");
    check.within("length", joint.length.value_or(0), 0, limits::coordinate);
    const bool is_rod =
        joint.type == JointType::distance && !joint.limits && !joint.spring && !joint.motor;
    check.require(!is_rod || joint.length.value_or(length(joint.anchor_b - joint.anchor_a)) > 0,
                  "a rod needs a length; a revolute joint holds two points together");
    if (joint.limits) {
        check.coordinate("the lower limit", joint.limits->lower);
        check.within("the upper limit", joint.limits->upper, joint.limits->lower,
                     limits::coordinate);
    }
    if (joint.motor) {
        check.coordinate("the motor's speed", joint.motor->speed);
        check.not_negative("the motor's max_force", joint.motor->max_force);
    }
    if (joint.spring) {
        check.not_negative("the spring's hertz", joint.spring->hertz);
        check.not_negative("the spring's damping_ratio", joint.spring->damping_ratio);
        check.coordinate("the spring's target", joint.spring->target.value_or(0));
    }
    check.not_negative("break_force", joint.break_force.value_or(0));
    check.not_negative("break_torque", joint.break_torque.value_or(0));
    return check.result();
}

Result<void> check_settings(const EmitterSettings& emitter, bool map_view, std::size_t bodies) {
    SettingsChecker check("emitter", emitter.name);
    check.require(!emitter.from || *emitter.from < bodies, "from is not the id of a body");
    check.require(!emitter.from || (!emitter.region && !emitter.elevation),
                  "from decides where particles start, so it takes no region or elevation");
    if (emitter.region) {
        check.point("region", emitter.region->min);
        check.point("region", emitter.region->max);
        check.not_negative("the region's width", emitter.region->max.x - emitter.region->min.x);
        check.not_negative("the region's height", emitter.region->max.y - emitter.region->min.y);
    }
    check.point("position", emitter.position);
    check.require(map_view || !emitter.elevation, "elevation is for the map view");
    check.coordinate("elevation", emitter.elevation.value_or(0));
    check.coordinate("angle", emitter.angle.value_or(0));
    check.coordinate("pitch", emitter.pitch);
    check.within("spread", emitter.spread.value_or(0), 0, limits::coordinate);
    check.within("speed", emitter.speed, 0, limits::coordinate);
    check.within("count", static_cast<double>(emitter.count), 0, limits::particles);
    check.not_negative("per_second", emitter.per_second);
    check.within("radius", emitter.radius, 1 / limits::coordinate, limits::coordinate);
    check.within("mass", emitter.mass, least_mass, most_mass);
    check.positive("lifetime", emitter.lifetime.value_or(1));
    check.within("restitution", emitter.restitution, 0, 1);
    check.coordinate("gravity_scale", emitter.gravity_scale);
    check.filter(emitter.filter);
    check.object(emitter.object);
    return check.result();
}

}  // namespace shapekit
