#include "formats/godot/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/words.h"
#include "formats/godot/animations.h"
#include "formats/godot/colliders.h"
#include "formats/godot/differences.h"
#include "formats/godot/joints.h"
#include "formats/godot/selection.h"

namespace shapekit::godot {
namespace {

/// A parent of collision nodes, or a body that has none.
struct Body {
    const Placed* node = nullptr;
    BodyHead head;
    std::vector<const Node*> colliders;
    const CutColliders* own = nullptr;
    std::vector<const Body*> areas;      ///< That it carries.
    std::vector<const CutLayer*> tiles;  ///< That Godot 3 makes a part of it.
    bool is_carried = false;
};

struct Layer {
    BodyHead head;
    CutLayer cut;
};

/// From the frame of `node` to that of a body at `pose`.
Affine relative_to(const Pose& pose, const Placed& node) {
    return Affine::rotation(-pose.angle) * Affine::translation(-pose.position) * node.frame.whole();
}

/// Of a collision node, in its parent.
Vec2 middle_of(const Properties& collider) {
    const Ring points = collider.points("polygon");
    Vec2 middle;
    for (const Vec2 point : points) middle += point / static_cast<double>(points.size());
    return frame_of(collider).whole()(middle);
}

/// Ends where the cells are written, which need not be where the node was last changed.
std::shared_ptr<const Lineage> lineage_of(const Placed& node, const TileLayer& layer) {
    Lineage line = node.lineage();
    const bool has_new_cells = layer.cells->place.file != node.node->place.file;
    line.push_back({has_new_cells ? layer.cells->place : node.node->place, layer.name});
    return std::make_shared<Lineage>(std::move(line));
}

/// Whether the main file declares a collision node that is not disabled.
bool has_own_collision(const TextFile& scene) {
    return std::ranges::any_of(scene.sections, [](const Section& node) {
        const std::string type = node.field("type");
        const Value* disabled = node.property("disabled");
        return (type == "CollisionShape2D" || type == "CollisionPolygon2D") &&
               (disabled == nullptr || disabled->text != "true");
    });
}

class SceneReader {
public:
    SceneReader(Resources& resources, const Project& project, bool is_godot_3,
                std::deque<Placed> nodes)
        : resources_(resources),
          importer_(resources.importer()),
          project_(project),
          nodes_(std::move(nodes)),
          selection_(importer_, project, nodes_),
          colliders_(resources),
          differences_(importer_, is_godot_3) {}

    void read() {
        for (const Placed& node : nodes_)
            if (!importer_.is_stopped()) find_body(node);
        count_names();
        for (Body& body : bodies_)
            if (!importer_.is_stopped()) prepare(body);
        for (const Placed& node : nodes_)
            if (!node.node->tile_layers.empty() && !importer_.is_stopped()) prepare_tiles(node);
        selection_.check();
        if (!importer_.is_stopped() && importer_.may_add(amount_, {})) add_all();
    }

private:
    Properties values_of(const Placed& node) const { return {importer_, *node.node->definition}; }

    void find_body(const Placed& placed) {
        const Node& node = *placed.node;
        std::vector<const Node*> colliders = colliders_.find(node, placed.parent == nullptr);
        if (colliders.empty() && node.role != Role::body) return;
        BodyHead head;
        if (node.role == Role::body)
            head = head_of(resources_, project_, values_of(placed), node.body, node.is_godot_3,
                           placed.frame.pose.angle);
        else
            detach(placed, colliders, head);
        head.pose = placed.frame.pose;
        const Section* section = node.definition->section;
        head.place = section != nullptr ? section->place : node.place;
        if (importer_.seeks_snags()) head.lineage = std::make_shared<Lineage>(placed.lineage());
        head.is_own =
            std::ranges::any_of(colliders, [](auto each) { return each->place.file == 0; });
        bodies_.push_back({&placed, std::move(head), std::move(colliders)});
    }

    /// For collision nodes whose parent is no body.
    void detach(const Placed& placed, std::span<const Node* const> colliders, BodyHead& head) {
        const Node& parent = *placed.node;
        if (parent.type.empty()) return;  // It may be one.
        for (const Node* collider : colliders) {
            if (collider == &parent) continue;  // A scene that is made to be instanced in a body.
            const Section& section = *collider->definition->section;
            importer_.guess(
                section.place,
                {.rule = Rule::detached_shape,
                 .message = fmt::format("{} collides with nothing: its parent is a {}, not a body",
                                        quote(collider->name), terminal_text(parent.type)),
                 .help = "make it a direct child of a body or an area",
                 .subject = written_path(section)},
                placed.frame.whole()(middle_of({importer_, *collider->definition})));
        }
        head.layers = no_layers;
        if (!importer_.is_level()) return;
        importer_.leave_out("collision node that no body owns", colliders.front()->place,
                            colliders.size(), "as in Godot, it collides with nothing");
    }

