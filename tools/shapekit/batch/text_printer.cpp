#include <fmt/core.h>

#include <algorithm>

#include "base/escape.h"
#include "batch/printer.h"
#include "output.h"

namespace shapekit::tool {
namespace {

class TextPrinter final : public RowPrinter {
public:
    explicit TextPrinter(const Plan& plan)
        : plan_(plan),
          run_width_(std::max<std::size_t>(3, fmt::formatted_size("{}", plan.runs() - 1))) {
        const std::string header =
            fmt::format("{:>{}}  status  {:<16}  scene", "run", run_width_, "state hash");
        print(styled(header, Style::bold) + "\n");
    }

    void row(const Row& row) override {
        const Style colour = row.status == RunStatus::passed ? Style::green : Style::red;
        print(fmt::format("{:>{}}  {}  {:<16}  {}\n", row.run, run_width_,
                          styled(fmt::format("{:<6}", row.status_name()), colour),
                          terminal_text(row.state_hash), terminal_text(title_of(plan_, row))));
        for (const std::string& line : details_of(row))
            print(fmt::format("{:{}}  {}\n", "", run_width_, terminal_text(line)));
    }

    void finish(const RowCounts& counts) override {
        flush_output();
        note(summary_of(counts));
    }

private:
    const Plan& plan_;
    std::size_t run_width_;
};

}  // namespace

std::unique_ptr<RowPrinter> text_printer(const Plan& plan) {
    return std::make_unique<TextPrinter>(plan);
}

}  // namespace shapekit::tool
