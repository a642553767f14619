#include "scene/overrides.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/name_pattern.h"
#include "base/words.h"
#include "text/document_editor.h"
#include "text/document_reader.h"

namespace shapekit {
namespace {

std::string_view first_part(std::string_view path) { return path.substr(0, path.find('.')); }

std::string_view after(std::string_view path, std::size_t size) {
    return path.substr(std::min(size + 1, path.size()));
}

/// Names may hold dots, so the longest one that the path starts with is the one meant.
std::string_view longest_name(std::string_view path, std::span<const std::string_view> names) {
    std::string_view best = first_part(path);
    for (const std::string_view name : names) {
        if (name.size() <= best.size() || !path.starts_with(name)) continue;
        if (path.size() == name.size() || path[name.size()] == '.') best = name;
    }
    return best;
}

/// Keys that say the same in two ways: setting one takes the other away.
bool are_rivals(std::string_view a, std::string_view b) {
    using Pair = std::pair<std::string_view, std::string_view>;
    constexpr std::array rivals{Pair{"steps", "duration"},  Pair{"density", "mass"},
                                Pair{"file", "text"},       Pair{"heights", "image"},
                                Pair{"anchor", "anchor_a"}, Pair{"anchor", "anchor_b"}};
    return std::ranges::any_of(rivals,
                               [&](Pair pair) { return pair == Pair{a, b} || pair == Pair{b, a}; });
}

std::optional<std::size_t> index_of(std::string_view part) {
    if (part == "x") return 0;
    if (part == "y") return 1;
    const std::int64_t index = parse_integer(part).value_or(-1);
    return index < 0 ? std::nullopt : std::optional{static_cast<std::size_t>(index)};
}

/// Rebuilds the nodes along a path, with the value at its end.
class Setter {
public:
    Setter(DocumentEditor& editor, NodeRecord value, const std::vector<std::size_t>* body_places)
        : editor_(editor), value_(value), body_places_(body_places) {}

    const std::string& fault() const { return fault_; }

    NodeRecord set(Node node, std::string_view path, bool holds_names = false) {
        if (path.empty()) return value_;
        if (node.is_list()) return set_in_list(node, path);
        if (!node.is_scalar()) return set_in_map(node, path, holds_names);
        fault_ = fmt::format("{} is one value, with no {} in it", quote(node.name()),
                             quote(first_part(path)));
        return value_;
    }

private:
    /// `holds_names`: the keys are the user's own, as under `shapes`.
    NodeRecord set_in_map(Node map, std::string_view path, bool holds_names) {
        std::vector<std::string_view> keys(map.size());
        for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = map.key(i).text();
        const std::string_view key = longest_name(path, keys);
        const std::string_view rest = after(path, key.size());
        if (holds_names && !map[key]) return not_found(map, key, keys);

        const bool next_holds_names = map.name().empty() && (key == "shapes" || key == "filters");
        const bool is_short_shape = holds_names && map[key].is_scalar() && !rest.empty();
        const bool may_add_body = map.name().empty() && key == "bodies" && map["levels"] &&
                                  !rest.empty() && !map[key].is_scalar() && !map[key].is_map();
        const NodeRecord changed = [&] {
            if (is_short_shape) return set_in_short_shape(map[key], rest);
            return may_add_body ? set_in_list(map[key], rest, true)
                                : set(map[key], rest, next_holds_names);
        }();
        std::vector<NodeRecord> children{editor_.key(key), changed};
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (keys[i] == key) {
                children.front() = DocumentEditor::record(map.key(i));
            } else if (holds_names || !are_rivals(keys[i], key)) {
                children.push_back(DocumentEditor::record(map.key(i)));
                children.push_back(DocumentEditor::record(map.item(i)));
            }
        }
        return editor_.container(NodeKind::map, children, map);
    }

    /// A shape or a level that is a path stands for `{file: path}`.
    NodeRecord set_in_short_shape(Node shape, std::string_view key) {
        std::vector<NodeRecord> children{editor_.key(key), value_};
        if (key != "file" && key != "text") {
            children.push_back(editor_.key("file"));
            children.push_back(DocumentEditor::record(shape));
        }
        return editor_.container(NodeKind::map, children, shape);
    }

    /// Items go by name, by a glob of names, or by position. A body without a name goes by its
    /// shape, and a joint by its type.
    /// `may_add`: any other name is that of a level's body, and gets an item.
    NodeRecord set_in_list(Node list, std::string_view path, bool may_add = false) {
        const std::string_view stem = list.name() == "joints" ? "type" : "shape";
        std::vector<std::string_view> names(list.size());
        for (std::size_t i = 0; i < names.size(); ++i) {
            const Node item = list.item(i);
            names[i] = (item["name"] ? item["name"] : item[stem]).text();
        }
        const std::string_view part = longest_name(path, names);
        const auto matches = [&](std::string_view name) {
            return !name.empty() && matches_name(part, name);
        };
        const bool by_name = std::ranges::any_of(names, matches);
        const bool is_axis_of_no_vector = (part == "x" || part == "y") && !list.item(0).is_scalar();
        const std::size_t index =
            is_axis_of_no_vector ? list.size() : place_in(list, index_of(part));
        const bool is_new = !by_name && index >= list.size();
        if (is_new && !(may_add && part != path)) return not_found(list, part, names);

        std::vector<NodeRecord> children(list.size());
        for (std::size_t i = 0; i < children.size(); ++i) {
            const bool is_chosen = by_name ? matches(names[i]) : i == index;
            children[i] = is_chosen ? set_in_item(list.item(i), after(path, part.size()))
                                    : DocumentEditor::record(list.item(i));
        }
        if (is_new) children.push_back(new_item(part, after(path, part.size())));
        return editor_.container(NodeKind::list, children, list);
    }