    void count_names() {
        for (const Body& body : bodies_) {
            if (body.colliders.empty()) continue;
            if (body.head.is_own) ++own_names_[body.node->node->name];
            ++names_[{body.node->node->name, body.node->cell}];
        }
        for (const Placed& node : nodes_)
            if (!node.node->tile_layers.empty()) ++names_[{node.node->name, node.cell}];
    }

    /// Its name, unless `rivals` others have that too.
    std::string name_of(const Placed& node, std::size_t rivals) {
        std::string name = rivals == 0 ? node.name() : node.path();
        importer_.may_unpack(name.size(), node.node->place);
        return name;
    }

    /// The file's own bodies are named as if there were no others.
    std::string name_of(const Body& body) {
        const Placed& node = *body.node;
        if (body.head.is_own) return name_of(node, own_names_[node.node->name] - 1);
        return name_of(node,
                       names_[{node.node->name, node.cell}] - (body.colliders.empty() ? 0 : 1));
    }

    void warn_if_in_doubt(const Placed& node, const BodyHead& head) {
        if (node.doubt.empty()) return;
        importer_.warn(Rule::unsupported, head.place,
                       fmt::format("{} may be out of place: it depends on {}, which is unknown",
                                   quote(head.name), node.doubt));
    }

    /// Takes a body out of the level, or pins it, as Godot does while it is not processed.
    void disable(const Placed& node, BodyHead& head) {
        enum DisableMode : std::uint8_t { removed, made_static, kept_active };
        const Properties values = values_of(node);
        int mode = node.is_disabled ? values.choice("disable_mode", 3) : kept_active;
        if (node.node->type == "PhysicalBone2D" && !values.flag("simulate_physics")) mode = removed;
        if (mode == kept_active) return;
        head.type = BodyType::fixed;
        head.motion = {};
        if (mode == made_static) return;
        head.layers = no_layers;
        importer_.leave_out("body that starts disabled", head.place, 1,
                            "as in Godot, it collides with nothing");
    }

    void prepare(Body& body) {
        const Placed& node = *body.node;
        BodyHead& head = body.head;
        if (!selection_.takes(node, head.layers.value_or(no_layers))) return;
        head.name = name_of(body);
        by_node_[&node] = &body;
        if (node.node->role == Role::body) {
            if (!body.colliders.empty()) note_unread_settings(importer_, *node.node);
            if (importer_.is_level()) disable(node, head);
        }

        // In a level, an area is a part of the body that carries it about.
        Affine into_body = node.frame.stretch;
        if (const auto carrier = by_node_.find(node.carrier); importer_.is_level() &&
                                                              node.node->body == BodyClass::area &&
                                                              carrier != by_node_.end()) {
            into_body = relative_to(carrier->second->head.pose, node);
            carrier->second->areas.push_back(&body);
            body.is_carried = true;
        }
        body.own = &colliders_.cut(*node.node, body.colliders, into_body);
        if (importer_.is_level() && head.type == BodyType::dynamic && !head.motion.center_of_mass)
            head.motion.center_of_mass = node.node->is_godot_3 ? Vec2{} : body.own->balance;
        if (body.colliders.empty()) return;

        warn_if_in_doubt(node, head);
        if (!body.is_carried) differences_.add(node, head);
        differences_.add_bounce(head, head.material);
        amount_.shapes += body.own->cut.shapes.size();
        ++amount_.bodies;
    }

    BodyHead head_of_tiles(const Placed& node, const TileLayer& layer) {
        const Properties values = values_of(node);
        const bool moves = values.flag("use_kinematic_bodies") ||
                           values.flag("collision_animatable") ||
                           values.flag("collision_use_kinematic");
        BodyHead head{.name = name_of(node, names_[{node.node->name, node.cell}] - 1),
                      .pose = node.frame.pose,
                      .type = moves ? BodyType::kinematic : BodyType::fixed,
                      .place = node.node->definition->section->place};
        if (node.node->tile_layers.size() > 1) head.name += '/' + layer.name;
        if (importer_.seeks_snags()) head.lineage = lineage_of(node, layer);
        if (!layer.cells->set->is_godot_3()) return head;
        head.material = {.friction = values.number("collision_friction"),
                         .restitution = values.number("collision_bounce")};
        head.layers = layers_of(importer_, values, BodyClass::fixed);
        return head;
    }

    void prepare_tiles(const Placed& node) {
        if (values_of(node).flag("collision_use_parent")) {
            lend_tiles(node);
            return;
        }
        for (const TileLayer& source : node.node->tile_layers) {
            if (!source.collides || source.cells->solid.empty()) continue;
            Layer& layer = layers_.emplace_back(Layer{head_of_tiles(node, source)});
            BodyHead& head = layer.head;
            const std::optional<Layers> of_map = head.layers;
            const auto takes = [&](const Figure& figure) {
                const Layers layers = figure.layers.value_or(of_map.value_or(no_layers));
                if (!selection_.takes(node, layers, source.name)) return false;
                if (!head.layers) head.layers = layers;
                differences_.add_bounce(head, of_map ? head.material : figure.material);
                return true;
            };
            layer.cut = cut_layer(importer_, values_of(node), *source.cells, node.frame.stretch,
                                  head.pose.angle, takes);
            if (layer.cut.tiles.empty()) continue;
            warn_if_in_doubt(node, head);
            differences_.add(node, head);
            amount_.bodies += importer_.is_level() ? 1 : layer.cut.tiles.size();
            for (const PlacedTile& tile : layer.cut.tiles)
                amount_.shapes += tile.cut->shapes.size();
        }
    }

