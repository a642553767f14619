#pragma once

#include <deque>
#include <map>
#include <vector>

#include "formats/import/tiles.h"
#include "formats/unity/colliders.h"
#include "formats/unity/sprites.h"

namespace shapekit::unity {

/// Works out what TilemapCollider2Ds collide with, since they save no outlines.
class Tilemaps {
public:
    Tilemaps(Importer& importer, const Project& project, const Objects& objects)
        : importer_(importer), project_(project), objects_(objects) {}

    /// The cells that have a shape, in the frame of the collider's body. They live as long as this.
    std::vector<PlacedTile> tiles_of(const Collider& collider);

private:
    const std::vector<Ring>& outline_of(const Property& sprite);
    SpriteSheet* sheet_of(std::string_view guid, Place place);

    Importer& importer_;
    const Project& project_;
    const Objects& objects_;
    std::map<std::string_view, std::optional<SpriteSheet>> sheets_;  ///< By guid.
    std::map<std::pair<std::string_view, std::int64_t>, std::vector<Ring>> outlines_;
    std::deque<Cut> cuts_;
};

}  // namespace shapekit::unity
