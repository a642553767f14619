#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "formats/import/affine3.h"
#include "formats/unity/prefabs.h"

namespace shapekit::unity {

/// A game object, with its components and its place in the world.
struct Entity {
    const Object* object = nullptr;
    const Object* transform = nullptr;
    std::vector<const Object*> components;  ///< The others, if they have a bearing on collision.
    std::vector<const Object*> effectors;   ///< Among them.
    const Object* own_rigidbody = nullptr;  ///< Likewise.
    const Entity* parent = nullptr;
    bool has_children = false;

    Affine3 world;
    Pose pose;                          ///< Of a body on it: `world` without scale and mirroring.
    bool is_upside_down = false;        ///< Whether the scales down to it negate y.
    Bounds rect;                        ///< A RectTransform's, in its own frame.
    std::optional<Place> stretched_at;  ///< The nearest scale at or above it that is uneven.
    bool is_active = false;             ///< With all its ancestors.

    // The nearest at or above it that has such a component.
    const Entity* rigidbody = nullptr;
    const Entity* rigidbody_3d = nullptr;
    const Entity* grid = nullptr;

    /// Its first component of that type, or null.
    const Object* find(std::string_view type) const;

    /// From its own frame into that of a body at `body`.
    Affine into(const Pose& body) const;
};

/// The game objects of a scene, in the order of its objects.
class Hierarchy {
public:
    Hierarchy(Importer& importer, const Objects& objects);

    const std::deque<Entity>& entities() const { return entities_; }

    /// The entity that has this component, or null.
    const Entity* owner(const Object* component) const;

    /// Whether it has no children, and no components but scripts.
    bool is_marker(const Entity& entity) const;

private:
    void attach(const Object& component);
    const Object* father(const Entity& entity) const;
    void place_ancestry(Entity& entity);
    void place(Entity& entity) const;
    void report_unplaced(const Object& collider, const Object* cause) const;
    void check_components(const Entity& entity) const;

    Importer& importer_;
    const Objects& objects_;
    std::deque<Entity> entities_;
    std::unordered_map<const Object*, Entity*> owners_;  ///< Of components and game objects.
    /// For each entity that has been seen to: null, or the ancestor that is not to be had.
    std::unordered_map<const Entity*, const Object*> gaps_;
};

}  // namespace shapekit::unity
