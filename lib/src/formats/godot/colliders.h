#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "formats/godot/tree.h"

namespace shapekit::godot {

/// The collision nodes of one body, cut.
struct CutColliders {
    Cut cut;
    Vec2 balance;  ///< Where Godot 4 puts the centre of mass, unless it is told.
};

/// Cuts collision nodes, once for all the instances that have the same ones.
class Colliders {
public:
    explicit Colliders(Resources& resources)
        : resources_(resources), importer_(resources.importer()) {}

    /// The children of `node` that are collision nodes and not disabled; `node` too if `is_root`.
    std::vector<const Node*> find(const Node& node, bool is_root);

    /// `into_body` is from the frame of their parent, `owner`.
    const CutColliders& cut(const Node& owner, const std::vector<const Node*>& colliders,
                            const Affine& into_body);

private:
    std::optional<Figure> figure_of(const Node& collider);

    using Key = std::tuple<std::vector<const Node*>, bool, std::array<std::uint64_t, 6>>;

    Resources& resources_;
    Importer& importer_;
    std::map<Key, CutColliders> cuts_;
};

}  // namespace shapekit::godot
