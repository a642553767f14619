#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "base/limits.h"
#include "base/words.h"
#include "scene/keys.h"
#include "scene/materials.h"
#include "scene/read_levels.h"
#include "scene/read_movement.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;

void report_too_many(DocumentReader& reader, Node node) {
    reader.report(Rule::limit, node, "the scene passes the limit of 2 million bodies");
}

void read_motion(SceneReading& reading, Node node, BodySettings& body) {
    constexpr auto types = words("static", "kinematic", "dynamic");
    DocumentReader& reader = reading.reader;
    body.type = reader.choice<BodyType>(node["type"], types).value_or(body.type);
    Pose& pose = body.pose;
    pose.position = read_position(reading, node["position"], pose.position).value_or(pose.position);
    pose.angle = reading.angle(node["angle"]).value_or(pose.angle);
    body.velocity = read_velocity(reading, node["velocity"], body.velocity).value_or(body.velocity);
    body.angular_velocity =
        reader.coordinate(node["angular_velocity"]).value_or(body.angular_velocity);
    body.damping = reader.number(node["damping"], zero_or_more).value_or(body.damping);
    body.angular_damping =
        reader.number(node["angular_damping"], zero_or_more).value_or(body.angular_damping);
    body.gravity_scale = reader.coordinate(node["gravity_scale"]).value_or(body.gravity_scale);
    body.fixed_rotation = reader.boolean(node["fixed_rotation"]).value_or(body.fixed_rotation);
    if (body.type != BodyType::fixed || (body.velocity == Vec2{} && body.angular_velocity == 0))
        return;
    reading.no_effect(node[body.velocity == Vec2{} ? "angular_velocity" : "velocity"],
                      "on a static body", "make the body kinematic, to move it");
    body.velocity = {};
    body.angular_velocity = 0;
}

void read_game_side(SceneReading& reading, Node node, BodySettings& body) {
    constexpr auto kinds = words("particle", "player", "prop", "terrain");
    DocumentReader& reader = reading.reader;
    body.kind = reader.choice<Kind>(node["kind"], kinds);
    const std::size_t before = reader.count();
    body.elevation = reader.coordinate(node["elevation"]);
    body.height = reader.coordinate(node["height"], above_zero).value_or(body.height);
    if (reader.count() == before) reading.for_map_view(node, words("elevation", "height"));
    if (reading.scene.settings.view == View::side) body.elevation.reset();
    body.pitch = reader.number(node["pitch"], {-quarter_turn, quarter_turn}).value_or(0);
    body.pitch_limit =
        reader.number(node["pitch_limit"], {0, quarter_turn}).value_or(body.pitch_limit);
}

/// One side of a grid of copies; above the limit on bodies if it is too large to hold.
std::uint64_t read_side(DocumentReader& reader, Node side) {
    const double number = number_in(side).value_or(0);
    if (std::isfinite(number) && number > limits::bodies) return limits::bodies + 1;
    return static_cast<std::uint64_t>(reader.integer(side, 1).value_or(1));
}

/// False if the copies would pass the limit on bodies.
bool read_repeat(DocumentReader& reader, Node repeat, BodyGroup& group) {
    if (!reader.map(repeat, scene_keys::repeat)) return true;
    const Node count = reader.required(repeat, "count");
    std::uint64_t columns = 1;
    std::uint64_t rows = 1;
    const bool is_row = count.is_scalar();
    if (is_row) {
        columns = read_side(reader, count);
    } else if (reader.tuple(count, 2, "[columns, rows] or one number")) {
        columns = read_side(reader, count.item(0));
        rows = read_side(reader, count.item(1));
    }
    group.offset = reader.vector(repeat["offset"]).value_or(Vec2{});
    if (group.first_id + columns * rows > limits::bodies) {
        report_too_many(reader, count ? count : repeat);
        return false;
    }
    group.columns = is_row ? 0 : static_cast<std::uint32_t>(columns);
    group.count = static_cast<std::uint32_t>(columns * rows);
    const Vec2 last = group.pose(group.count - 1).position;
    if (std::max(std::abs(last.x), std::abs(last.y)) > limits::coordinate) {
        reader.report(Rule::limit, repeat, "the copies pass the limit of 1e9 on coordinates");
    }
    return true;
}

