#pragma once

#include <shapekit/asset.h>
#include <shapekit/export.h>
#include <shapekit/files.h>
#include <shapekit/project.h>
#include <shapekit/result.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

// The work of shapekit-convert(1). For one file in memory, see asset.h.

namespace shapekit {

struct ConvertOptions {
    std::string output;  ///< A file; a folder, if it is one or ends in "/"; or "-".
    std::string format;  ///< The output's; empty to go by its extension.
    LoadOptions load;    ///< Its `check` gives way to each input's settings.
    Repair repair = Repair::none;
    bool merge = false;   ///< Whether to unite all the bodies into one.
    std::string depfile;  ///< Where to list what was read, for Make or Ninja; empty for nowhere.
    FileReader reader;
    std::optional<int> asset_version;  ///< Of shapekit's own formats. Unset: the inputs' latest.

    std::string template_file;  ///< A Mustache template to write with, in place of a `format`.
    bool outlines = false;      ///< For an engine: whether static bodies are closed chains.
    /// Each body gets the truest outline that fits in this many pieces, 1 or more.
    std::optional<int> max_pieces;
};

struct OutputFile {
    std::string path;
    std::string content;
};

/// All that a conversion writes, and all that it has to say.
struct Conversion {
    std::vector<Error> errors;  ///< One for each input at fault. With any, there are no `files`.
    Findings findings;          ///< The warnings of the other inputs.
    std::vector<std::string> notes;     ///< Counts of what a search passed over.
    std::vector<std::string> warnings;  ///< Such as what the format has no place for.
    std::vector<std::string> folders;   ///< To be made, if they are missing.
    std::vector<OutputFile> files;      ///< The depfile comes last.
};

/// Converts files, and those found in folders, in memory. It is an error if an output would replace
/// another, or a file that was read; but a file of shapekit's own may be rewritten from itself.
[[nodiscard]] SHAPEKIT_API Conversion plan_conversion(std::span<const std::string> paths,
                                                      Projects& projects,
                                                      const ConvertOptions& options);

/// Writes each file but "-", which is the caller's, as `write_file` does. Fails with the first of
/// the conversion's `errors`, or with `Errc::io`.
[[nodiscard]] SHAPEKIT_API Result<void> write_conversion(const Conversion& conversion);

}  // namespace shapekit
