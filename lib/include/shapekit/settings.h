#pragma once

#include <shapekit/asset.h>
#include <shapekit/check.h>
#include <shapekit/export.h>
#include <shapekit/result.h>

#include <string>
#include <vector>

namespace shapekit {

/// Files of other tools that a search takes, and how they are read. Of several entries that match a
/// file, the last counts.
struct Include {
    std::string folder;              ///< Absolute; what the patterns are relative to.
    std::vector<std::string> files;  ///< Patterns.
    ImportOptions importing;
    std::optional<double> scale;  ///< Multiplies every length and position.
};

/// A project's `shapekit.yaml`.
struct Settings {
    CheckOptions check;
    std::vector<std::string> exclude;  ///< Patterns, relative to the file's folder.
    std::string baseline;              ///< A path from the working folder; empty for none.
};

/// Reads the file at `path`. Fails with `Errc::io`, or with `Errc::invalid_input` and every
/// finding.
[[nodiscard]] SHAPEKIT_API Result<Settings> load_settings(const std::string& path);

}  // namespace shapekit
