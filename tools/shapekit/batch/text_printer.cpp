#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "batch/printer.h"
#include "output.h"

namespace shapekit::tool {
namespace {

class TextPrinter final : public RowPrinter {
public:
    explicit TextPrinter(const BatchPlan& plan)
        : plan_(plan),
          run_width_(std::max<std::size_t>(3, fmt::formatted_size("{}", plan.runs() - 1))) {
        const std::string header =
            fmt::format("{:>{}}  status  {:<16}  scene", "run", run_width_, "state hash");
        print(styled(header, Style::bold) + "\n");
    }

    void row(const BatchRow& row) override {
        const Style colour = row.status == RunStatus::passed ? Style::green : Style::red;
        print(fmt::format("{:>{}}  {}  {:<16}  {}\n", row.run, run_width_,
                          styled(fmt::format("{:<6}", name(row.status)), colour), hash_of(row),
                          terminal_text(title_of(plan_, row))));
        for (const std::string& line : details_of(row))
            print(fmt::format("{:{}}  {}\n", "", run_width_, terminal_text(line)));
    }

    void finish(const RowCounts& counts) override {
        flush_output();
        std::string text = fmt::format("{}: {} passed", counted(counts.total, "run"),
                                       counts.total - counts.not_passed());
        if (counts.failed > 0) text += fmt::format(", {} failed", counts.failed);
        if (counts.errors > 0) text += ", " + counted(counts.errors, "error");
        note(text + ".");
    }

private:
    const BatchPlan& plan_;
    std::size_t run_width_;
};

}  // namespace

std::unique_ptr<RowPrinter> text_printer(const BatchPlan& plan) {
    return std::make_unique<TextPrinter>(plan);
}

}  // namespace shapekit::tool
