#pragma once

#include <optional>

#include "scene/reading.h"

// A scene's `levels` and `points`.

namespace shapekit {

/// Comes first. Adds the levels' bodies and points, and takes the first one's settings for the
/// scene's defaults.
void read_levels(SceneReading& reading);

/// The last part of that.
void take_level_settings(SceneReading& reading);

/// Once the scene has changed the bodies. An anchor goes along with its body.
void add_level_joints(SceneReading& reading);

/// For a scene that gives none, once its units are known.
Vec2 default_gravity(const SceneReading& reading);

/// The level's body that an item of `bodies` without a shape is about; it reports if there is none.
std::optional<BodyId> find_level_body(SceneReading& reading, Node item);

/// Two coordinates, with `fallback` for one that is left out, or the name of a point.
std::optional<Vec2> read_position(SceneReading& reading, Node position, Vec2 fallback);

}  // namespace shapekit
