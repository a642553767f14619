#pragma once

#include <shapekit/asset.h>

#include <string>

#include "text/document_reader.h"

// `ImportOptions` as the keys of a map, in a scene or in settings.

namespace shapekit {

inline constexpr auto import_keys = words("tolerance", "thickness", "layer", "class", "property",
                                          "values", "level", "solid", "grid", "origin");

ImportOptions read_import_options(DocumentReader& reader, Node map);

/// Those that are set, each as `, "key": value`, to end a map in JSON or YAML. Equal for equal
/// options, and empty for the defaults.
std::string import_entries(const ImportOptions& options);

}  // namespace shapekit
