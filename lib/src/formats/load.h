#pragma once

#include <shapekit/asset.h>

#include <string>
#include <string_view>

#include "formats/level.h"

// The ways to read a file that <shapekit/asset.h> does not offer.

namespace shapekit {

struct LoadedLevel {
    Level level;
    Findings findings;               ///< What was repaired or left out, as warnings.
    std::vector<std::string> files;  ///< The others that were read.
};

/// A file of any format as a level. It repairs and fails as `load_content` does.
Result<LoadedLevel> load_level(std::string_view content, const std::string& name,
                               const LoadOptions& options);

/// As `read_asset`, but of a level: its lines are solid, and what an asset cannot hold goes to
/// `notes`, which has one for each body.
Result<CheckedAsset> read_level(std::string_view content, const std::string& name,
                                const LoadOptions& options, Repair repair, LevelNotes& notes);

/// As `read_asset`, for bodies that will be merged. The cells of a large map then share bodies,
/// which takes less than half the memory. A `world` takes that of `read_level`.
Result<CheckedAsset> read_for_merging(std::string_view content, const std::string& name,
                                      const LoadOptions& options, Repair repair,
                                      LevelWorld* world = nullptr);

/// Multiplies a level's lengths by the `options`' scale. Its bodies keep their masses.
Result<void> scale_level(Asset& asset, LevelNotes& notes, const std::string& name,
                         const LoadOptions& options);

// For where one body is needed. If just one is the file's own, and the others come from instances
// and tiles, these take that one with a warning. Otherwise they give all.
Result<Loaded> load_own_body(std::string_view content, const std::string& name,
                             const LoadOptions& options);
Result<CheckedAsset> read_own_body(std::string_view content, const std::string& name,
                                   const LoadOptions& options, Repair repair);

}  // namespace shapekit
