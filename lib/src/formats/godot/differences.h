#pragma once

#include <optional>
#include <set>

#include "formats/godot/placement.h"

// Naming what acts in Godot, but not here.

namespace shapekit::godot {

/// Counts the settings of a body, a collision node or a joint that are not carried over, if they
/// are not at their defaults.
void note_unread_settings(Importer& importer, const Node& node);

/// The same for a `Shape2D`.
void note_unread_settings(Importer& importer, const Resource& shape);

/// Finds the bodies of a level that Godot treats otherwise, because of the others.
class LevelDifferences {
public:
    LevelDifferences(Importer& importer, bool is_godot_3)
        : importer_(importer), is_godot_3_(is_godot_3) {}

    void add(const Placed& node, const BodyHead& head);

    /// For one of a body's surfaces.
    void add_bounce(const BodyHead& head, const Material& material);

private:
    void add_mover(const BodyHead& head);

    Importer& importer_;
    bool is_godot_3_;
    std::optional<const Placed*> world_;
    std::set<std::pair<Layers, bool>> movers_;  ///< With whether they are dynamic.
    const BodyHead* bouncy_ = nullptr;
    bool is_bouncy_dynamic_ = false;
    bool has_told_bounce_ = false;
};

}  // namespace shapekit::godot
