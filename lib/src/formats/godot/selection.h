#pragma once

#include <unordered_set>

#include "formats/godot/placement.h"
#include "formats/import/name_selector.h"

namespace shapekit::godot {

/// A layer is a node with all that is below it, a layer of a `TileMap`, or a physics layer. A class
/// is that of a body, or a group that it or a node above it is in.
class Selection {
public:
    Selection(Importer& importer, const Project& project, const std::deque<Placed>& nodes);

    /// `tile_layer` is the name of one of the node's own layers, if it has any.
    bool takes(const Placed& node, const Layers& layers, std::string_view tile_layer = {});

    /// Call it last. Reports the names that nothing goes by.
    void check() const;

private:
    bool names_physics_layer(std::uint64_t bits);
    bool names_group(const Node& node);

    const Project& project_;
    NameSelector layers_;
    NameSelector classes_;
    std::unordered_set<const Placed*> in_layer_;
    std::unordered_set<const Placed*> in_group_;
};

}  // namespace shapekit::godot
