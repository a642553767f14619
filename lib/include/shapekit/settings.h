#pragma once

#include <shapekit/check.h>
#include <shapekit/export.h>
#include <shapekit/result.h>

#include <string>
#include <vector>

namespace shapekit {

/// A project's `shapekit.yaml`.
struct Settings {
    CheckOptions check;
    std::vector<std::string> exclude;  ///< Patterns, relative to the file's folder.
};

/// Reads the file at `path`. Fails with `Errc::io`, or with `Errc::invalid_input` and every
/// finding.
[[nodiscard]] SHAPEKIT_API Result<Settings> load_settings(const std::string& path);

}  // namespace shapekit
