#include "formats/godot/animations.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/words.h"

namespace shapekit::godot {
namespace {

std::optional<Value> entry_of(Importer& importer, const Value* dictionary, std::string_view key) {
    if (dictionary == nullptr || !importer.may_unpack(dictionary->text.size(), dictionary->place))
        return {};
    const std::vector<Value> items = dictionary->items();
    for (std::size_t i = 0; i + 1 < items.size(); i += 2)
        if (items[i].string() == key) return items[i + 1];
    return {};
}

/// Null for one that is missing or binary, since no shape is lost with it.
const Section* section_of(Resources& resources, const std::optional<Value>& reference) {
    if (!reference || (reference->constructor() != "SubResource" &&
                       !resources.path_of(*reference).ends_with(".tres")))
        return nullptr;
    const Resource* found = resources.find(*reference, "animation", Severity::off);
    return found != nullptr ? found->section : nullptr;
}

/// Godot 3 keeps animations in the player. Godot 4 keeps them in libraries, as "LIBRARY/NAME".
const Section* first_animation(Resources& resources, const Properties& player) {
    Importer& importer = resources.importer();
    const std::string whole = player.string("autoplay");
    if (const Value* own = player.find("anims/" + whole)) return section_of(resources, *own);
    const std::size_t slash = whole.find('/');
    const std::string name = slash == std::string::npos ? "" : whole.substr(0, slash);
    const Value* listed = player.find("libraries/" + name);
    const Section* library = section_of(
        resources,
        listed != nullptr ? *listed : entry_of(importer, player.find("libraries"), name));
    if (library == nullptr) return nullptr;
    return section_of(resources,
                      entry_of(importer, library->property("_data"), whole.substr(slash + 1)));
}

/// Null if the path leads nowhere. It may go down to nodes that are not placed.
const Node* follow(const Placed* from, std::string_view path) {
    std::vector<const Node*> below;
    for (const std::string_view name : split_at(path, '/')) {
        if (from == nullptr || name.empty() || name == ".") continue;
        if (name != "..") {
            const Children& children = *(below.empty() ? from->node : below.back())->children;
            const auto found = children.by_name.find(name);
            if (found == children.by_name.end()) return nullptr;
            below.push_back(children.nodes[found->second]);
        } else if (below.empty()) {
            from = from->parent;
        } else {
            below.pop_back();
        }
    }
    if (from == nullptr) return nullptr;
    return below.empty() ? from->node : below.back();
}

/// `track` is such as "Lift:position:y".
bool acts_on_collision(const Placed& player, const std::string& root, std::string_view track) {
    constexpr auto properties = std::to_array<std::string_view>(
        {"position", "global_position", "rotation", "rotation_degrees", "scale", "skew",
         "transform", "progress", "progress_ratio", "offset", "unit_offset", "disabled", "shape",
         "polygon", "collision_layer", "collision_mask", "monitoring", "monitorable"});
    const std::vector<std::string_view> parts = split_at(track, ':');
    if (parts.size() < 2 || std::ranges::find(properties, parts[1]) == properties.end())
        return false;
    const Node* target = follow(&player, root + '/' + std::string(parts[0]));
    if (target == nullptr) return false;
    const auto steers = [](const Node* node) { return node->type == "RemoteTransform2D"; };
    return target->amount.shapes > 0 || steers(target) ||
           (target->type == "PathFollow2D" && std::ranges::any_of(target->children->nodes, steers));
}

void note_animation(Resources& resources, const Placed& node) {
    Importer& importer = resources.importer();
    const Properties player(importer, *node.node->definition);
    const Section* animation = first_animation(resources, player);
    if (animation == nullptr) return;
    const std::string root =
        player.find("root_node") != nullptr ? player.string("root_node") : "..";
    const Properties tracks(importer, *animation);
    for (const std::string_view key : tracks.keys("tracks/")) {
        const std::string track = key.ends_with("/path") ? tracks.string(key) : "";
        if (!importer.may_unpack(key.size() + root.size() + track.size(), animation->place)) return;
        if (!acts_on_collision(node, root, track)) continue;
        importer.set_aside("animation of bodies or shapes", player.find("autoplay")->place, 1,
                           "they stay as they are saved; a scene can give a body a `path`");
        return;
    }
}

}  // namespace

void note_animations(Resources& resources, const std::deque<Placed>& nodes) {
    for (const Placed& node : nodes)
        if (node.node->role == Role::animator && !resources.importer().is_stopped())
            note_animation(resources, node);
}

}  // namespace shapekit::godot
