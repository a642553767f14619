#pragma once

#include <shapekit/asset.h>

#include <string>
#include <string_view>

// Loading the files of tools whose y points down, in their own coordinates.

namespace shapekit::test {

/// Throws if the content does not load.
Loaded load_import(std::string_view content, const ImportOptions& options = {},
                   const std::string& name = "test");

/// Each body's name and bounds, as "a: 0 0 2 1; b: ...".
std::string layout_of(std::string_view content, const ImportOptions& options = {},
                      const std::string& name = "test");

/// The findings of loading, whether it fails or not, each as "rule: message; help".
std::string faults_of(std::string_view content, const ImportOptions& options = {},
                      const std::string& name = "test");

}  // namespace shapekit::test
