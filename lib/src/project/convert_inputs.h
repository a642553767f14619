#pragma once

#include <shapekit/convert.h>

#include <set>

#include "formats/format.h"
#include "formats/level.h"
#include "project/convert_pieces.h"

// Finding and reading what is to be converted.

namespace shapekit {

struct ConvertInput {
    std::string path;
    std::string sub_folder;  ///< Below the folder that was searched: empty, or ending in "/".
    bool was_found = false;  ///< By a search, and not named.
    bool is_import = false;  ///< Of another tool's format, or a scene.
    Asset asset;
    LevelNotes notes;  ///< If the output holds more than an asset does.
    PieceJob pieces;   ///< Without its asset.
};

struct ConvertInputs {
    std::vector<ConvertInput> inputs;  ///< At least one, if all went well.
    std::vector<std::string> read;     ///< The files and folders that the output depends on.
    std::set<std::string> originals;   ///< Real paths of other tools' files, not to be replaced.
    LeftOut left_out;                  ///< Of scenes.
};

/// Reads them all, so that one run gives every finding, and adds what there is to say to
/// `conversion`. `to` is the output's format.
ConvertInputs read_convert_inputs(std::span<const std::string> paths, Projects& projects,
                                  const ConvertOptions& options, const Format& to,
                                  Conversion& conversion);

}  // namespace shapekit
