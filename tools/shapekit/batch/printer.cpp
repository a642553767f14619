#include "batch/printer.h"

#include <fmt/core.h>
#include <shapekit/text.h>

namespace shapekit::tool {

void describe_format(Options& options, MakePrinter& make) {
    options.choice("--format", make,
                   {{"text", text_printer},
                    {"jsonl", json_lines_printer},
                    {"csv", csv_printer},
                    {"junit", junit_printer}},
                   "How to print the runs");
}

std::string title_of(const BatchPlan& plan, const BatchRow& row) {
    std::string title = plan.scene_of(row.run).name;
    for (std::size_t i = 0; i < row.values.size(); ++i)
        title += fmt::format(" {}={}", plan.sweep[i].key, row.values[i]);
    return title;
}

std::vector<std::string> details_of(const BatchRow& row) {
    if (row.status == RunStatus::passed) return {};
    std::vector<std::string> lines;
    for (const std::string_view line : split_at(row.message, '\n')) lines.emplace_back(line);
    lines.push_back("repeat: " + row.repeat);
    return lines;
}

std::string hash_of(const BatchRow& row) {
    return row.status == RunStatus::error ? "" : fmt::format("{:016x}", row.state_hash);
}

}  // namespace shapekit::tool