void take_name(SceneReading& reading, Node node, BodyGroup& group) {
    DocumentReader& reader = reading.reader;
    const Node name = node["name"];
    if (!name) {
        reading.bodies_in_doubt |= reader.is_in_doubt(node, "name") || !node["shape"].is_scalar();
        return;
    }
    if (name.text().empty()) {
        reader.expected(name, "a name");
        reading.bodies_in_doubt = true;
        return;
    }
    group.first.name = name.text();
    if (node["repeat"]) group.first_number = 0;
    const bool is_new = group.first_number
                            ? reading.bodies.add_copies(name.text(), group.first_id, group.count)
                            : reading.bodies.add(name.text(), group.first_id);
    if (!is_new) {
        reader.report(
            Rule::duplicate_key, name,
            fmt::format("another body is already named {}", quote(name.text())),
            reading.bodies.find(name.text()).value_or(group.first_id) < reading.level_bodies
                ? "rename this one, or leave `shape` out to change the level's body"
                : "rename one, or leave the name out to have it numbered");
    } else if (name.text() == "terrain" && !group.first_number && reading.scene.has_terrain()) {
        reader.report(Rule::duplicate_key, name, "the ground is already named 'terrain'",
                      "rename the body");
    }
}

/// Last, so that no number takes a name that the scene gives further down.
void number_unnamed(SceneReading& reading) {
    for (std::size_t i = 0; i < reading.scene.groups.size(); ++i) {
        BodyGroup& group = reading.scene.groups.edit(i);
        if (!group.first.name.empty()) continue;
        const std::string_view stem = reading.body_nodes[i]["shape"].text();
        group.first.name = stem;
        group.first_number = reading.bodies.add_next(stem, group.first_id, group.count);
    }
}

const LoadedBody* find_shape(SceneReading& reading, Node node) {
    const Node shape = reading.reader.required(node, "shape");
    if (shape.is_map()) {
        reading.reader.expected(shape, "a name",
                                "define the shape under `shapes`, and name it here");
        return nullptr;
    }
    const bool is_left_out =
        reading.earlier != nullptr && !reading.shapes.values.contains(shape.text());
    const LoadedBody* const* found =
        reading.find(is_left_out ? reading.earlier->shapes : reading.shapes, shape, "shape");
    return found == nullptr ? nullptr : *found;
}

/// All but the name, the shape, the filter and the copies. What is left out stays as it is.
void read_settings_of(SceneReading& reading, Node node, BodySettings& body) {
    read_motion(reading, node, body);
    read_materials(reading, node, body);
    read_game_side(reading, node, body);
    read_walking(reading, node, body);
    read_path(reading, node, body);
}

void change_level_body(SceneReading& reading, Node node) {
    DocumentReader& reader = reading.reader;
    const std::size_t before = reader.count();
    reader.map(node, scene_keys::body);
    std::optional<BodyId> id;
    if (!reader.is_in_doubt(node, "shape")) id = find_level_body(reading, node);
    BodySettings unknown;  // Takes the keys, so that their faults are still found.
    BodySettings& body = id ? reading.scene.groups.edit(*id).first : unknown;
    if (id) reading.as_in_level.try_emplace(*id, body);
    const std::optional<double> mass = body.mass;
    read_settings_of(reading, node, body);
    body.filter = read_filter(reading, node, body.filter);
    if (body.inertia && !node["inertia"] && (body.mass != mass || node["density"]))
        body.inertia =
            body.mass && mass ? std::optional(*body.inertia * *body.mass / *mass) : std::nullopt;
    reading.bodies_in_doubt |= !id;
    if (!id) return;
    if (node["repeat"])
        reader.report(Rule::bad_value, node["repeat"], "a level's body cannot be repeated",
                      "name it under `shapes`, as in {file: FILE, body: NAME}, and repeat that");
    reading.body_nodes.edit(*id) = node;
    if (reader.count() > before) reading.unsound_groups.insert(*id);
}

bool changes_level_body(const SceneReading& reading, Node node) {
    return (!reading.levels.empty() || reading.levels_in_doubt) && node["name"] && !node["shape"];
}

