#include <fmt/core.h>

#include "base/platform_process.h"
#include "base/words.h"
#include "base/workers.h"
#include "batch/kept_rows.h"
#include "batch/one_run.h"
#include "batch/printer.h"
#include "batch/progress.h"
#include "batch/results_folder.h"
#include "batch/runner.h"
#include "batch/scenes.h"
#include "commands.h"
#include "output.h"

namespace shapekit::tool {
namespace {

class Batch final : public Command {
public:
    About about() const override {
        return {"batch",
                "Run many scenes, or many variations of one, as tests",
                {"shapekit batch levels/ --format junit > physics.xml",
                 "shapekit batch throw.scene.yaml --set bodies.ball.velocity.x=10:30:5",
                 "shapekit batch levels/ --set seed=1,2,3 --set 'gravity=[0,-10],[0,-1.6]'",
                 "shapekit batch levels/ --set seed=1:1000:1000 --shard auto --out results"}};
    }

    void describe(Options& options) override {
        options.arguments("PATH", paths_, "Scenes, folders to search, or - for stdin");
        options.add({.names = "--set",
                     .placeholder = "KEY=VALUES",
                     .help = "Try each of A,B,C or of FROM:TO:COUNT; several multiply",
                     .take = [this](const std::string& text) { return sweep_.add(text); },
                     .repeats = true});
        options.integer("--jobs", jobs_, 0, 4096, "Do N runs at a time (default: one a core)");
        options.text("--out", "DIR", out_, "Keep finished runs here, and carry on from them");
        options.add({.names = "--shard",
                     .placeholder = "I/N|auto",
                     .help = "Do one part of N, from 0; auto asks mpirun, Slurm or Kubernetes",
                     .take = [this](const std::string& text) { return set_shard(text); }});
        describe_format(options, make_printer_);
        shape_flags_.describe(options);
    }

    Exit run() override {
        if (out_ == "-") return usage_error("--out needs a folder");
        const Result<BatchInputs> inputs =
            read_batch(paths_, std::move(sweep_), shape_flags_, jobs_);
        if (!inputs) return fail(inputs.error());
        plan_ = plan_of(*inputs);
        plan_.shards = shard_.count;
        KeptRows kept(plan_, shard_);
        if (const Result<void> opened = open_folder(*inputs, kept); !opened)
            return fail(opened.error());

        platform::catch_interrupts();
        Progress progress(share(), kept.count());
        const Exit exit = run_and_conclude(*inputs, kept, progress);
        if (platform::is_interrupted()) {
            note(fmt::format("Interrupted after {} of {}{}.", progress.done(),
                             counted(share(), "run"),
                             folder_ ? "; the same command carries on" : ""));
            platform::end_as_interrupted();
            return Exit::cannot_run;
        }
        if (exit == Exit::at_fault && folder_ && shard_.under_mpirun)
            folder_->wait_for_other_shards();
        return exit;
    }

private:
    std::uint64_t share() const { return shard_.share_of(plan_.runs()); }

    std::string set_shard(const std::string& text) {
        const Result<Shard> shard = parse_shard(text);
        if (!shard) return shard.error().message;
        shard_ = *shard;
        return {};
    }

    Result<void> open_folder(const BatchInputs& inputs, KeptRows& kept) {
        if (out_.empty()) return {};
        add_digests(plan_, inputs, jobs_);
        folder_ = std::make_unique<ResultsFolder>(out_, plan_, shard_);
        if (Result<void> claimed = folder_->claim(); !claimed) return claimed;
        kept.read_folder(out_);
        if (kept.count() > 0) {
            note(
                fmt::format("Kept {} of {} from {}.", kept.count(), counted(share(), "run"), out_));
        }
        return {};
    }

    Exit run_and_conclude(const BatchInputs& inputs, KeptRows& kept, Progress& progress) {
        try {
            const std::unique_ptr<RowPrinter> printer = make_printer_(plan_);
            run_all(inputs, kept, *printer, progress);
            if (counts_.total() == share()) printer->finish(counts_);
            flush_output();
        } catch (const OutputFailed& error) {
            progress.hide();
            if (!error.pipe_closed() && !platform::is_interrupted()) throw;
        }
        if (folder_) folder_->sync(true);
        if (!counts_.all_passed()) return Exit::at_fault;
        // Tests that a closed pipe has cut short have not passed.
        return counts_.total() < share() && has_expectations_ ? Exit::cannot_run : Exit::done;
    }

    void run_all(const BatchInputs& inputs, KeptRows& kept, RowPrinter& printer,
                 Progress& progress) {
        const auto make = [&](std::uint64_t nth, const std::atomic<bool>& stop) {
            std::optional<Row> row = kept.find(shard_.run(nth));
            if (row) return row;
            row = do_run(inputs, shard_.run(nth), stop);
            if (row && folder_) folder_->add(*row);
            if (row) progress.count_run();
            return row;
        };
        const auto take = [&](std::span<const Row> rows) {
            for (const Row& row : rows) {
                counts_.add(row);
                has_expectations_ = has_expectations_ || !row.expectations.empty();
            }
            if (!rows.empty()) progress.hide();
            for (const Row& row : rows) printer.row(row);
            flush_output();
            progress.show(counts_);
            if (folder_) folder_->sync(false);
        };
        const std::size_t jobs = jobs_ == 0 ? Workers(0).size() : static_cast<std::size_t>(jobs_);
        run_in_order(share(), jobs, make, take);
        progress.hide();
    }

    std::vector<std::string> paths_;
    Sweep sweep_;
    int jobs_ = 0;
    std::string out_;
    Shard shard_;
    MakePrinter make_printer_ = text_printer;
    ShapeFlags shape_flags_;

    Plan plan_;
    std::unique_ptr<ResultsFolder> folder_;  ///< Null without `--out`.
    RowCounts counts_;
    bool has_expectations_ = false;
};

}  // namespace

std::unique_ptr<Command> batch_command() { return std::make_unique<Batch>(); }

}  // namespace shapekit::tool
