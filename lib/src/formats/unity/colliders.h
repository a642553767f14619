#pragma once

#include <vector>

#include "formats/unity/hierarchy.h"

namespace shapekit::unity {

/// A collider component of an active game object.
struct Collider {
    const Entity& entity;
    std::string_view type;
    Property properties;
    Pose body;  ///< That of the body which it is a part of.
    /// Its surface, layers, place and label, and the transform from its frame into the body's.
    Figure figure;
};

/// The figures of any collider but a TilemapCollider2D.
std::vector<Figure> figures_of(Importer& importer, const Collider& collider);

}  // namespace shapekit::unity
