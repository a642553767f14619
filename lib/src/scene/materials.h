#pragma once

#include <shapekit/body.h>

#include <span>

#include "scene/reading.h"

namespace shapekit {

/// Gives the body what a file says of it and of its shapes.
void take_materials(const Material& material, std::span<const Material> of_shapes,
                    BodySettings& body);

/// Reads a body's keys of mass and surface, once its type and pose are known. Each holds for all
/// the shapes, and what is left out stays as it is.
void read_materials(SceneReading& reading, Node node, BodySettings& body);

}  // namespace shapekit
