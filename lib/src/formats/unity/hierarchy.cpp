#include "formats/unity/hierarchy.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/words.h"
#include "geometry/elementary.h"

namespace shapekit::unity {
namespace {

Vec2 times(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }

/// A RectTransform's position follows from its anchors in its parent's rectangle.
Vec2 lay_out(const Property& transform, const Bounds& parent, Bounds& rect) {
    const Vec2 room = parent.max - parent.min;
    const Vec2 low = parent.min + times(room, transform["m_AnchorMin"].vec2());
    const Vec2 span = parent.min + times(room, transform["m_AnchorMax"].vec2()) - low;
    const Vec2 size = span + transform["m_SizeDelta"].vec2();
    const Vec2 pivot = transform["m_Pivot"].vec2();
    rect = {-times(size, pivot), size - times(size, pivot)};
    return low + times(span, pivot) + transform["m_AnchoredPosition"].vec2();
}

/// The ids in a game object's own list. Each is `- component: {fileID: 7}`, or once had a class id
/// for its key.
std::vector<std::int64_t> listed_components(Importer& importer, const Objects& objects,
                                            const Object& object) {
    std::vector<std::int64_t> ids;
    for (const Property& entry : objects.properties(object)["m_Component"].items())
        ids.push_back(Property(importer, object.origin, entry.node().item(0)).reference().id);
    return ids;
}

}  // namespace

const Object* Entity::find(std::string_view type) const {
    const auto found = std::ranges::find(components, type, &Object::type);
    return found == components.end() ? nullptr : *found;
}

Affine Entity::into(const Pose& body) const {
    return Affine::rotation(-body.angle) * Affine::translation(-body.position) * world.flat();
}

Hierarchy::Hierarchy(Importer& importer, const Objects& objects)
    : importer_(importer), objects_(objects) {
    for (const Object& object : objects.all())
        if (object.type() == "GameObject")
            owners_[&object] = &entities_.emplace_back(Entity{&object});
    for (const Object& object : objects.all()) {
        if (object.type() != "GameObject" && object.type() != model_part && !object.is_removed)
            attach(object);
    }
    for (Entity& entity : entities_) {
        place_ancestry(entity);
        check_components(entity);
        for (const Object* component : entity.components)
            if (const Object* gap = gaps_.at(&entity)) report_unplaced(*component, gap);
    }
}

void Hierarchy::attach(const Object& component) {
    const Object* holder = objects_.follow(objects_.properties(component)["m_GameObject"]);
    if (holder == nullptr || holder->type() != "GameObject") {
        report_unplaced(component, holder);
        return;
    }
    Entity* entity = owners_[&component] = owners_.at(holder);
    if (component.type().ends_with("Transform")) {
        entity->transform = &component;
    } else {
        entity->components.push_back(&component);
    }
    if (component.type().ends_with("Effector2D")) entity->effectors.push_back(&component);
    if (component.type() == "Rigidbody2D") entity->own_rigidbody = &component;
}

const Entity* Hierarchy::owner(const Object* component) const {
    const auto found = owners_.find(component);
    return found == owners_.end() ? nullptr : found->second;
}

const Object* Hierarchy::father(const Entity& entity) const {
    if (entity.transform == nullptr) return nullptr;
    const Object* written = objects_.follow(objects_.properties(*entity.transform)["m_Father"]);
    return written == nullptr ? entity.transform->origin.scope->parent : written;
}

/// Without recursion, since a hierarchy may be as deep as it is large.
void Hierarchy::place_ancestry(Entity& entity) {
    std::vector<Entity*> line;
    const Object* gap = nullptr;
    Entity* at = &entity;
    // Until it is placed, an entity is its own gap: that shows a loop.
    while (at != nullptr && gaps_.emplace(at, at->object).second) {
        line.push_back(at);
        const Object* above = father(*at);
        const auto found = owners_.find(above);
        Entity* parent = found == owners_.end() ? nullptr : found->second;
        if (parent == nullptr) gap = at->transform == nullptr ? at->object : above;
        if (parent != nullptr) parent->has_children = true;
        at->parent = parent;
        at = parent;
    }
    if (at != nullptr) gap = gaps_.at(at);
    if (std::ranges::find(line, at) != line.end())
        importer_.error(Rule::bad_value, at->transform->place(),
                        "this transform is its own ancestor",
                        "mend the m_Father of one transform in the loop");
    for (Entity* each : line | std::views::reverse) {
        gaps_[each] = gap;
        if (gap == nullptr) place(*each);
    }
}

void Hierarchy::place(Entity& entity) const {
    const Entity top{.is_active = true};
    const Entity& parent = entity.parent == nullptr ? top : *entity.parent;
    const Property transform = objects_.properties(*entity.transform);
    Vec3 position = transform["m_LocalPosition"].vec3();
    if (entity.transform->type() == "RectTransform") {
        const Vec2 anchored = lay_out(transform, parent.rect, entity.rect);
        position = {anchored.x, anchored.y, position.z};
    }
    const Property rotation = transform["m_LocalRotation"];
    const Vec3 axis = rotation.vec3();
    const Vec3 scale = transform["m_LocalScale"].vec3({1, 1, 1});
    entity.world = parent.world *
                   Affine3::of(position, {rotation["w"].number(1), axis.x, axis.y, axis.z}, scale);
    entity.is_upside_down = parent.is_upside_down != (scale.y < 0);
    entity.stretched_at = parent.stretched_at;
    if (std::abs(scale.x) != std::abs(scale.y))
        entity.stretched_at = transform["m_LocalScale"][std::abs(scale.x) == 1 ? "y" : "x"].place();
    const Affine flat = entity.world.flat();
    const Vec2 up = entity.is_upside_down ? -flat.y : flat.y;
    entity.pose = {flat.offset, portable::atan2(0 - up.x, up.y + 0)};

    entity.is_active = parent.is_active && !entity.object->is_removed &&
                       objects_.properties(*entity.object)["m_IsActive"].flag(true);
    entity.rigidbody = entity.own_rigidbody == nullptr ? parent.rigidbody : &entity;
    entity.rigidbody_3d = entity.find("Rigidbody") == nullptr ? parent.rigidbody_3d : &entity;
    entity.grid = entity.find("Grid") == nullptr ? parent.grid : &entity;
}

void Hierarchy::report_unplaced(const Object& collider, const Object* cause) const {
    if (!collider.type().ends_with("Collider2D")) return;
    if (cause != nullptr && cause->type() == model_part) {
        importer_.error(Rule::unsupported, collider.place(),
                        fmt::format("this {} is on a part of a model or a layered image, whose "
                                    "place is in a binary file",
                                    collider.type()),
                        "in Unity, choose Prefab > Unpack Completely on the model's instance");
        return;
    }
    importer_.leave_out("collider with a missing game object, transform or parent",
                        collider.place(), 1, "open the file in Unity, and save it again");
    importer_.guess(
        collider.place(),
        {.rule = Rule::detached_shape,
         .message = fmt::format("this {} belongs to no game object in the scene", collider.type()),
         .help = "remove it, or restore its game object",
         .subject = collider.id()});
}

void Hierarchy::check_components(const Entity& entity) const {
    const Layout& layout = *entity.object->origin.scope->layout;
    for (const std::int64_t id : listed_components(importer_, objects_, *entity.object)) {
        if (id == 0 || layout.positions.contains(id) || layout.scripts.contains(id) ||
            layout.others.contains(id))
            continue;
        importer_.warn(Rule::bad_value, entity.object->place(),
                       fmt::format("this game object's component {} is not in the file", id),
                       "the file may be cut short or badly merged; restore it");
    }
}

bool Hierarchy::is_marker(const Entity& entity) const {
    if (!entity.is_active || entity.has_children || !entity.components.empty()) return false;
    const Layout& layout = *entity.object->origin.scope->layout;
    return entity.transform->type() == "Transform" &&
           std::ranges::none_of(listed_components(importer_, objects_, *entity.object),
                                [&](std::int64_t id) { return layout.others.contains(id); });
}

}  // namespace shapekit::unity
