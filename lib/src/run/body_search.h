#pragma once

#include <shapekit/scene.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene_data.h"

// Finding a scene's bodies by a name or a glob, for records, traces and trails.

namespace shapekit {

/// Which numbered copies of a name a pattern matches. `some` may turn out to be any number.
enum class CopiesMatched : std::uint8_t { none, some, all };
CopiesMatched copies_matched(std::string_view pattern, std::string_view stem);

/// In rising order.
std::vector<BodyId> bodies_matching(const SceneData& scene, std::string_view pattern);

/// Those that any of `globs` matches, in rising order. Fails with `Errc::invalid_argument`, and the
/// nearest name, for one that matches none.
Result<std::vector<BodyId>> bodies_matching(const Scene& scene, std::span<const std::string> globs);

/// Whether an event can have such a side: a body, a particle or the terrain.
bool matches_participant(const SceneData& scene, std::string_view pattern);

/// "did you mean 'ball'?" or the like, for a pattern that matches no body; may be empty.
std::string name_suggestion(const SceneData& scene, std::string_view pattern);

}  // namespace shapekit
