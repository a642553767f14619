#include <stdexcept>

#include "batch/printer.h"
#include "junit.h"
#include "output.h"

namespace shapekit::tool {
namespace {

std::string case_of(const BatchPlan& plan, const BatchRow& row) {
    JunitCase test{.command = "batch",
                   .name = title_of(plan, row),
                   .file = plan.scene_of(row.run).name,
                   .lines = details_of(row)};
    if (row.status != RunStatus::passed) {
        test.outcome =
            row.status == RunStatus::failed ? JunitOutcome::failure : JunitOutcome::error;
        test.message = test.lines.front();
    }
    return junit_case(test);
}

/// The counts come first in the file, so the rows wait on disk for them.
class JunitPrinter final : public RowPrinter {
public:
    explicit JunitPrinter(const BatchPlan& plan) : rows_(plan) {}

    void row(const BatchRow& row) override {
        if (const Result<void> added = rows_.add(row); !added)
            throw std::runtime_error(added.error().message);
    }

    void finish(const RowCounts& counts) override {
        print(junit_opening("batch", counts.total, counts.failed, counts.errors));
        for (std::uint64_t run = 0; run < rows_.plan().runs(); ++run) {
            const Result<std::optional<BatchRow>> found = rows_.find(run);
            if (!found) throw std::runtime_error(found.error().message);
            if (const std::optional<BatchRow>& row = *found) print(case_of(rows_.plan(), *row));
        }
        print(junit_closing);
    }

private:
    BatchResults rows_;
};

}  // namespace

std::unique_ptr<RowPrinter> junit_printer(const BatchPlan& plan) {
    return std::make_unique<JunitPrinter>(plan);
}

}  // namespace shapekit::tool
