#pragma once

#include <shapekit/world.h>

#include <string_view>

// Each fails with `Errc::invalid_argument`, naming the first setting that is out of range.

namespace shapekit {

Result<void> check_settings(const WorldSettings& settings);
Result<void> check_settings(const BodySettings& body, bool map_view);
Result<void> check_settings(const JointSettings& joint);  ///< All but its bodies.

/// For what is done to the body called `name`.
Result<void> check_finite(std::string_view name, std::string_view key, Vec2 value,
                          std::optional<Vec2> point = {});
Result<void> check_mass(std::string_view name, double mass);
Result<void> check_placement(std::string_view name, const Pose& pose,
                             std::optional<double> elevation, bool map_view);

/// `bodies` is the number of ids that `from` may name.
Result<void> check_settings(const EmitterSettings& emitter, bool map_view, std::size_t bodies);

}  // namespace shapekit
