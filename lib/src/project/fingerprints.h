#pragma once

#include <shapekit/validate.h>

#include <string_view>

// A fingerprint is "FILE-FAULT-N": a hash of the file's path within its project, a hash of what is
// wrong, and which of the file's findings with that hash it is. Baselines store them, so a change
// to how they are made brings every accepted finding back.

namespace shapekit {

void add_fingerprints(std::span<CheckedFile> files, Projects& projects);

/// The middle part.
std::string_view fault_hash(std::string_view fingerprint);

}  // namespace shapekit
