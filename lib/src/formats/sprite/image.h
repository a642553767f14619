#pragma once

#include <optional>

#include "formats/import/importer.h"
#include "formats/png.h"

namespace shapekit {

/// The solid pixels of a PNG or a WebP, whose `text` is its bytes. Nothing if it is reported to be
/// at fault. Warns if it has no transparency, or is animated.
std::optional<AlphaMask> read_mask(Importer& importer, const ImportedFile& image);

}  // namespace shapekit
