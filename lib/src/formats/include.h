#pragma once

#include <shapekit/settings.h>

#include <string>

// What the settings' `include` says of a file.

namespace shapekit {

/// Whether a name ends as those of shapekit's own shapes and scenes do.
bool has_own_ending(std::string_view name);

/// The last entry that matches the file or a folder above it; null for shapekit's own files.
const Include* include_of(const std::string& path, const CheckOptions& check);

/// `options`, with the file's entry for what they leave unsaid. A selection that they make takes
/// the place of the entry's whole selection. The result has no `include` left to apply.
LoadOptions with_include(LoadOptions options, const std::string& path);

}  // namespace shapekit
