#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "batch/plan.h"
#include "batch/row.h"
#include "options.h"

namespace shapekit::tool {

/// Prints the rows of `batch` and `report` to stdout, as they come.
class RowPrinter {
public:
    virtual ~RowPrinter() = default;

    virtual void row(const Row& row) = 0;

    /// Left out if the batch is cut short.
    virtual void finish(const RowCounts& /*counts*/) {}
};

/// `plan` must outlive the printer.
using MakePrinter = std::unique_ptr<RowPrinter> (*)(const Plan& plan);

std::unique_ptr<RowPrinter> text_printer(const Plan& plan);
std::unique_ptr<RowPrinter> json_lines_printer(const Plan& plan);
std::unique_ptr<RowPrinter> csv_printer(const Plan& plan);
std::unique_ptr<RowPrinter> junit_printer(const Plan& plan);

/// Adds `--format`.
void describe_format(Options& options, MakePrinter& make);

/// The scene and its values, as in "a.scene.yaml seed=1".
std::string title_of(const Plan& plan, const Row& row);

/// The lines of a row's message, and then the command that repeats it. None if it passed.
std::vector<std::string> details_of(const Row& row);

/// Such as "5 runs: 4 passed, 1 failed."
std::string summary_of(const RowCounts& counts);

}  // namespace shapekit::tool
