#pragma once

#include <shapekit/material.h>

#include <optional>

#include "text/document_reader.h"

namespace shapekit {

/// The `one_way` of an asset or a scene: a direction, `true` for `up`, or `false` for zero.
/// Without an `up`, `true` is a fault.
std::optional<Vec2> read_one_way(DocumentReader& reader, Node node, std::optional<Vec2> up);

}  // namespace shapekit
