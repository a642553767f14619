#include "formats/godot/tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/words.h"
#include "formats/godot/frame.h"

namespace shapekit::godot {
namespace {

Role role_of(std::string_view type) {
    if (body_class(type) != BodyClass::none) return Role::body;
    if (type == "CollisionShape2D" || type == "CollisionPolygon2D") return Role::collider;
    if (type == "TileMap" || type == "TileMapLayer") return Role::tile_map;
    if (type.ends_with("Joint2D")) return Role::joint;
    return type == "Marker2D" || type == "Position2D" ? Role::marker : Role::none;
}

bool is_model(std::string_view path) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".glb", ".gltf", ".blend", ".fbx", ".dae", ".obj", ".escn", ".vrm"});
    const std::string name = lower_case(path);
    return std::ranges::any_of(extensions, [&](auto each) { return name.ends_with(each); });
}

bool has_spatial_transform(const Section& node) {
    const Value* transform = node.property("transform");
    return transform != nullptr &&
           (transform->constructor() == "Transform" || transform->constructor() == "Transform3D");
}

/// Whether the section says anything that would matter to a body or a collision node.
bool changes_collision(const Section& node) {
    constexpr auto keys = std::to_array<std::string_view>(
        {"shape", "polygon", "disabled", "one_way_collision", "collision_layer", "collision_mask",
         "tile_data", "layer_0/tile_data", "tile_map_data"});
    return std::ranges::any_of(keys, [&](auto key) { return node.properties.contains(key); });
}

void add_scene_tiles(Node& node, const std::map<std::uint32_t, FileSurvey::Instance>& more) {
    for (const auto& [file, instance] : more)
        if (const auto [entry, is_new] = node.scene_tiles.try_emplace(file, instance); !is_new)
            entry->second.copies += instance.copies;
}

}  // namespace

std::string_view SceneTrees::keep(std::string_view text) { return *words_.emplace(text).first; }

/// Opens the scenes that a file instances, but for those in 3D.
FileSurvey SceneTrees::survey(const ImportedFile& file) {
    const TextFile& scene = *resources_.read(file);
    FileSurvey survey;
    if (roots_.contains(&scene)) return survey;
    std::set<std::string> spatial;  // Paths.
    for (const Section& node : scene.sections) {
        if (node.tag != "node") continue;
        const std::string parent = node.field("parent");
        const auto instance = node.fields.find("instance");
        const bool is_instance = instance != node.fields.end();
        if (is_spatial(node.field("type")) || has_spatial_transform(node) ||
            (is_instance && is_model(resources_.path_of(instance->second)))) {
            const std::string name = node.field("name");
            const std::string path = parent == "." ? name : fmt::format("{}/{}", parent, name);
            spatial.insert(parent.empty() ? "." : path);
        } else if (is_instance && !spatial.contains(parent)) {
            const TextFile* inner = instanced_[&node] = resources_.find_scene(instance->second);
            if (inner != nullptr) survey.instances.push_back({inner->source, node.place});
        }
        survey.own.nodes += is_instance ? 0 : 1;
    }
    return survey;
}

/// A new node, or the root of a new instance.
Node& SceneTrees::declare(const Section& section, bool is_godot_3) {
    const auto instanced = instanced_.find(&section);
    const Node* base = instanced != instanced_.end() && instanced->second != nullptr
                           ? root_of(*instanced->second)
                           : nullptr;
    Node& node = nodes_.emplace_back(base != nullptr ? *base : Node{});
    node.name = keep(section.field("name"));
    node.definition = &definitions_.emplace_back(Definition{&section, node.definition});
    node.is_instance = section.fields.contains("instance");
    if (const auto later = section.fields.find("instance_placeholder");
        later != section.fields.end()) {
        node.is_instance = true;
        importer_.leave_out("placeholder of " + quote(later->second.string()), section.place, 1,
                            "only a script can load it");
    }
    if (base != nullptr) return node;
    node.type = keep(section.field("type"));
    node.role = role_of(node.type);
    node.body = body_class(node.type);
    node.place = section.place;
    node.is_godot_3 = is_godot_3;
    node.children = std::make_shared<Children>();
    if (node.role == Role::none &&
        (node.type.starts_with("CollisionShape") || node.type.starts_with("CollisionPolygon")))
        importer_.set_aside("3D collision node", section.place);
    return node;
}

Node& SceneTrees::add_child(Node& parent, Node& child) {
    if (parent.children.use_count() > 1)
        parent.children = std::make_shared<Children>(*parent.children);
    Children& children = *parent.children;
    child.siblings = &children;
    children.by_name[child.name] = children.nodes.size();
    return *children.nodes.emplace_back(&child);
}

/// Null if there is none of that name.
Node* SceneTrees::child_to_change(Node& parent, std::string_view name) {
    const auto found = parent.children->by_name.find(name);
    if (found == parent.children->by_name.end()) return nullptr;
    const std::size_t index = found->second;
    if (parent.children.use_count() > 1)
        parent.children = std::make_shared<Children>(*parent.children);
    Node*& child = parent.children->nodes[index];
    if (child->siblings != parent.children.get()) {
        child = &nodes_.emplace_back(*child);
        child->siblings = parent.children.get();
    }
    return child;
}

