#pragma once

#include <span>

#include "formats/import/importer.h"

namespace shapekit {

/// What all the cuts of one file share.
struct CutContext {
    Importer& importer;
    Standard standard;
    Affine to_asset;             ///< From the file's axes.
    std::size_t vertices = 0;    ///< Flattened so far.
    bool is_validating = false;  ///< If so, what the target would spoil is reported, not mended.
};

/// The work of `Importer::cut`.
Cut cut_figures(CutContext& context, std::span<const Figure> figures, Overlaps overlaps);

}  // namespace shapekit
