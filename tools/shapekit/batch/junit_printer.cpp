#include <algorithm>

#include "batch/printer.h"
#include "batch/scratch.h"
#include "junit.h"
#include "output.h"

namespace shapekit::tool {
namespace {

/// The counts come first in the file, so the cases wait on disk for them.
class JunitPrinter final : public RowPrinter {
public:
    explicit JunitPrinter(const Plan& plan) : plan_(plan) {}

    void row(const Row& row) override {
        JunitCase test{.command = "batch",
                       .name = title_of(plan_, row),
                       .file = plan_.scene_of(row.run).name,
                       .lines = details_of(row)};
        if (row.status != RunStatus::passed) {
            test.outcome =
                row.status == RunStatus::failed ? JunitOutcome::failure : JunitOutcome::error;
            test.message = test.lines.front();
        }
        cases_.append(junit_case(test));
    }

    void finish(const RowCounts& counts) override {
        constexpr std::uint64_t part_size = std::uint64_t{1} << 16;
        print(junit_opening("batch", counts.total(), counts.of(RunStatus::failed),
                            counts.of(RunStatus::error)));
        std::string part;
        for (std::uint64_t offset = 0; offset < cases_.size(); offset += part_size) {
            part.resize(std::min(part_size, cases_.size() - offset));
            cases_.read(offset, std::as_writable_bytes(std::span{part}));
            print(part);
        }
        print(junit_closing);
    }

private:
    const Plan& plan_;
    Scratch cases_;
};

}  // namespace

std::unique_ptr<RowPrinter> junit_printer(const Plan& plan) {
    return std::make_unique<JunitPrinter>(plan);
}

}  // namespace shapekit::tool
