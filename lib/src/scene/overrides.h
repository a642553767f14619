#pragma once

#include <shapekit/scene.h>

#include "text/document.h"

namespace shapekit {

/// What findings in an override's value have for a file.
inline std::string label_of(const Override& change) { return change.key + '=' + change.value; }

/// A copy of a scene's document with one value set. Fails with `Errc::invalid_argument` if the key
/// leads nowhere or the value is not YAML; whether the value suits the key is left to the reading.
/// For an excerpt, `body_places` has the position that each of its `bodies` has in the whole list.
Result<Document> with_override(const Document& scene, const Override& change,
                               const std::vector<std::size_t>* body_places = nullptr);

/// Whether setting `later` leaves nothing of what `earlier` has set.
bool undoes(std::string_view later, std::string_view earlier);

}  // namespace shapekit
