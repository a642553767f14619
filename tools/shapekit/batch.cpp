#include <fmt/core.h>
#include <shapekit/batch.h>
#include <shapekit/text.h>

#include "batch/printer.h"
#include "batch/progress.h"
#include "commands.h"
#include "inputs.h"
#include "output.h"
#include "platform.h"

namespace shapekit::tool {
namespace {

class BatchCommand final : public Command {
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
                     .take = [this](const std::string& text) { return add_set(text); },
                     .repeats = true});
        options.integer("--jobs", options_.jobs, 0, 4096,
                        "Do N runs at a time (default: one a core)");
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
        Result<SceneBatch> batch = read_scenes();
        if (!batch) return fail(batch.error());
        report(batch->findings());
        if (const Result<void> opened = open_folder(*batch); !opened) return fail(opened.error());

        catch_interrupts();
        if (const Result<void> ran = run_and_print(*batch); !ran) return fail(ran.error());
        const BatchProgress progress = batch->progress();
        if (is_interrupted()) {
            note(fmt::format("Interrupted after {} of {}{}.", progress.finished,
                             counted(progress.total, "run"),
                             out_.empty() ? "" : "; the same command carries on"));
            end_as_interrupted();
            return Exit::cannot_run;
        }
        if (counts_.not_passed() == 0) {
            // Tests that a closed pipe has cut short have not passed.
            return counts_.total < progress.total && has_expectations_ ? Exit::cannot_run
                                                                       : Exit::done;
        }
        if (options_.shard.under_mpirun)
            batch->wait_for_other_shards([] { return !is_interrupted(); });
        return Exit::at_fault;
    }

private:
    /// These give what is wrong with the text, or nothing.
    std::string add_set(const std::string& text) {
        const Result<void> added = add_axis(options_.sweep, text);
        return added ? "" : added.error().message;
    }

    std::string set_shard(const std::string& text) {
        const Result<Shard> shard = parse_shard(text);
        if (!shard) return shard.error().message;
        options_.shard = *shard;
        return {};
    }

    Result<SceneBatch> read_scenes() {
        const Result<Simd> simd = simd_from_environment();
        if (!simd) return simd.error();
        options_.simd = *simd;
        options_.project = shape_flags_.project_options();
        options_.reader = [](const auto& path) {
            return view_of(read_input(path, max_scene_bytes));
        };
        return SceneBatch::read(paths_, options_);
    }

    Result<void> open_folder(SceneBatch& batch) const {
        if (out_.empty()) return {};
        const Result<std::vector<std::string>> warnings = batch.keep_in(out_);
        if (!warnings) return warnings.error();
        for (const std::string& warning : *warnings) warn(warning);
        const auto [total, kept, finished] = batch.progress();
        if (kept > 0)
            note(fmt::format("Kept {} of {} from {}.", kept, counted(total, "run"), out_));
        return {};
    }

    Result<void> run_and_print(SceneBatch& batch) {
        const std::unique_ptr<RowPrinter> printer = make_printer_(batch.plan());
        ProgressBar bar;
        Result<void> ran = batch.run([&](std::span<const BatchRow> rows) {
            for (const BatchRow& row : rows) {
                counts_.add(row);
                has_expectations_ = has_expectations_ || !row.expectations.empty();
            }
            if (!rows.empty()) bar.hide();
            tell([&] {
                for (const BatchRow& row : rows) printer->row(row);
            });
            bar.show(batch.progress(), counts_.not_passed());
            return is_heard_ && !is_interrupted();
        });
        bar.hide();
        if (ran && counts_.total == batch.progress().total) tell([&] { printer->finish(counts_); });
        return ran;
    }

    /// A closed pipe, or a write that an interrupt has cut short, ends the printing quietly.
    void tell(const auto& print_part) {
        if (!is_heard_) return;
        try {
            print_part();
            flush_output();
        } catch (const OutputFailed& error) {
            if (!error.pipe_closed() && !is_interrupted()) throw;
            is_heard_ = false;
        }
    }

    std::vector<std::string> paths_;
    BatchOptions options_;
    std::string out_;
    MakePrinter make_printer_ = text_printer;
    ShapeFlags shape_flags_;

    RowCounts counts_;
    bool has_expectations_ = false;
    bool is_heard_ = true;
};

}  // namespace

std::unique_ptr<Command> batch_command() { return std::make_unique<BatchCommand>(); }

}  // namespace shapekit::tool
