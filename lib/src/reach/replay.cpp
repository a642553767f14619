#include <fmt/core.h>
#include <shapekit/reach.h>
#include <shapekit/run.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/files.h"
#include "base/findings.h"
#include "reach/stage.h"
#include "scene/scene_source.h"

namespace shapekit {
namespace reach {
namespace {

/// The keys of a map, each with its value as YAML.
using YamlEntries = std::vector<std::pair<std::string, std::string>>;

std::string yaml_word(std::string_view text) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";
    const bool is_plain =
        !text.empty() && text != "-" && text.find_first_not_of(plain) == std::string_view::npos;
    return is_plain ? std::string(text) : json_string(text);
}

std::string flow_map(const YamlEntries& entries) {
    std::string text;
    for (const auto& [key, value] : entries)
        text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", key, value);
    return '{' + text + '}';
}

void set_entry(YamlEntries& entries, const std::string& key, std::string value) {
    std::erase_if(entries, [&](const auto& entry) { return entry.first == key; });
    entries.emplace_back(key, std::move(value));
}

/// Writes a scene again, with the changes that the search made to it.
class ReplayWriter {
public:
    ReplayWriter(const SceneSource& source, const SceneData& scene, const Reachability& reach,
                 const std::string& path)
        : source_(source),
          scene_(scene),
          reach_(reach),
          folder_(std::filesystem::path(real_path(path)).parent_path()) {}

    /// All but the length of the run and the expectations.
    std::string write(const Way& way) const {
        constexpr auto replaced =
            std::to_array<std::string_view>({"bodies", "emitters", "expect", "steps", "duration"});
        const Node root = source_.document.root();
        std::string text;
        for (std::size_t i = 0; i < root.size(); ++i) {
            const std::string_view key = root.key(i).text();
            if (std::ranges::count(replaced, key) == 0 && !key.starts_with("x-") &&
                key != "$schema")
                text += fmt::format("{}:{}\n", key, section(root.item(i)));
        }
        return text + "bodies:\n" + bodies(root["bodies"], way);
    }

private:
    /// `may_be_path`: if it is a scalar, it names a file.
    std::string flow(Node node, bool may_be_path = false) const {
        if (node.is_map()) return flow_map(entries_of(node));
        if (node.is_null()) return "null";
        if (node.is_scalar() && may_be_path) return json_string(moved(node.text()));
        if (node.is_scalar())
            return node.is_quoted() ? json_string(node.text()) : yaml_word(node.text());
        std::string text;
        for (std::size_t i = 0; i < node.size(); ++i)
            text += (i == 0 ? "" : ", ") + flow(node.item(i));
        return '[' + text + ']';
    }

    YamlEntries entries_of(Node map) const {
        YamlEntries entries;
        for (std::size_t i = 0; i < map.size(); ++i) {
            const std::string_view key = map.key(i).text();
            entries.emplace_back(flow(map.key(i)),
                                 flow(map.item(i), key == "file" || key == "image"));
        }
        return entries;
    }

    /// A value at the top, with a line for each shape, level or joint.
    std::string section(Node node) const {
        const bool names_files = node.name() == "shapes" || node.name() == "levels";
        if (node.size() == 0 || !(names_files || node.name() == "joints")) return ' ' + flow(node);
        std::string text;
        for (std::size_t i = 0; i < node.size(); ++i) {
            text += fmt::format("\n  {} {}", node.is_map() ? flow(node.key(i)) + ':' : "-",
                                flow(node.item(i), names_files));
        }
        return text;
    }

    /// The same file, as the new scene has to name it.
    std::string moved(std::string_view written) const {
        std::string portable(written);
        std::ranges::replace(portable, '\\', '/');
        const std::filesystem::path scene = source_.path;
        const std::filesystem::path file =
            real_path((source_.is_level ? scene : scene.parent_path() / portable).string());
        const std::filesystem::path relative = file.lexically_relative(folder_);
        return (relative.empty() ? file : relative).generic_string();
    }

    /// An item with a shape is a group of its own; those before them are the levels' bodies.
    std::string bodies(Node list, const Way& way) const {
        std::vector<Node> items(scene_.groups.size());
        std::map<std::string_view, Node> changes;
        std::size_t first_own = items.size();
        for (std::size_t i = list.size(); i-- > 0;) {
            const Node item = list.item(i);
            (item["shape"] ? items[--first_own] : changes[item["name"].text()]) = item;
        }
        std::string text;
        for (std::size_t i = 0; i < items.size(); ++i) {
            const BodyGroup& group = scene_.groups[i];
            const Node item = i < first_own ? changes[group.first.name] : items[i];
            YamlEntries entries =
                item ? entries_of(item) : YamlEntries{{"name", json_string(group.first.name)}};
            if (group.first_id == reach_.player) {
                text += player(std::move(entries), group.first, way);
            } else if (group.first.type != BodyType::fixed) {
                set_entry(entries, "collides_with", "[]");
                set_entry(entries, "gravity_scale", "0");
                if (item["actions"]) set_entry(entries, "actions", "[]");
                text += fmt::format("  - {}  # left out\n", flow_map(entries));
            } else if (item) {
                if (item["actions"]) set_entry(entries, "actions", own_actions(item["actions"]));
                text += fmt::format("  - {}\n", flow_map(entries));
            }
        }
        return text;
    }

