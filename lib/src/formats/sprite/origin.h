#pragma once

#include <optional>
#include <string_view>

#include "formats/import/importer.h"

// `ImportOptions::origin`, for every format that has sprites.

namespace shapekit {

/// Fails with `Errc::invalid_argument` unless it is empty, one of the three words, or "X,Y".
Result<void> check_origin(std::string_view origin);

/// Where the origin of a frame's body is. Like `pivot`, it is in pixels from the top left of the
/// untrimmed frame, with y down. A frame that lacks a pivot that is asked for is reported at
/// `place`, and has its centre for one.
Vec2 frame_origin(Importer& importer, Vec2 size, std::optional<Vec2> pivot, Place place);

}  // namespace shapekit