    std::size_t place_in(Node list, std::optional<std::size_t> index) const {
        if (!index || body_places_ == nullptr || list.name() != "bodies")
            return index.value_or(list.size());
        const auto found = std::ranges::find(*body_places_, *index);
        return found == body_places_->end()
                   ? list.size()
                   : static_cast<std::size_t>(found - body_places_->begin());
    }

    NodeRecord set_in_item(Node item, std::string_view path) {
        const bool is_short_level = item.name() == "levels" && item.is_scalar() && !path.empty();
        return is_short_level ? set_in_short_shape(item, path) : set(item, path);
    }

    NodeRecord new_item(std::string_view name, std::string_view path) {
        const std::string_view key = first_part(path);
        const std::array children{editor_.key("name"), editor_.key(name), editor_.key(key),
                                  set({}, after(path, key.size()))};
        return editor_.container(NodeKind::map, children, {});
    }

    NodeRecord not_found(Node parent, std::string_view part, std::vector<std::string_view> names) {
        std::erase(names, std::string_view{});
        names.erase(std::ranges::unique(names).begin(), names.end());
        std::string help = suggestion(part, names);
        if (names.empty() && parent.is_list()) {
            help = fmt::format("it has {}, counted from 0", counted(parent.size(), "item"));
        }
        fault_ = fmt::format("there is no {} in {}{}{}", quote(part), quote(parent.name()),
                             help.empty() ? "" : "; ", help);
        return value_;
    }

    DocumentEditor& editor_;
    NodeRecord value_;
    const std::vector<std::size_t>* body_places_;
    std::string fault_;
};

/// Why a key can lead nowhere in this scene, by its first part alone; or nothing.
std::string dead_end(Node scene, std::string_view key) {
    constexpr auto collections =
        words("shapes", "filters", "bodies", "joints", "emitters", "expect");
    const std::string_view top = first_part(key);
    if (top.starts_with("x-") || top == "$schema") {
        return fmt::format(
            "{} is not part of the run, and its aliases are copies; set those, as in "
            "bodies.NAME.mass, where NAME may be a glob",
            quote(top));
    }
    if (top == "bodies" && scene["levels"]) return {};
    if (top != key && !scene[top] && std::ranges::count(collections, top) > 0)
        return fmt::format("the scene has no {}", quote(top));
    return {};
}

}  // namespace

bool undoes(std::string_view later, std::string_view earlier) {
    if (earlier.starts_with(later) && earlier.substr(later.size()).starts_with('.')) return true;
    const std::size_t last = later.rfind('.') + 1;
    return earlier.starts_with(later.substr(0, last)) && later.substr(0, last) != "shapes." &&
           are_rivals(later.substr(last), earlier.substr(last));
}

Result<Document> with_override(const Document& scene, const Override& change,
                               const std::vector<std::size_t>* body_places) {
    const std::string label = label_of(change);
    const auto refuse = [&](std::string_view why) {
        return Error{Errc::invalid_argument, fmt::format("cannot set {}: {}", quote(label), why)};
    };
    const std::string_view key = change.key;
    if (key.empty() || key.starts_with('.') || key.ends_with('.') ||
        key.find("..") != std::string_view::npos ||
        std::ranges::count(key, '.') >= std::ptrdiff_t{limits::nesting}) {
        return refuse("a key is names joined by dots, such as bodies.ball.mass");
    }
    // A sweep sets numbers in every run, and the YAML parser is slow to start.
    const bool is_number = change.value.find_first_not_of("+-.0123456789e") == std::string::npos &&
                           parse_number(change.value);
    const Result<Document> value =
        is_number ? Document()
                  : Document::parse(change.value, label, {.max_bytes = limits::scene_bytes});
    if (!value) return refuse(value.error().findings.front().message);
    if (!value->flaws().empty()) return refuse(value->flaws().front().message);
    if (!scene.root().is_map()) return scene;
    if (const std::string why = dead_end(scene.root(), key); !why.empty()) return refuse(why);

    DocumentEditor editor(scene, label);
    Setter setter(editor, is_number ? editor.key(change.value) : editor.graft(*value), body_places);
    const NodeRecord root = setter.set(scene.root(), key);
    if (!setter.fault().empty()) return refuse(setter.fault());
    return std::move(editor).finish(root);
}

}  // namespace shapekit
