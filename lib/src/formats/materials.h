#pragma once

#include <shapekit/asset.h>

#include <cstdint>

// What formats share about a body besides its shapes.

namespace shapekit {

/// Density and friction are 0 or more, and restitution from 0 to 1.
bool is_valid(const Material& material);

/// Within the limit on coordinates.
bool is_valid(const Pose& pose);

/// Equal for equal materials.
std::uint64_t digest(const Material& material);

/// `own`, with `outer`'s values for those that it does not set.
Material inherited(Material own, const Material& outer);

/// The material of one of a body's shapes: its own values, and else the body's.
Material material_of(const AssetBody& body, std::size_t shape);

}  // namespace shapekit
