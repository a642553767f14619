#include "formats/godot/selection.h"

namespace shapekit::godot {

Selection::Selection(Importer& importer, const Project& project, const std::deque<Placed>& nodes)
    : project_(project),
      layers_(importer, ImportOption::layer),
      classes_(importer, ImportOption::class_name) {
    for (const Placed& node : nodes) {
        if (classes_.is_made() && (names_group(*node.node) || in_group_.contains(node.parent)))
            in_group_.insert(&node);
        if (!layers_.is_made()) continue;
        const std::string path = node.path();
        if (!importer.may_unpack(path.size(), node.node->place)) return;
        if (layers_.names({node.name(), path}) || in_layer_.contains(node.parent))
            in_layer_.insert(&node);
    }
}

bool Selection::names_group(const Node& node) {
    bool is_named = false;
    for (const Definition* each = node.definition; each != nullptr; each = each->base) {
        if (each->section == nullptr || !each->section->fields.contains("groups")) continue;
        for (const Value& group : each->section->fields.at("groups").items())
            is_named = classes_.names({group.string()}) || is_named;
    }
    return is_named;
}

bool Selection::names_physics_layer(std::uint64_t bits) {
    bool is_named = false;
    for (std::size_t i = 0; i < project_.layer_names.size(); ++i)
        if (((bits >> i) & 1) != 0)
            is_named =
                layers_.names({std::to_string(i + 1), project_.layer_names.at(i)}) || is_named;
    return is_named;
}

bool Selection::takes(const Placed& node, const Layers& layers, std::string_view tile_layer) {
    const bool in_class = classes_.takes({node.node->type}) || in_group_.contains(&node);
    if (!layers_.is_made()) return in_class;
    // Each is asked, so that all names are known.
    const bool in_physics_layer = names_physics_layer(layers.belongs_to);
    const bool in_tile_layer = layers_.names({tile_layer});
    return in_class && (in_physics_layer || in_tile_layer || in_layer_.contains(&node));
}

void Selection::check() const {
    layers_.check();
    classes_.check();
}

}  // namespace shapekit::godot