    /// As `Script::own_part`.
    std::string own_actions(Node list) const {
        std::string text;
        for (std::size_t i = 0; i < list.size(); ++i) {
            YamlEntries entries = entries_of(list.item(i));
            std::erase_if(entries, [](const auto& entry) {
                return std::set<std::string_view>{"fire", "motor", "speed", "break"}.contains(
                    entry.first);
            });
            if (list.item(i)["remove"] || list.item(i)["collides_with"])
                text += (text.empty() ? "" : ", ") + flow_map(entries);
        }
        return '[' + text + ']';
    }

    static std::string player(YamlEntries entries, const BodySettings& body, const Way& way) {
        if (needs_weight(body)) set_entry(entries, "type", "dynamic");
        if (needs_weight(body)) set_entry(entries, "fixed_rotation", "true");
        if (needs_facing(body)) set_entry(entries, "kind", "player");
        std::string text;
        for (const auto& [key, value] : entries) {
            if (key != "actions")
                text += fmt::format("  {} {}: {}\n", text.empty() ? '-' : ' ', key, value);
        }
        text += way.actions.empty() ? "    actions: []\n" : "    actions:\n";
        for (const WayAction& action : way.actions) {
            text += action.is_jump ? fmt::format("      - {{at: {}, jump: {}, if: grounded}}\n",
                                                 action.at, action.speed)
                                   : fmt::format("      - {{at: {}, until: {}, walk: {}}}\n",
                                                 action.at, action.until, action.speed);
        }
        return text;
    }

    const SceneSource& source_;
    const SceneData& scene_;
    const Reachability& reach_;
    std::filesystem::path folder_;
};

/// Null if there are no targets.
const ReachTarget* target_to_replay(const Reachability& reach) {
    const auto rank = [](const ReachTarget& each) { return each.reached ? each.way.time : -1; };
    return reach.targets.empty() ? nullptr : &*std::ranges::max_element(reach.targets, {}, rank);
}

std::string expectations_of(const Reachability& reach, const std::string& player,
                            const ReachTarget* target) {
    std::string text;
    if (target != nullptr)
        text = fmt::format("  - {{touch: [{}, {}]}}\n", json_string(player),
                           json_string(target->name));
    for (const std::string& glob : reach.avoid)
        text +=
            fmt::format("  - {{never_touch: [{}, {}]}}\n", json_string(player), json_string(glob));
    return text.empty() ? text : "expect:\n" + text;
}

/// Where the player is as a scene ends.
Result<Vec2> end_of(const Result<SceneFile>& file, BodyId player) {
    const Result<Scene> scene = file ? file->build() : file.error();
    Result<SceneRun> run = scene ? SceneRun::start(*scene) : scene.error();
    const Result<void> ran = run ? run->advance_to(scene->steps()) : run.error();
    if (!ran) return ran.error();
    return run->world().state(player).pose.position;
}

}  // namespace
}  // namespace reach

Result<std::string> replay_scene(const SceneFile& file, std::span<const Override> overrides,
                                 const Reachability& reach, const std::string& path) {
    using namespace shapekit::reach;
    const ReachTarget* target = target_to_replay(reach);
    if (target == nullptr && reach.falls.empty())
        return Error{Errc::invalid_input, "there is no way to replay: no target and no fall"};
    const Way& way = target != nullptr ? target->way : reach.falls.front().way;
    const Result<Scene> scene = file.build(overrides);
    const Result<SceneSource> source = scene ? source_of(file, overrides) : scene.error();
    if (!source) return source.error();

    const BodySettings player = scene->body(reach.player);
    const std::string text = ReplayWriter(*source, *data_of(*scene), reach, path).write(way) +
                             fmt::format("duration: {}\n", way.time) +
                             expectations_of(reach, player.name, target);
    const Result<Vec2> end = end_of(file.parse_another(text, path), reach.player);
    if (!end) return Error{Errc::invalid_input, "the replay cannot be run: " + end.error().message};
    const Bounds size = player.shape.bounds();
    if (length(*end - way.end) <= length(size.max - size.min) / 1000) return text;
    return Error{Errc::invalid_input,
                 fmt::format("the replay ends at ({:.6g}, {:.6g}), and not at ({:.6g}, {:.6g})",
                             end->x, end->y, way.end.x, way.end.y)};
}

}  // namespace shapekit
