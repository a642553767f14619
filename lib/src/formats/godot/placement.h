#pragma once

#include <deque>
#include <optional>
#include <string>

#include "formats/godot/frame.h"
#include "formats/godot/tree.h"

namespace shapekit::godot {

/// A node of the running game: one of the many that a `Node` of an instanced scene stands for.
struct Placed {
    const Node* node = nullptr;
    const Placed* parent = nullptr;
    const Cell* cell = nullptr;       ///< If it is the root of a scene tile.
    Frame frame;                      ///< In the world.
    std::string_view doubt;           ///< Why the frame may not be where Godot has it.
    const Placed* carrier = nullptr;  ///< The nearest body above that can move, and takes it along.
    const Placed* viewport = nullptr;  ///< Each has a world of its own.
    std::optional<BodyType> type;      ///< Of a body.
    bool is_disabled = false;          ///< By its process mode.

    std::string name() const;
    std::string path() const;  ///< From the root, which goes by its name.
    Lineage lineage() const;
};

/// For `Finding::subject`: the path of a node in the file that has this section.
std::string written_path(const Section& node);

/// The nodes that have a role and those above them, each after its parent. Collision nodes are
/// left to their parents, unless there is more below them.
std::deque<Placed> place_nodes(Importer& importer, const SceneTrees& trees, const Node& root);

}  // namespace shapekit::godot
