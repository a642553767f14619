#pragma once

#include <shapekit/validate.h>

#include <cstdint>
#include <span>

// What `validate` prints, in each of its formats.

namespace shapekit::tool {

enum class ReportFormat : std::uint8_t { text, json, sarif, github, junit };

struct FindingCounts {
    std::size_t files = 0;   ///< That were checked.
    std::size_t failed = 0;  ///< Files that could not be read or written.
    std::size_t errors = 0;
    std::size_t warnings = 0;
    std::size_t fixable = 0;
    std::size_t repaired = 0;
};

FindingCounts count_findings(std::span<const CheckedFile> files);

/// With `strict`, warnings fail a JUnit case too. Text leaves out the files that could not be read
/// or written, which are told on stderr.
void print_report(const Validation& validation, ReportFormat format, bool strict);

}  // namespace shapekit::tool
