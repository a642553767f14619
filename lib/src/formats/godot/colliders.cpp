#include "formats/godot/colliders.h"

#include <bit>

#include "base/words.h"
#include "formats/godot/differences.h"
#include "formats/godot/frame.h"
#include "formats/godot/shapes.h"

namespace shapekit::godot {

std::vector<const Node*> Colliders::find(const Node& node, bool is_root) {
    std::vector<const Node*> all;
    const auto add = [&](const Node& each) {
        if (each.role != Role::collider) return;
        const Properties values(importer_, *each.definition);
        if (values.flag("disabled"))
            importer_.set_aside("disabled collision node", each.definition->section->place);
        else
            all.push_back(&each);
    };
    if (is_root) add(node);
    for (const Node* child : node.children->nodes) add(*child);
    return all;
}

std::optional<Figure> Colliders::figure_of(const Node& collider) {
    const Properties values(importer_, *collider.definition);
    if (collider.type == "CollisionPolygon2D") return figure_of_polygon(importer_, values);
    const Value* reference = values.find("shape");
    if (reference == nullptr) {
        importer_.passed("collision node without a shape");
        return {};
    }
    const Resource* shape =
        resources_.find(*reference, "shape",
                        collider.place.file == 0 ? Severity::error : resources_.severity_of_parts);
    if (shape == nullptr) return {};
    note_unread_settings(importer_, *shape);
    return figure_of_shape(importer_, *shape, reference->place);
}

const CutColliders& Colliders::cut(const Node& owner, const std::vector<const Node*>& colliders,
                                   const Affine& into_body) {
    const bool is_area = owner.body == BodyClass::area;
    const auto [entry, is_new] = cuts_.try_emplace(
        {colliders, is_area, std::bit_cast<std::array<std::uint64_t, 6>>(into_body)});
    if (!is_new) return entry->second;

    std::vector<Figure> figures;
    for (const Node* collider : colliders) {
        std::optional<Figure> figure = figure_of(*collider);
        if (!figure) continue;
        const Properties values(importer_, *collider->definition);
        figure->transform = collider == &owner ? into_body : into_body * frame_of(values).whole();
        if (!is_area && values.flag("one_way_collision")) {
            figure->material.one_way =
                solid_side(figure->transform,
                           values.vector("one_way_collision_direction").value_or(Vec2{0, 1}));
            note_unread_settings(importer_, *collider);
        }
        figure->place = collider->definition->section->place;
        figure->label = "node " + quote(collider->name);
        figures.push_back(std::move(*figure));
    }
    return entry->second = {importer_.cut(figures),
                            importer_.is_level() ? automatic_center_of_mass(figures) : Vec2{}};
}

}  // namespace shapekit::godot
