#include "scene/read_movement.h"

#include <algorithm>
#include <numbers>

#include "geometry/vector.h"
#include "scene/keys.h"

namespace shapekit {
namespace {

/// None, with a finding, unless there are two or more and all are sound.
std::vector<Vec2> read_path_points(DocumentReader& reader, Node list) {
    if (!list || !reader.list(list)) return {};
    if (list.size() < 2 || list.item(0).is_scalar()) {
        reader.expected(list, "two or more points, as in [[0, 0], [0, 4]]");
        return {};
    }
    std::vector<Vec2> points;
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (const auto point = reader.vector(list.item(i))) points.push_back(*point);
    }
    if (points.size() < list.size()) points.clear();
    return points;
}

}  // namespace

std::optional<Vec2> read_velocity(SceneReading& reading, Node velocity, Vec2 fallback) {
    DocumentReader& reader = reading.reader;
    if (!velocity["angle"] && !velocity["speed"]) return reader.vector(velocity, fallback);
    if (velocity["x"] || velocity["y"]) {
        reader.report(Rule::bad_value, velocity, "this velocity is given in two ways",
                      "give `x` and `y`, or `angle` and `speed`");
        return std::nullopt;
    }
    reader.map(velocity, scene_keys::launch);
    const double angle = reading.angle(velocity["angle"]).value_or(0);
    const auto speed = reader.coordinate(reader.required(velocity, "speed"), zero_or_more);
    return speed ? std::optional(Rotation::of(angle)({*speed, 0})) : std::nullopt;
}

void read_walking(SceneReading& reading, Node node, BodySettings& body) {
    DocumentReader& reader = reading.reader;
    const std::size_t before = reader.count();
    body.step_height = reader.coordinate(node["step_height"], zero_or_more).value_or(0);
    body.max_slope = reader.number(node["max_slope"], zero_or_more);
    if (body.max_slope.value_or(0) > std::numbers::pi / 2) {
        reader.expected(node["max_slope"], "at most a quarter turn, 1.57",
                        "angles are in radians: 45 degrees is 0.7854");
    }
    // Nothing else would keep a hero on its feet at a step or on a ramp.
    const std::span<const Piece> pieces = body.shape.pieces();
    const bool may_turn = node["fixed_rotation"] || node["inertia"] || node["angular_velocity"] ||
                          (pieces.size() == 1 && pieces[0].is_circle());
    if (body.kind == Kind::player && (node["step_height"] || node["max_slope"]) && !may_turn)
        body.fixed_rotation = true;
    if (reader.count() != before || can_stand(reading, body)) return;
    for (const std::string_view key : words("step_height", "max_slope")) {
        reading.no_effect(node[key], "on a body that never stands",
                          "only a solid, dynamic body that has weight does");
    }
}

void read_path(SceneReading& reading, Node node, BodySettings& body) {
    DocumentReader& reader = reading.reader;
    const Node given = node["path"];
    if (!reader.map(given, scene_keys::path)) return;
    constexpr auto loops = words("none", "bounce", "repeat");
    BodyPath path{
        .points = read_path_points(reader, reader.required(given, "points")),
        .speed = reader.coordinate(reader.required(given, "speed"), least_length).value_or(1),
        .wait = reader.coordinate(given["wait"], zero_or_more).value_or(0),
        .loop = reader.choice<PathLoop>(given["loop"], loops).value_or(PathLoop::none)};
    if (body.type != BodyType::kinematic) {
        reader.report(Rule::bad_value, given, "only a kinematic body can follow a path",
                      "give the body `type: kinematic`");
        return;
    }
    if (path.points.empty()) return;
    if (body.velocity != Vec2{})
        reading.no_effect(node["velocity"], "on a body that follows a path", "remove one of them");
    const Vec2 first = path.points.front();
    body.pose.position += first;
    for (Vec2& point : path.points) point = point - first;
    if (std::ranges::all_of(path.points, [](Vec2 point) { return point == Vec2{}; }))
        reading.no_effect(given, "while all its points are the same", "move one of them");
    body.path = std::move(path);
}

bool can_stand(const SceneReading& reading, const BodySettings& body) {
    const WorldSettings& settings = reading.scene.settings;
    if (settings.view == View::map) return body.type == BodyType::dynamic;
    return body.type == BodyType::dynamic && !body.sensor && body.gravity_scale != 0 &&
           settings.gravity != Vec2{};
}

}  // namespace shapekit
