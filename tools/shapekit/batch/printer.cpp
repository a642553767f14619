#include "batch/printer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"

namespace shapekit::tool {

void describe_format(Options& options, MakePrinter& make) {
    options.choice("--format", make,
                   {{"text", text_printer},
                    {"jsonl", json_lines_printer},
                    {"csv", csv_printer},
                    {"junit", junit_printer}},
                   "How to print the runs");
}

std::string title_of(const Plan& plan, const Row& row) {
    std::string title = plan.scene_of(row.run).name;
    for (std::size_t i = 0; i < row.values.size(); ++i)
        title += fmt::format(" {}={}", plan.sets[i].key, row.values[i]);
    return title;
}

std::vector<std::string> details_of(const Row& row) {
    if (row.status == RunStatus::passed) return {};
    std::vector<std::string> lines;
    for (const std::string_view line : split_at(row.message, '\n')) lines.emplace_back(line);
    lines.push_back("repeat: " + row.repeat);
    return lines;
}

std::string summary_of(const RowCounts& counts) {
    std::string text =
        fmt::format("{}: {} passed", counted(counts.total(), "run"), counts.of(RunStatus::passed));
    if (const std::uint64_t failed = counts.of(RunStatus::failed); failed > 0)
        text += fmt::format(", {} failed", failed);
    if (const std::uint64_t errors = counts.of(RunStatus::error); errors > 0)
        text += ", " + counted(errors, "error");
    return text + ".";
}

}  // namespace shapekit::tool
