#pragma once

#include <shapekit/asset.h>
#include <shapekit/export.h>

#include <string_view>

namespace shapekit {

/// The format that a file would be read as. Its `name` counts only where the content is too damaged
/// to say. What is of no other format is taken for shapekit's own JSON, YAML or text.
[[nodiscard]] SHAPEKIT_API FormatInfo format_of(std::string_view content,
                                                std::string_view name = {});

}  // namespace shapekit
