#pragma once

#include <shapekit/files.h>

#include "base/function_ref.h"

namespace shapekit {

using WritePart = FunctionRef<void(std::string_view bytes)>;
using WriteParts = FunctionRef<void(const WritePart& write)>;

/// As `write_file`, for bytes that `parts` hands over a few at a time, perhaps twice. What it
/// throws is passed on.
Result<void> write_file_in_parts(const std::string& path, WriteParts parts);

}  // namespace shapekit
