#pragma once

#include <shapekit/world.h>

// Each fails with `Errc::invalid_argument`, naming the first setting that is out of range.

namespace shapekit {

Result<void> check_settings(const WorldSettings& settings);
Result<void> check_settings(const BodySettings& body, bool map_view);
Result<void> check_settings(const JointSettings& joint);  ///< All but its bodies.

/// `bodies` is the number of ids that `from` may name.
Result<void> check_settings(const EmitterSettings& emitter, bool map_view, std::size_t bodies);

}  // namespace shapekit
