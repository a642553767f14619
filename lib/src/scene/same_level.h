#pragma once

#include "scene/scene_data.h"

namespace shapekit {

/// Whether two groups have as many bodies of one type and shape, and if those are static, the same
/// ones, actions apart.
bool are_same_groups(const BodyGroup& a, const BodyGroup& b);

/// Whether they have the same view, units and terrain.
bool have_same_ground(const WorldSettings& a, const WorldSettings& b);

/// Of the groups up to the last static one.
std::size_t count_level_groups(const SceneData& scene);

/// Whether a world that is staged for one scene can be finished for the other: they have the same
/// terrain, the same static bodies under the same ids, actions apart, and like bodies among those.
bool have_same_level(const SceneData& a, const SceneData& b);

}  // namespace shapekit
