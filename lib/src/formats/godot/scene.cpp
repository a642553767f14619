#include "formats/godot/scene.h"

#include <fmt/core.h>

#include <deque>
#include <unordered_map>

#include "base/limits.h"
#include "base/words.h"
#include "formats/godot/frame.h"
#include "formats/godot/properties.h"
#include "formats/godot/shapes.h"

namespace shapekit::godot {
namespace {

BodyType rigid_body_type(const Properties& body) {
    if (body.flag("freeze"))
        return body.number("freeze_mode") == 1 ? BodyType::kinematic : BodyType::fixed;
    const std::optional<double> mode = body.number("mode");  // Godot 3.
    if (mode == 1) return BodyType::fixed;
    return mode == 3 ? BodyType::kinematic : BodyType::dynamic;
}

std::optional<BodyType> body_type(std::string_view type, const Properties& body) {
    if (type == "StaticBody2D" || type == "Area2D") return BodyType::fixed;
    if (type == "RigidBody2D" || type == "PhysicalBone2D") return rigid_body_type(body);
    if (type == "CharacterBody2D" || type == "AnimatableBody2D" || type == "KinematicBody2D")
        return BodyType::kinematic;
    return {};
}

Material body_material(Importer& importer, Resources& resources, const Section& node) {
    const Value* reference = node.property("physics_material_override");
    if (reference == nullptr) return {};
    if (resources.is_out_of_reach(*reference)) {
        importer.warn(Rule::missing_file, reference->place,
                      fmt::format("the material {} is missing or binary, and is left out",
                                  quote(resources.path_of(*reference))));
        return {};
    }
    const Resource* material = resources.find(*reference);
    if (material == nullptr) return {};
    const Properties values(importer, *material->section);
    // An absorbent material takes its bounce away from the other's.
    return {.friction = values.number("friction").value_or(1),
            .restitution = values.flag("absorbent") ? 0 : values.number("bounce").value_or(0)};
}

/// The type and material of a node that is a parent of collision nodes.
BodyHead physics_of(Importer& importer, Resources& resources, const Section& node) {
    const std::string type = node.field("type");
    BodyHead head{.type = body_type(type, {importer, node}),
                  .material = body_material(importer, resources, node),
                  .place = node.place};
    if (type == "Area2D") head.material.sensor = true;
    if (const Value* mass = node.property("mass")) importer.leave_out("mass", mass->place);
    return head;
}

struct SceneNode {
    const Section* section = nullptr;  ///< Null for one that only another scene declares.
    std::string name;
    std::string path;          ///< From the root, which is ".".
    Frame frame;               ///< In the scene.
    bool is_borrowed = false;  ///< Whether it is an instance, or within one.
    std::string_view doubt;    ///< Why the frame may not be where Godot has it.
    std::vector<const Section*> colliders;
};

bool is_instance(const Section& node) {
    return node.fields.contains("instance") || node.fields.contains("instance_placeholder");
}

class SceneReader {
public:
    SceneReader(Importer& importer, Resources& resources)
        : importer_(importer), resources_(resources) {}

    void add_node(const Section& section) {
        SceneNode* parent = parent_of(section);
        if (parent == nullptr && !nodes_.empty()) return;
        const std::string type = section.field("type");
        SceneNode node{.section = &section, .name = section.field("name"), .path = "."};
        if (parent != nullptr) {
            node.path = parent->path == "." ? node.name : parent->path + '/' + node.name;
            node.is_borrowed = parent->is_borrowed;
        }
        node.is_borrowed = node.is_borrowed || is_instance(section);
        if (is_canvas_item(type)) place(node, parent);
        SceneNode& added = keep(std::move(node));

        if (type != "CollisionShape2D" && type != "CollisionPolygon2D")
            note_unread(section, type);
        else if (Properties(importer_, section).flag("disabled"))
            importer_.leave_out("disabled collision node", section.place);
        else
            (parent != nullptr ? *parent : added).colliders.push_back(&section);
    }

    void add_bodies() {
        std::unordered_map<std::string_view, std::size_t> uses;
        for (const SceneNode& node : nodes_)
            if (!node.colliders.empty()) ++uses[node.name];
        for (const SceneNode& node : nodes_) {
            if (node.colliders.empty() || importer_.is_stopped()) continue;
            add_body(node, uses[node.name] == 1 || node.path == "." ? node.name : node.path);
        }
    }

private:
    SceneNode& keep(SceneNode node) {
        SceneNode& kept = nodes_.emplace_back(std::move(node));
        by_path_[kept.path] = &kept;
        return kept;
    }

