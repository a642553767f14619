#pragma once

#include <shapekit/finding.h>

#include <cstdint>
#include <span>
#include <string>

// What `validate` prints, in each of its formats.

namespace shapekit::tool {

enum class ReportFormat : std::uint8_t { text, json, sarif, github, junit };

struct CheckedFile {
    std::string name;
    Findings findings;    ///< A scene's may lie in the files that it names.
    std::string failure;  ///< Why it could not be read or written, if so.
};

struct Tally {
    std::size_t errors = 0;
    std::size_t warnings = 0;
    std::size_t fixable = 0;
};

Tally tally(std::span<const CheckedFile> files);

/// With `strict`, warnings fail a JUnit case too.
void print_report(std::span<const CheckedFile> files, ReportFormat format, bool strict);

}  // namespace shapekit::tool
