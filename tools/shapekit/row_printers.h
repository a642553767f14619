#pragma once

#include <shapekit/batch.h>

#include <memory>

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
    std::uint64_t passed() const { return total - not_passed(); }
};

/// Prints the rows of `batch` and `report` to stdout, as they come.
class RowPrinter {
public:
    virtual ~RowPrinter() = default;

    virtual void row(const BatchRow& row) = 0;

    /// Left out if the batch is cut short. `counts` are of all its runs, printed or not.
    virtual void finish(const RowCounts& /*counts*/) {}
};

/// `plan` must outlive the printer.
using MakePrinter = std::unique_ptr<RowPrinter> (*)(const BatchPlan& plan);

/// Adds `--format`, and sets `make` to the default.
void describe_format(Options& options, MakePrinter& make);

}  // namespace shapekit::tool
