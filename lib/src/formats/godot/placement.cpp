#include "formats/godot/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/words.h"
#include "formats/godot/grid.h"
#include "geometry/elementary.h"
#include "geometry/vector.h"

namespace shapekit::godot {
namespace {

bool is_rigid_motion(const Affine& stretch) {
    constexpr double rounding = 1e-3;
    const Vec2 scale{length(stretch.x), std::copysign(length(stretch.y), stretch.determinant())};
    return length(scale - Vec2{1, 1}) < rounding && std::abs(dot(stretch.x, stretch.y)) < rounding;
}

/// Where the nearest scale at or above a body is written, with the section that has it.
std::pair<Place, const Section*> scale_above(Importer& importer, const Placed& body) {
    for (const Placed* at = &body; at != nullptr; at = at->parent) {
        const Definition* definition = at->node->definition;
        if (!is_canvas_item(at->node->type) ||
            is_rigid_motion(frame_of({importer, *definition}).stretch))
            continue;
        for (; definition != nullptr && definition->section != nullptr;
             definition = definition->base) {
            for (const std::string_view key : {"scale", "rect_scale", "skew", "transform"})
                if (const Value* value = definition->section->property(key))
                    return {value->place, definition->section};
        }
    }
    return {body.node->definition->section->place, body.node->definition->section};
}

/// Godot's solver gives a rigid body a pose and no more, whatever scales are on it or above it.
void drop_scale(Importer& importer, Placed& body) {
    const Affine stretch = std::exchange(body.frame.stretch, {});
    body.frame.pose.angle += portable::atan2(stretch.x.y, stretch.x.x);
    if (is_rigid_motion(stretch)) return;
    const auto [place, section] = scale_above(importer, body);
    importer.guess(place,
                   {.rule = Rule::scaled_body,
                    .message = fmt::format(
                        "Godot ignores the scale {:.4g}, {:.4g} or skew of the rigid body {}",
                        length(stretch.x), std::copysign(length(stretch.y), stretch.determinant()),
                        quote(body.node->name)),
                    .help = "leave it and the nodes above it at scale 1, and resize its shapes",
                    .subject = written_path(*section)},
                   body.frame.pose.position);
}

/// Fills in what follows from the node and its parent. `frame` comes in as that of its cell.
void place(Importer& importer, Placed& placed) {
    const Node& node = *placed.node;
    const Placed* parent = placed.parent;
    const Properties values(importer, *node.definition);
    if (is_canvas_item(node.type)) {
        placed.frame = placed.cell != nullptr ? placed.frame * frame_of(values) : frame_of(values);
        if (parent != nullptr && !values.flag("top_level")) {
            placed.frame = parent->frame * placed.frame;
            placed.doubt = parent->doubt;
            placed.carrier = parent->type.value_or(BodyType::fixed) != BodyType::fixed
                                 ? parent
                                 : parent->carrier;
        }
        if (values.number("anchor_left").value_or(0) != 0 ||
            values.number("anchor_top").value_or(0) != 0)
            placed.doubt = "the size of a control";
    } else {
        placed.frame = {};
    }
    if (node.is_missing) placed.doubt = "a node of an instanced scene";

    if (parent != nullptr) placed.viewport = parent->viewport;
    if (node.type == "Viewport" || node.type == "SubViewport") placed.viewport = &placed;

    constexpr int disabled_mode = 4;  // 0 inherits.
    const int mode = node.is_godot_3 ? 0 : values.choice("process_mode", disabled_mode + 1);
    placed.is_disabled =
        mode == 0 ? parent != nullptr && parent->is_disabled : mode == disabled_mode;

    if (node.role == Role::body) placed.type = body_type(values, node.body, node.is_godot_3);
    if (placed.type == BodyType::dynamic) drop_scale(importer, placed);
}

void add_scene_tiles(Importer& importer, const SceneTrees& trees, const Placed& map,
                     std::vector<Placed>& children) {
    for (const TileLayer& layer : map.node->tile_layers) {
        if (layer.cells->scenes.empty()) continue;
        const Grid grid({importer, *map.node->definition}, *layer.cells->set);
        for (const auto& [cell, tile] : layer.cells->scenes) {
            const Node* root = trees.root_of(*tile->scene);
            if (root == nullptr || root->amount.nodes == 0) continue;
            children.push_back({root,
                                &map,
                                &cell,
                                {{grid.position(cell)}, grid.transform({}, *tile, cell.flips)}});
        }
    }
}

}  // namespace

std::string Placed::name() const {
    if (cell == nullptr) return std::string(node->name);
    return fmt::format("{}_{}_{}", node->name, cell->column, cell->row);
}

std::string Placed::path() const {
    std::vector<const Placed*> line{this};
    while (line.back()->parent != nullptr && line.back()->parent->parent != nullptr)
        line.push_back(line.back()->parent);
    std::string text = line.back()->name();
    for (auto below = line.rbegin() + 1; below != line.rend(); ++below)
        text += '/' + (*below)->name();
    return text;
}

Lineage Placed::lineage() const {
    Lineage line;
    for (const Placed* at = this; at != nullptr; at = at->parent) {
        const Node& written = *(at->cell != nullptr ? at->parent : at)->node;
        const Section* section = written.definition->section;
        line.push_back({section != nullptr ? section->place : written.place, at->name()});
    }
    std::ranges::reverse(line);
    return line;
}

std::string written_path(const Section& node) {
    return node.field("parent") + '/' + node.field("name");
}

std::deque<Placed> place_nodes(Importer& importer, const SceneTrees& trees, const Node& root) {
    std::deque<Placed> all;
    std::vector<Placed> pending{{&root}};
    while (!pending.empty()) {
        Placed& placed = all.emplace_back(pending.back());
        pending.pop_back();
        place(importer, placed);

        const auto first = static_cast<std::ptrdiff_t>(pending.size());
        for (const Node* child : placed.node->children->nodes)
            if (child->amount.nodes > (child->role == Role::collider ? 1 : 0))
                pending.push_back({child, &placed});
        add_scene_tiles(importer, trees, placed, pending);
        std::reverse(pending.begin() + first, pending.end());
    }
    return all;
}

}  // namespace shapekit::godot
