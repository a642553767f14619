#pragma once

#include <string>
#include <vector>

#include "formats/defold/tile_map.h"
#include "formats/import/affine3.h"

namespace shapekit::defold {

struct CollisionObject {
    BodyHead head;  ///< With the component's id for a name, and without its pose and layers.
    std::string group;
    std::vector<std::string> masks;
    std::vector<Figure> figures;
    const TileMap* tile_map = nullptr;
};

struct GameObject {
    std::vector<CollisionObject> collision_objects;

    Amount amount() const;
};

/// The `position` and `rotation` of an instance or a shape.
Affine3 pose_in(Field field);

/// A vector, whose parts are `fallback` where they are left out.
Vec3 vec3_in(Field field, double fallback);

/// The shape of a `.convexshape` file, if it is one of the plane.
std::vector<Figure> read_convex_shape(Importer& importer, Field shape);

CollisionObject read_collision_object(const Project& project, Field object);
GameObject read_game_object(const Project& project, Field object);

}  // namespace shapekit::defold
