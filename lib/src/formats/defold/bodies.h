#pragma once

#include <string>

#include "formats/defold/collection.h"
#include "formats/import/name_selector.h"

namespace shapekit::defold {

/// Hands the importer what a Defold file holds.
class Bodies {
public:
    explicit Bodies(const Project& project)
        : project_(project),
          importer_(project.importer()),
          selector_(importer_, ImportOption::layer) {}

    void add_collection(const ImportedFile& file);

    void add_game_object(const GameObject& object, const std::string& name,
                         const Affine3& world = {}, bool is_own = true);

    /// A body for each tile that has a hull, with its origin at its bottom left.
    void add_tile_source(const TileSource& source);

    /// Call it last.
    void finish() const { selector_.check(); }

private:
    void unpack(const ImportedFile& file, const std::string& prefix, const Placement& placement);
    void add_collision_object(const CollisionObject& object, BodyHead head, double scale);
    void add_tile_map(const TileMap& map, const BodyHead& head, double scale);

    const Project& project_;
    Importer& importer_;
    NameSelector selector_;
};

}  // namespace shapekit::defold
