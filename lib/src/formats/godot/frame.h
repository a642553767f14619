#pragma once

#include <string_view>

#include "formats/godot/properties.h"

namespace shapekit::godot {

/// A node's transform as a pose, and the scale and skew that come before it. Kept apart, they
/// leave the shapes of a body that is only turned exactly as they are written.
struct Frame {
    Pose pose;
    Affine stretch;

    Affine whole() const;

    /// `inner` as seen from outside `outer`.
    friend Frame operator*(const Frame& outer, const Frame& inner);
};

/// Whether a node of this type has a place in 2D that its children follow.
bool is_canvas_item(std::string_view type);

/// Whether it is one of Godot's common 3D nodes.
bool is_spatial(std::string_view type);

/// Of a `Node2D` or a `Control`, in its parent.
Frame frame_of(const Properties& node);

}  // namespace shapekit::godot
