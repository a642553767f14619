#include <fmt/core.h>
#include <shapekit/text.h>

#include <set>

#include "answers.h"
#include "command.h"
#include "output.h"

namespace shapekit::tool {
namespace {

/// Rising numbers as "0-4, 7 and 12 more".
class NumberList {
public:
    void add(std::uint64_t number) {
        if (!spans_.empty() && spans_.back().second + 1 == number) {
            spans_.back().second = number;
        } else if (spans_.size() < shown) {
            spans_.emplace_back(number, number);
        } else {
            ++more_;
        }
    }

    std::string text() const {
        std::string text;
        for (const auto& [first, last] : spans_) {
            text += fmt::format("{}{}", text.empty() ? "" : ", ", first);
            if (last > first) text += fmt::format("-{}", last);
        }
        return more_ == 0 ? text : fmt::format("{} and {} more", text, more_);
    }

private:
    static constexpr std::size_t shown = 20;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> spans_;
    std::uint64_t more_ = 0;
};

class ReportCommand final : public Command {
public:
    About about() const override {
        return {"report",
                "Join and print the runs that batches have kept",
                {"shapekit report results", "shapekit report results --format csv > sweep.csv",
                 "shapekit report results --best min:ball.speed --top 5 --plot sweep.png"}};
    }

    void describe(Options& options) override {
        options.argument("DIR", folder_, "The folder that batch was given as --out");
        answers_.describe(options, "Show only these of the batch's records; may be repeated");
    }

    Exit run() override {
        const Result<BatchResults> results = BatchResults::read(folder_);
        if (!results) return fail(results.error());
        const BatchPlan& plan = results->plan();

        if (const Result<void> ready = answers_.prepare(plan); !ready) return fail(ready.error());
        Listener listener;
        listener.tell([&] { answers_.print_heading(); });
        for (std::uint64_t run = 0; run < plan.runs(); ++run) {
            const Result<std::optional<BatchRow>> found = results->find(run);
            if (!found) return fail(found.error());
            if (const std::optional<BatchRow>& row = *found) {
                answers_.add(*row);
                listener.tell([&] { answers_.print_row(*row); });
            } else {
                missing_runs_.add(run);
                missing_shards_.insert(run % plan.shards);
            }
        }
        listener.tell([&] {
            answers_.print_ending();
            flush_output();
        });
        if (const Result<void> saved = answers_.save_plot(); !saved) return fail(saved.error());
        const RowCounts& counts = answers_.counts();
        if (counts.total < plan.runs()) return fail(missing(plan, counts));
        return answers_.is_success() ? Exit::done : Exit::at_fault;
    }

private:
    Error missing(const BatchPlan& plan, const RowCounts& counts) const {
        const std::uint64_t count = plan.runs() - counts.total;
        std::string message =
            fmt::format("{} of {} {} missing: {}", count, counted(plan.runs(), "run"),
                        count == 1 ? "is" : "are", missing_runs_.text());
        if (plan.shards > 1) {
            NumberList shards;
            for (const std::uint64_t shard : missing_shards_) shards.add(shard);
            message +=
                fmt::format(" (in {} {} of {})", missing_shards_.size() == 1 ? "shard" : "shards",
                            shards.text(), plan.shards);
        }
        return {Errc::invalid_input, message + "; the same batch command carries on"};
    }

    std::string folder_;
    Answers answers_;
    NumberList missing_runs_;
    std::set<std::uint64_t> missing_shards_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace shapekit::tool
