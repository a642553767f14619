#pragma once

#include <shapekit/scene.h>

#include "text/document.h"

namespace shapekit {

/// What findings in an override's value have for a file.
inline std::string label_of(const Override& change) { return change.key + '=' + change.value; }

/// A copy of a scene's document with one value set. Fails with `Errc::invalid_argument` if the key
/// leads nowhere or the value is not YAML; whether the value suits the key is left to the reading.
Result<Document> with_override(const Document& scene, const Override& change);

}  // namespace shapekit