    /// For a map of Godot 3 that gives its shapes to its parent.
    void lend_tiles(const Placed& node) {
        if (node.parent == nullptr || node.parent->node->role != Role::body) {
            importer_.leave_out("tile map that uses a parent which is no body", node.node->place);
            return;
        }
        const auto parent = by_node_.find(node.parent);
        if (parent == by_node_.end()) return;
        Body& body = *parent->second;
        for (const TileLayer& layer : node.node->tile_layers)
            body.tiles.push_back(&lent_.emplace_back(cut_layer(
                importer_, values_of(node), *layer.cells, relative_to(body.head.pose, node), 0,
                [](const Figure&) { return true; })));
    }

    Cut whole_cut(const Body& body) {
        Cut cut = body.own->cut;
        for (const CutLayer* layer : body.tiles)
            cut.append(joined_tiles(importer_, layer->tiles, body.head.place));
        for (const Body* area : body.areas) {
            Cut sensors = whole_cut(*area);
            for (Material& material : sensors.materials) material.sensor = true;
            sensors.layers.assign(sensors.shapes.size(), area->head.layers);
            cut.append(sensors);
        }
        return cut;
    }

    void add_markers() {
        std::unordered_map<std::string_view, std::size_t> uses;
        for (const Placed& node : nodes_)
            if (node.node->role == Role::marker) ++uses[node.node->name];
        for (const Placed& node : nodes_)
            if (node.node->role == Role::marker && !importer_.is_stopped())
                importer_.add_point(name_of(node, uses[node.node->name] - 1),
                                    node.frame.pose.position);
    }

    void add_all() {
        std::vector<const Body*> order;
        for (const Body& body : bodies_)
            if (body.own != nullptr && !body.is_carried) order.push_back(&body);
        std::ranges::stable_sort(order, {}, [](const Body* body) {
            const Place place = body->head.place;
            return body->head.is_own ? std::pair{0, place.file == 0 ? place.offset : ~0U}
                                     : std::pair{1, 0U};
        });
        std::unordered_map<const Placed*, AddedBody> added;
        for (const Body* body : order) {
            const BodyHead& head = body->head;
            const BodyId handle = importer_.add_body(head, whole_cut(*body));
            if (const BodyClass kind = body->node->node->body;
                kind != BodyClass::none && kind != BodyClass::area)
                added[body->node] = {
                    handle, head.motion.mass ? 1 / *head.motion.mass : 0,
                    head.motion.inertia && !head.motion.fixed_rotation ? 1 / *head.motion.inertia
                                                                       : 0,
                    Affine::of(head.pose)(head.motion.center_of_mass.value_or(Vec2{}))};
        }
        for (const Layer& layer : layers_) add_tiles(importer_, layer.head, layer.cut.tiles);
        add_joints(importer_, nodes_, added);
        if (importer_.is_level()) add_markers();
        note_animations(resources_, nodes_);
    }

    Resources& resources_;
    Importer& importer_;
    const Project& project_;
    std::deque<Placed> nodes_;
    Selection selection_;
    Colliders colliders_;
    LevelDifferences differences_;
    std::deque<Body> bodies_;
    std::deque<Layer> layers_;
    std::deque<CutLayer> lent_;
    std::unordered_map<const Placed*, Body*> by_node_;  ///< Those that are selected.
    std::unordered_map<std::string_view, std::size_t> own_names_;
    std::map<std::pair<std::string_view, const Cell*>, std::size_t> names_;
    Amount amount_;
};

}  // namespace

void add_scene(Resources& resources, const TextFile& scene) {
    Importer& importer = resources.importer();
    importer.use(ImportOption::layer);
    importer.use(ImportOption::class_name);
    if (has_own_collision(scene)) resources.severity_of_parts = Severity::warning;
    SceneTrees trees(resources);
    const Node* root = trees.load(scene);
    if (root == nullptr || (root->amount.shapes == 0 && root->scene_tiles.empty())) return;

    const bool needs_project = importer.wants_world() || !importer.options().layers.empty();
    const Project project = needs_project ? read_project(importer, scene.is_godot_3) : Project{};
    std::deque<Placed> nodes = place_nodes(importer, trees, *root);
    EngineRules rules = engine_rules(project, scene.is_godot_3);
    rules.sleep = std::ranges::all_of(nodes, [&](const Placed& node) {
        return node.type != BodyType::dynamic ||
               Properties(importer, *node.node->definition).flag("can_sleep", true);
    });
    importer.set_rules(rules);
    SceneReader(resources, project, scene.is_godot_3, std::move(nodes)).read();
}

}  // namespace shapekit::godot