/// Null for a fault, which is reported. `is_borrowed` tells whether it is or is in an instance.
Node* SceneTrees::parent_of(Node& root, const Section& section, bool& is_borrowed) {
    const std::string path = section.field("parent");
    Node* node = path.empty() ? nullptr : &root;
    is_borrowed = root.is_instance;
    for (const std::string_view name : split_at(path, '/')) {
        if (node == nullptr || name == ".") continue;
        Node* child = child_to_change(*node, name);
        if (child == nullptr && is_borrowed && importer_.may_add({nodes_.size()}, section.place))
            child = &add_child(*node,
                               nodes_.emplace_back(Node{.name = keep(name),
                                                        .place = section.place,
                                                        .is_missing = true,
                                                        .definition = &definitions_.emplace_back(),
                                                        .children = std::make_shared<Children>()}));
        node = child;
        is_borrowed = is_borrowed || (node != nullptr && node->is_instance);
    }
    if (node == nullptr)
        importer_.error(Rule::unknown_name, section.place,
                        fmt::format("the parent of {} is {}, which is not a node above it",
                                    quote(section.field("name")), quote(path)));
    return node;
}

void SceneTrees::add_section(Node& root, const Section& section, bool is_godot_3) {
    bool is_borrowed = false;
    Node* parent = parent_of(root, section, is_borrowed);
    if (parent == nullptr) return;
    const bool is_change = !section.fields.contains("type") &&
                           !section.fields.contains("instance") &&
                           !section.fields.contains("instance_placeholder");
    if (Node* node = is_change ? child_to_change(*parent, section.field("name")) : nullptr) {
        node->definition = &definitions_.emplace_back(Definition{&section, node->definition});
        if (++node->changes > limits::nesting)
            importer_.error(Rule::limit, section.place,
                            "one node is changed more than the limit of 128 times");
        return;
    }
    add_child(*parent, declare(section, is_godot_3)).is_missing = is_change && is_borrowed;
    if (is_change && changes_collision(section))
        importer_.leave_out("changed shape in an instanced scene", section.place, 1,
                            "that scene is not read, or no longer has a node of this name");
}

void SceneTrees::sum_up(Node& node) {
    // These roles depend on what instances add and change, and only a level has a use for them.
    if (importer_.is_level() && node.type == "Node2D")
        node.role = node.children->nodes.empty() ? Role::marker : Role::none;
    if (importer_.is_level() && node.type == "AnimationPlayer")
        node.role = Properties(importer_, *node.definition).string("autoplay").empty()
                        ? Role::none
                        : Role::animator;
    node.amount = {.shapes = node.role == Role::collider ? 1U : 0U,
                   .joints = node.role == Role::joint ? 1U : 0U};
    node.scene_tiles.clear();
    if (node.role == Role::tile_map)
        node.tile_layers = tile_maps_.layers_of({importer_, *node.definition});
    for (const TileLayer& layer : node.tile_layers) {
        if (layer.collides) node.amount.shapes += layer.cells->solid.size();
        add_scene_tiles(node, layer.cells->scene_copies);
    }
    for (const Node* child : node.children->nodes) {
        for (const auto kind : {&Amount::nodes, &Amount::bodies, &Amount::shapes, &Amount::joints})
            node.amount.*kind += child->amount.*kind;
        add_scene_tiles(node, child->scene_tiles);
    }
    if (node.role == Role::body) ++node.amount.bodies;
    if (node.role == Role::none && node.amount.nodes == 0) return;
    const auto is_idle = [](const Node* child) { return child->amount.nodes == 0; };
    node.amount.nodes +=
        1 + static_cast<std::size_t>(std::ranges::count_if(node.children->nodes, is_idle));
}

void SceneTrees::build(const TextFile& scene) {
    if (roots_.contains(&scene)) return;
    for (const Section& section : scene.sections)
        if (const auto inner = instanced_.find(&section);
            inner != instanced_.end() && inner->second != nullptr)
            build(*inner->second);

    const std::size_t first = nodes_.size();
    for (const Section& section : scene.sections) {
        if (section.tag != "node" || importer_.is_stopped()) continue;
        if (nodes_.size() == first)
            declare(section, scene.is_godot_3);
        else
            add_section(nodes_[first], section, scene.is_godot_3);
    }
    // Each node was made after its parent.
    for (std::size_t i = nodes_.size(); i > first; --i) sum_up(nodes_[i - 1]);
    roots_[&scene] = nodes_.size() > first ? &nodes_[first] : nullptr;
}

const Node* SceneTrees::root_of(const TextFile& scene) const {
    const auto found = roots_.find(&scene);
    return found == roots_.end() ? nullptr : found->second;
}

const Node* SceneTrees::load(const TextFile& scene) {
    // Which scenes are placed as tiles is known only once the instances have been changed. So
    // each scene's instances are guarded as it is built, and the tiles around that.
    bool is_sound = true;
    const auto survey_tiles = [&](const ImportedFile& file) {
        is_sound = is_sound && may_unpack_instances(importer_, file, [&](const ImportedFile& each) {
                       return survey(each);
                   });
        FileSurvey whole;
        if (!is_sound) return whole;
        const TextFile& text = *resources_.read(file);
        build(text);
        if (const Node* root = root_of(text)) {
            whole.own = root->amount;
            for (const auto& [id, instance] : root->scene_tiles)
                whole.instances.push_back(instance);
        }
        return whole;
    };
    if (!may_unpack_instances(importer_, scene.source, survey_tiles) || !is_sound) return nullptr;
    return importer_.is_stopped() ? nullptr : root_of(scene);
}

}  // namespace shapekit::godot
