#pragma once

#include <shapekit/validate.h>

#include <cstdint>
#include <span>

// What `validate` prints, in each of its formats.

namespace shapekit::tool {

enum class ReportFormat : std::uint8_t { text, json, sarif, github, junit };

struct FindingCounts {
    std::size_t errors = 0;
    std::size_t warnings = 0;
    std::size_t fixable = 0;
    std::size_t repaired = 0;
};

FindingCounts count_findings(std::span<const CheckedFile> files);

/// With `strict`, warnings fail a JUnit case too.
void print_report(std::span<const CheckedFile> files, ReportFormat format, bool strict);

}  // namespace shapekit::tool
