#pragma once

#include <shapekit/asset.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "command.h"
#include "inputs.h"

// Finding and reading what `convert` is given.

namespace shapekit::tool {

struct ConvertInput {
    std::string path;
    std::string sub_folder;  ///< Below the folder that was searched: empty, or ending in "/".
    bool was_found = false;  ///< By a search, and not named.
    bool is_import = false;  ///< Of another tool's format.
    Asset asset;
};

struct ConvertRequest {
    std::vector<std::string> paths;
    std::optional<FormatInfo> from;
    std::string output;
    FormatInfo to;
    LoadOptions load;  ///< Without the format, and the options that `ShapeFlags` gives.
    Repair repair = Repair::none;
};

struct ConvertInputs {
    Exit exit = Exit::done;
    std::vector<ConvertInput> inputs;  ///< At least one, if all went well.
    std::vector<std::string> read;     ///< The files and folders that the output depends on.
    std::set<std::string> originals;   ///< Real paths of other tools' files, not to be replaced.
};

/// Reads them all, so that one run prints every finding.
ConvertInputs read_convert_inputs(const ConvertRequest& request, ShapeFlags& flags);

}  // namespace shapekit::tool
