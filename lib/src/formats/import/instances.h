#pragma once

#include <vector>

#include "base/function_ref.h"
#include "formats/import/importer.h"

namespace shapekit {

/// What one file holds, as it is written.
struct FileSurvey {
    struct Instance {
        ImportedFile file;
        Place named_at;
        std::size_t copies = 1;
    };

    Amount own;
    std::vector<Instance> instances;  ///< The files that are unpacked within it.
};

/// Guards the unpacking of files that name files; call it before making anything. It calls `survey`
/// once for each file that `root` leads to. It reports a file that leads back to itself, files that
/// nest more than 128 deep and a whole that passes a limit, and then says no. After a yes, plain
/// recursion through the instances is safe.
bool may_unpack_instances(Importer& importer, const ImportedFile& root,
                          FunctionRef<FileSurvey(const ImportedFile&)> survey);

}  // namespace shapekit