    /// Null for the root, and for a fault, which is reported.
    SceneNode* parent_of(const Section& section) {
        if (nodes_.empty()) return nullptr;
        std::string path = section.field("parent");
        if (path.starts_with("./")) path.erase(0, 2);
        if (const auto found = by_path_.find(path); found != by_path_.end()) return found->second;

        const SceneNode* known = &nodes_.front();
        std::size_t end = path.find('/');
        for (std::size_t depth = 0; end != std::string::npos && depth < limits::nesting; ++depth) {
            const auto found = by_path_.find(std::string_view(path).substr(0, end));
            if (found != by_path_.end()) known = found->second;
            end = path.find('/', end + 1);
        }
        if (known->is_borrowed && !path.empty())
            return &keep({.name = path.substr(path.rfind('/') + 1),
                          .path = path,
                          .frame = known->frame,
                          .is_borrowed = true,
                          .doubt = "a node of an instanced scene"});
        importer_.error(Rule::unknown_name, section.place,
                        fmt::format("the parent of {} is {}, which is not a node above it",
                                    quote(section.field("name")), quote(path)));
        return nullptr;
    }

    void place(SceneNode& node, const SceneNode* parent) const {
        const Properties values(importer_, *node.section);
        node.frame = frame_of(values);
        if (parent != nullptr && !values.flag("top_level")) {
            node.frame = parent->frame * node.frame;
            node.doubt = parent->doubt;
        }
        if (values.number("anchor_left").value_or(0) != 0 ||
            values.number("anchor_top").value_or(0) != 0)
            node.doubt = "the size of a control";
    }

    /// Names what collides in Godot, but not here.
    void note_unread(const Section& node, std::string_view type) {
        for (const char* field : {"instance", "instance_placeholder"}) {
            const auto instance = node.fields.find(field);
            if (instance == node.fields.end()) continue;
            importer_.leave_out("instance of " + quote(resources_.path_of(instance->second)),
                                node.place, 1, "convert that scene by itself");
        }
        if (type == "TileMap" || type == "TileMapLayer") {
            importer_.leave_out(type, node.place, 1, "the shapes of a TileSet are not read");
        } else if (type.ends_with("Joint2D")) {
            importer_.leave_out("joint", node.place);
        } else if (type.starts_with("CollisionShape") || type.starts_with("CollisionPolygon")) {
            importer_.leave_out("3D collision node", node.place);
        } else if (type.empty() && !is_instance(node) &&
                   (node.properties.contains("shape") || node.properties.contains("polygon"))) {
            importer_.leave_out("changed shape in an instanced scene", node.place);
        }
    }

    std::optional<Figure> figure_of(const Section& node) {
        if (node.field("type") == "CollisionPolygon2D") return figure_of_polygon(importer_, node);
        const Value* reference = node.property("shape");
        if (const Resource* shape = reference != nullptr ? resources_.find(*reference) : nullptr)
            return figure_of_shape(importer_, *shape, reference->place);
        importer_.passed("collision node without a shape");
        return {};
    }

    void add_body(const SceneNode& node, const std::string& name) {
        std::vector<Figure> figures;
        for (const Section* collider : node.colliders) {
            std::optional<Figure> figure = figure_of(*collider);
            if (!figure) continue;
            const Properties values(importer_, *collider);
            if (values.flag("one_way_collision"))
                importer_.leave_out("one-way setting", collider->place, 1,
                                    "the shape is kept, and is solid from every side");
            figure->transform = node.frame.stretch;
            if (collider != node.section)
                figure->transform = figure->transform * frame_of(values).whole();
            figure->place = collider->place;
            figure->label = "node " + quote(collider->field("name"));
            figures.push_back(std::move(*figure));
        }
        BodyHead head{.place = node.colliders.front()->place};
        if (node.section != nullptr) head = physics_of(importer_, resources_, *node.section);
        head.name = name;
        head.pose = node.frame.pose;
        if (!node.doubt.empty())
            importer_.warn(Rule::unsupported, head.place,
                           fmt::format("{} may be out of place: it depends on {}, which is unknown",
                                       quote(name), node.doubt));
        importer_.add_body(head, importer_.cut(figures));
    }

    Importer& importer_;
    Resources& resources_;
    std::deque<SceneNode> nodes_;
    std::unordered_map<std::string_view, SceneNode*> by_path_;
};

}  // namespace

void add_scene(Importer& importer, Resources& resources, const TextFile& scene) {
    SceneReader reader(importer, resources);
    for (const Section& section : scene.sections)
        if (section.tag == "node") reader.add_node(section);
    reader.add_bodies();
}

}  // namespace shapekit::godot
