#pragma once

#include <shapekit/project.h>
#include <shapekit/validate.h>

// What validating does about findings that lie in the files that scenes name.

namespace shapekit {

/// The files that have something to repair, and are neither among `files` nor excluded.
std::vector<std::string> referenced_files_to_fix(std::span<const CheckedFile> files,
                                                 Projects& projects);

/// Lists each finding once, though its file is checked itself or through several scenes. Offers no
/// repair that fixing would not make, and says where two settings disagree.
void settle_referenced_findings(std::span<CheckedFile> files, Projects& projects, int threads);

}  // namespace shapekit
