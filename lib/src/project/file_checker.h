#pragma once

#include <shapekit/validate.h>

#include "formats/import/shared_files.h"
#include "project/discovery.h"

namespace shapekit {

struct FileTask {
    std::size_t file = 0;  ///< In `Validation::files`.
    const CheckOptions* check = nullptr;
    Claim claim = Claim::none;  ///< Of a file that a search found.
    bool is_scene = false;
    /// If it turns out not to be checked: its format, or empty if it is of none.
    std::optional<std::string_view> passed_as;
};

/// Checks and fixes files one by one, on any threads. What they name is read once for them all.
class FileChecker {
public:
    /// `takes_all` is `ProjectOptions::all`.
    FileChecker(const ValidateOptions& options, const Discovery& discovery, bool takes_all)
        : options_(options),
          discovery_(discovery),
          takes_all_(takes_all),
          shared_(options.reader) {}

    /// Gives the findings that fixing leaves, and fills in the rest of `file` and `task`.
    Result<Findings> check(CheckedFile& file, FileTask& task);

private:
    Result<FileView> view(const std::string& path, const FileTask& task);
    std::string_view format_to_count(const std::string& path, const FileTask& task);
    Result<Findings> validate(std::string_view content, const std::string& name,
                              const CheckOptions& check);
    Result<void> fix(CheckedFile& file, std::string_view content, const CheckOptions& check,
                     Findings& findings) const;

    const ValidateOptions& options_;
    const Discovery& discovery_;
    bool takes_all_;
    SharedFiles shared_;
};

}  // namespace shapekit
