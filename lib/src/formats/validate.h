#pragma once

#include <shapekit/asset.h>

#include "formats/reading.h"

namespace shapekit {

/// How to read a file in order to judge it. `options` have had their `include` applied, and must
/// outlive the request. Their target's scale is multiplied by their own.
ReadRequest request_to_judge(std::string_view content, const std::string& name,
                             LoadOptions& options, Keep keep);

/// As `validate_content`, for the file as these options would load it.
Result<Findings> validate_as(std::string_view content, const std::string& name,
                             const LoadOptions& options, SharedFiles* shared = nullptr,
                             bool is_project_check = false);

}  // namespace shapekit
