#pragma once

#include <shapekit/export.h>
#include <shapekit/files.h>
#include <shapekit/project.h>
#include <shapekit/result.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

// The work of shapekit-validate(1). For one file, see check.h.

namespace shapekit {

enum class FixMode : std::uint8_t {
    none,
    in_place,  ///< A file that someone else changes meanwhile is left alone, with an `error`.
    diff,      ///< Writes nothing, and gives what would change.
};

struct ValidateOptions {
    FixMode fix = FixMode::none;
    bool force_exclude = false;  ///< Whether the settings' `exclude` also holds for named files.
    int threads = 1;             ///< At most this many; 0 is one a core. Results do not change.
    FileReader reader;           ///< To fix in place, it must give copies, and not mappings.
};

/// One file, and what became of it.
struct CheckedFile {
    std::string path;
    /// Those that fixing leaves. A scene's may lie in the files that it names.
    Findings findings;
    std::optional<Error> error;  ///< Why it could not be read, fixed or written.
    std::size_t repaired = 0;    ///< How many findings were mended, or would be.
    /// Its diff, as `patch -p0` takes it; or, for "-" when fixing in place, its new content.
    std::string output;
};

struct Validation {
    std::vector<CheckedFile> files;          ///< In the order of the paths, each file once.
    std::vector<std::string> empty_folders;  ///< Paths in which no file was found.
};

/// Checks shape files, scenes and the folders that hold them, each under its own settings. Faulty
/// settings are listed in place of the files that they govern. A flaw is not a failure: this fails
/// only with `Errc::io`, for a folder or settings that cannot be read.
[[nodiscard]] SHAPEKIT_API Result<Validation> validate_paths(std::span<const std::string> paths,
                                                             Projects& projects,
                                                             const ValidateOptions& options = {});

}  // namespace shapekit
