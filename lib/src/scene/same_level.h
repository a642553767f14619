#pragma once

#include "scene/scene_data.h"

namespace shapekit {

/// Of the groups up to the last static one.
std::size_t count_level_groups(const SceneData& scene);

/// Whether a world that is staged for one scene can be finished for the other: they have the same
/// terrain, the same static bodies under the same ids, actions apart, and like bodies among those.
bool have_same_level(const SceneData& a, const SceneData& b);

}  // namespace shapekit
