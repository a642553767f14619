#include "scene/read_levels.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/words.h"
#include "formats/import_keys.h"
#include "formats/load.h"
#include "geometry/vector.h"
#include "scene/keys.h"

namespace shapekit {
namespace {

/// Far above those that a scene would choose for its own tables.
constexpr std::uint32_t first_level_group_id = 0x8000'0000;

/// Null if it is reported to be at fault.
const Level* load_level_of(SceneReading& reading, Node item, SceneLevel& source) {
    DocumentReader& reader = reading.reader;
    const std::size_t before = reader.count();
    References::Choice& choice = source.choice;
    if (item.is_map()) {
        reader.map(item, scene_keys::level);
        choice.scale = reader.number(item["scale"], above_zero).value_or(1);
        choice.has_scale = bool{item["scale"]};
        choice.importing = read_import_options(reader, item);
    }
    const Node path = item.is_map() ? reader.required(item, "file") : item;
    const References::File* file = path ? reading.file(path) : nullptr;
    if (file == nullptr || reader.count() > before) return nullptr;
    if (file->is_scene) {
        reader.report(Rule::bad_value, path, fmt::format("{} is a scene", quote(path.text())),
                      "name another tool's level; scenes do not include each other");
        return nullptr;
    }
    source.file = file;
    const Result<LoadedLevel>& loaded = reading.references.level(*file, choice);
    reading.add_foreign(&loaded, loaded ? loaded->findings : loaded.error().findings);
    if (loaded) return &loaded->level;
    if (loaded.error().findings.empty())
        reader.report(Rule::bad_value, path, loaded.error().message);
    return nullptr;
}

/// `name`, or if that is taken the first free one of "name_2", "name_3" and so on.
std::string_view free_name(SceneReading& reading, const std::string& name, const auto& is_taken) {
    if (!is_taken(name)) return name;
    for (std::size_t number = std::max<std::size_t>(reading.levels.size(), 2);; ++number) {
        if (std::string next = fmt::format("{}_{}", name, number); !is_taken(next))
            return reading.made_names.emplace_back(std::move(next));
    }
}

bool fits_limits(SceneReading& reading, Node item, const Level& level) {
    for (const LevelBody& body : level.bodies) reading.shape_count += body.shapes.size();
    std::size_t joints = level.joints.size();
    for (const SceneLevel& earlier : reading.levels) joints += earlier.level->joints.size();
    if (reading.scene.groups.size() + level.bodies.size() <= limits::bodies &&
        reading.shape_count <= limits::shapes && joints <= limits::joints)
        return true;
    reading.reader.report(
        Rule::limit, item,
        "the levels pass the limit of 2 million bodies, 5 million shapes or 2 million joints");
    return false;
}

void add_level(SceneReading& reading, Node item, const Level& level, SceneLevel source) {
    const auto first = static_cast<BodyId>(reading.scene.groups.size());
    reading.levels.push_back({&level, item, first, source.file, std::move(source.choice)});
    const bool has_ground =
        reading.root["terrain"] || equal_ignoring_case(reading.root["view"].text(), "map");
    GroupMask groups = 0;
    for (const LevelBody& body : level.bodies) {
        const auto id = static_cast<BodyId>(reading.scene.groups.size());
        BodySettings& added = reading.scene.groups.push_back({body.settings, id}).first;
        const std::string_view name = free_name(reading, body.settings.name, [&](const auto& each) {
            return reading.bodies.find(each) || (has_ground && each == "terrain");
        });
        reading.bodies.add(name, id);
        added.name = name;
        if (added.filter.group_id) *added.filter.group_id += first_level_group_id + first;
        groups |= added.filter.belongs_to & ~group_mask(1);
        reading.body_nodes.push_back(item);
    }
    if ((groups & reading.level_groups) != 0)
        reading.reader.report({Rule::unsupported, item.offset(),
                               "this level's layers are renumbered apart from an earlier one's, so "
                               "pairs across the two may collide otherwise than in their engine",
                               "make one level that holds both", Severity::warning});
    reading.level_groups |= groups;
    for (const LevelPoint& point : level.points) {
        const auto is_taken = [&](const auto& each) {
            return reading.points.values.contains(each);
        };
        reading.points.add(free_name(reading, point.name, is_taken), point.position);
    }
}

/// They take the place of a level's points of the same names.
void read_points(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node points = reading.root["points"];
    const bool is_map = reader.map(points);
    reading.points.in_doubt |= (points && !is_map) || reader.is_in_doubt(reading.root, "points");
    for (std::size_t i = 0; is_map && i < points.size(); ++i) {
        reading.points.values.erase(points.key(i).text());
        reading.points.add(points.key(i).text(), reader.vector(points.item(i)).value_or(Vec2{}));
    }
}

/// From where a body was in its level to where the scene has put it.
void follow_body(Vec2& anchor, Vec2* axis, const Pose& was, const Pose& is) {
    if (was == is) return;
    const Rotation turn = Rotation::of(is.angle - was.angle);
    anchor = is.position + turn(anchor - was.position);
    if (axis != nullptr) *axis = turn(*axis);
}

void add_joints_of(SceneReading& reading, const SceneLevel& placed) {
    const Level& level = *placed.level;
    const auto now = [&](BodyId body) -> const BodySettings& {
        return reading.scene.groups[placed.first_body + body].first;
    };
    for (const JointSettings& given : level.joints) {
        if (now(given.b).type != BodyType::dynamic &&
            (!given.a || now(*given.a).type != BodyType::dynamic)) {
            reading.reader.report(
                {Rule::bad_value, placed.node.offset(),
                 fmt::format("a joint of {} is left out: neither of its bodies is dynamic any more",
                             quote(now(given.b).name)),
                 "", Severity::warning});
            continue;
        }
        const auto id = static_cast<JointId>(reading.scene.joints.size());
        JointSettings& joint = reading.scene.joints.emplace_back(given);
        follow_body(joint.anchor_b, nullptr, level.bodies[given.b].settings.pose,
                    now(given.b).pose);
        joint.b += placed.first_body;
        if (given.a) {
            follow_body(joint.anchor_a, &joint.axis, level.bodies[*given.a].settings.pose,
                        now(*given.a).pose);
            joint.a = *given.a + placed.first_body;
        }
        if (given.name.empty()) continue;
        const std::string_view name = free_name(reading, given.name, [&](const auto& each) {
            return reading.joints.find(each).has_value();
        });
        reading.joints.add(name, id);
        joint.name = name;
    }
}

}  // namespace

void read_levels(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node list = reading.root["levels"];
    const bool is_list = reader.list(list);
    bool in_doubt = (list && !is_list) || reader.is_in_doubt(reading.root, "levels");
    for (std::size_t i = 0; is_list && i < list.size(); ++i) {
        SceneLevel source;
        const Level* level = load_level_of(reading, list.item(i), source);
        in_doubt = in_doubt || level == nullptr;
        if (level == nullptr) continue;
        if (!fits_limits(reading, list.item(i), *level)) {
            in_doubt = true;
            break;
        }
        add_level(reading, list.item(i), *level, std::move(source));
    }
    reading.levels_in_doubt = reading.bodies_in_doubt = reading.joints_in_doubt = in_doubt;
    reading.points.in_doubt = in_doubt;
    reading.level_bodies = reading.scene.groups.size();
    read_points(reading);
    take_level_settings(reading);
}

void take_level_settings(SceneReading& reading) {
    if (reading.levels.empty()) return;
    const LevelWorld& world = reading.levels.front().level->world;
    WorldSettings& settings = reading.scene.settings;
    settings.units_per_meter = world.units_per_meter.value_or(settings.units_per_meter);
    settings.rate = world.rate.value_or(settings.rate);
    settings.sleep = world.sleep;
}

void add_level_joints(SceneReading& reading) {
    for (const SceneLevel& level : reading.levels) add_joints_of(reading, level);
}

Vec2 default_gravity(const SceneReading& reading) {
    const double pull = 10 * reading.scene.settings.units_per_meter;
    if (reading.levels.empty()) return {0, -pull};
    const Level& level = *reading.levels.front().level;
    return level.world.gravity.value_or(Vec2{0, level.y_axis == YAxis::up ? -pull : pull});
}

std::optional<BodyId> find_level_body(SceneReading& reading, Node item) {
    DocumentReader& reader = reading.reader;
    const Node name = item["name"];
    if (!reader.text(name)) return std::nullopt;
    const std::optional<BodyId> id = reading.bodies.find(name.text());
    if (id && *id < reading.level_bodies) {
        if (reading.body_nodes[*id]["name"])
            reader.report(Rule::duplicate_key, name,
                          fmt::format("{} is already changed above", quote(name.text())),
                          "give all its keys in one place");
        return id;
    }
    if (reading.levels_in_doubt) return std::nullopt;
    const Words names = Words(reading.bodies.written()).first(reading.level_bodies);
    const std::string help = reader.suggestion(name.text(), names);
    reader.report(Rule::unknown_name, name,
                  fmt::format("no level has a body named {}", quote(name.text())),
                  help + (help.empty() ? "a" : " A") + " new body needs a `shape`");
    return std::nullopt;
}

std::optional<Vec2> read_position(SceneReading& reading, Node position, Vec2 fallback) {
    const bool has_points =
        !reading.levels.empty() || !reading.points.names.empty() || reading.points.in_doubt;
    if (!position.is_scalar() || !has_points) return reading.reader.vector(position, fallback);
    const std::optional<BodyId> body = reading.bodies.find(position.text());
    if (!reading.points.values.contains(position.text()) && body && *body < reading.level_bodies)
        return reading.scene.groups[*body].first.pose.position;
    const Vec2* point = reading.find(reading.points, position, "point");
    return point == nullptr ? std::nullopt : std::optional(*point);
}

}  // namespace shapekit
