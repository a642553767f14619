#pragma once

#include <shapekit/batch.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "options.h"

namespace shapekit::tool {

/// How many rows had each status.
struct RowCounts {
    std::uint64_t total = 0;
    std::uint64_t failed = 0;
    std::uint64_t errors = 0;

    void add(const BatchRow& row) {
        ++total;
        if (row.status != RunStatus::passed) ++(row.status == RunStatus::failed ? failed : errors);
    }
    std::uint64_t not_passed() const { return failed + errors; }
};

/// Prints the rows of `batch` and `report` to stdout, as they come.
class RowPrinter {
public:
    virtual ~RowPrinter() = default;

    virtual void row(const BatchRow& row) = 0;

    /// Left out if the batch is cut short.
    virtual void finish(const RowCounts& /*counts*/) {}
};

/// `plan` must outlive the printer.
using MakePrinter = std::unique_ptr<RowPrinter> (*)(const BatchPlan& plan);

std::unique_ptr<RowPrinter> text_printer(const BatchPlan& plan);
std::unique_ptr<RowPrinter> json_lines_printer(const BatchPlan& plan);
std::unique_ptr<RowPrinter> csv_printer(const BatchPlan& plan);
std::unique_ptr<RowPrinter> junit_printer(const BatchPlan& plan);

/// Adds `--format`.
void describe_format(Options& options, MakePrinter& make);

/// The scene and its values, as in "a.scene.yaml seed=1".
std::string title_of(const BatchPlan& plan, const BatchRow& row);

/// The lines of a row's message, and then the command that repeats it. None if it passed.
std::vector<std::string> details_of(const BatchRow& row);

/// The state hash in hexadecimal; empty after an error.
std::string hash_of(const BatchRow& row);

}  // namespace shapekit::tool
