#pragma once

#include <shapekit/asset.h>
#include <shapekit/export.h>
#include <shapekit/files.h>
#include <shapekit/project.h>
#include <shapekit/result.h>

#include <cstddef>
#include <cstdint>
#include <map>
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

    ImportOptions importing;  ///< For other tools' files, over what `include` says.
    /// Whether named files are taken only if a search of the working folder would take them, and
    /// are then judged as found ones.
    bool found_only = false;
    std::string baseline;  ///< In place of the settings' own; empty for those.
    /// Where to record every finding, in place of reading any baseline; empty for nowhere.
    std::string write_baseline;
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
    /// One for each finding. It stays when lines move or the file is laid out anew.
    std::vector<std::string> fingerprints;
};

/// What a baseline holds of a finding.
struct RecordedFinding {
    std::string file;  ///< From the working folder.
    std::string rule;
    std::string message;
    std::string fingerprint;
};

struct Validation {
    std::vector<CheckedFile> files;          ///< In the order of the paths, each file once.
    std::vector<std::string> empty_folders;  ///< Paths in which no file was found.

    /// By format's name: how many of other tools' files a search met, and did not take.
    std::map<std::string, std::size_t> passed_over;
    std::vector<std::string> warnings;  ///< Settings that had no effect.
    /// How many findings a baseline holds, which are left out of `files`. Unset without one.
    std::optional<std::size_t> accepted;
    std::vector<RecordedFinding> gone;  ///< In a baseline, but no longer in their files.
};

/// Checks shape files, scenes and the folders that hold them, each under its own settings. Faulty
/// settings are listed in place of the files that they govern. A flaw is not a failure: this fails
/// with `Errc::io` for a folder, settings or a baseline that cannot be read or written, with
/// `Errc::invalid_input` for a damaged baseline, and with `Errc::invalid_argument` for one that
/// would replace some other file.
[[nodiscard]] SHAPEKIT_API Result<Validation> validate_paths(std::span<const std::string> paths,
                                                             Projects& projects,
                                                             const ValidateOptions& options = {});

}  // namespace shapekit