/// All but its name. False once a limit is passed.
bool read_group(SceneReading& reading, Node node, BodyGroup& group) {
    DocumentReader& reader = reading.reader;
    const LoadedBody* shape = nullptr;
    if (reader.map(node, scene_keys::body)) {
        shape = find_shape(reading, node);
        if (shape != nullptr) group.first.shape = shape->compound;
        if (shape != nullptr) take_materials(shape->material, shape->shape_materials, group.first);
        read_settings_of(reading, node, group.first);
        group.first.filter = read_filter(reading, node);
        if (!read_repeat(reader, node["repeat"], group)) return false;
    }
    if (group.first_id >= limits::bodies) {
        report_too_many(reader, node);
        return false;
    }
    reading.shape_count += shape == nullptr ? 0 : shape->shape_count * group.count;
    if (reading.shape_count > limits::shapes) {
        reader.report(Rule::limit, node, "the scene's bodies pass the limit of 5 million shapes");
        return false;
    }
    return true;
}

/// Adds a group. False once a limit is passed.
bool read_body(SceneReading& reading, Node node) {
    const std::size_t before = reading.reader.count();
    BodyGroup group{.first_id = static_cast<BodyId>(reading.scene.body_count())};
    if (!read_group(reading, node, group)) return false;
    take_name(reading, node, group);
    const bool lacks_table = node["filter"]["table"] && !group.first.filter.table;
    if (group.first.shape.pieces().empty() || lacks_table || reading.reader.count() > before)
        reading.unsound_groups.insert(reading.scene.groups.size());
    reading.scene.groups.push_back(std::move(group));
    reading.body_nodes.push_back(node);
    return true;
}

/// In the place of a group of the whole reading. False unless it is named and numbered as that is.
bool reread_body(SceneReading& reading, Node node, std::size_t place) {
    const auto naming = [](Node item) {
        const Node name = item["name"];
        return std::tuple(bool{name}, (name ? name : item["shape"]).text(), bool{item["repeat"]});
    };
    const BodyGroup& known = reading.scene.groups.base()[place];
    BodyGroup group{.first_id = known.first_id, .first_number = known.first_number};
    group.first.name = known.first.name;
    if (!read_group(reading, node, group) || group.count != known.count ||
        naming(node) != naming(reading.body_nodes[place]))
        return false;
    reading.scene.groups.edit(place) = std::move(group);
    reading.body_nodes.edit(place) = node;
    return true;
}

}  // namespace

bool reread_bodies(SceneReading& reading, std::span<const std::size_t> groups) {
    Patched<BodyGroup>& all = reading.scene.groups;
    for (const auto& [id, body] : reading.earlier->as_in_level) {
        all.edit(id).first = body;
        reading.body_nodes.edit(id) = {};
    }
    const Node bodies = reading.root["bodies"];
    std::size_t next = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const Node node = bodies.item(i);
        if (changes_level_body(reading, node)) {
            change_level_body(reading, node);
        } else if (next < groups.size() && reread_body(reading, node, groups[next])) {
            ++next;
        } else {
            return false;
        }
    }
    return next == groups.size() && std::ranges::all_of(all.own(), [&](std::size_t i) {
               return all[i].first.type == all.base()[i].first.type;
           });
}

void read_bodies(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node bodies = reading.root["bodies"];
    reading.bodies_in_doubt |= reader.is_in_doubt(reading.root, "bodies");
    if (!bodies) return;
    bool is_whole = reader.list(bodies);
    if (is_whole && bodies.size() > limits::bodies) {
        report_too_many(reader, bodies.item(limits::bodies));
        is_whole = false;
    }
    if (is_whole) reading.scene.groups.reserve(reading.level_bodies + bodies.size());
    for (std::size_t i = 0; is_whole && i < bodies.size(); ++i) {
        const Node node = bodies.item(i);
        if (changes_level_body(reading, node)) {
            change_level_body(reading, node);
        } else {
            is_whole = read_body(reading, node);
        }
    }
    reading.bodies_in_doubt |= !is_whole;
    number_unnamed(reading);
}

}  // namespace shapekit
