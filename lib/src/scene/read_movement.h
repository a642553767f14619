#pragma once

#include "scene/reading.h"

// The keys of a body that say how it gets about.

namespace shapekit {

/// A vector, or `{angle: 0.7, speed: 20}`.
std::optional<Vec2> read_velocity(SceneReading& reading, Node velocity, Vec2 fallback = {});

/// `step_height` and `max_slope`, once the body's type and weight are known.
void read_walking(SceneReading& reading, Node node, BodySettings& body);

/// Also moves the body to the path's first point, which becomes [0, 0].
void read_path(SceneReading& reading, Node node, BodySettings& body);

/// Whether anything could ever hold the body up.
bool can_stand(const SceneReading& reading, const BodySettings& body);

}  // namespace shapekit
