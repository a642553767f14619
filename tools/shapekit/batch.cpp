#include <fmt/core.h>
#include <shapekit/batch.h>
#include <shapekit/text.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <filesystem>

#include "answers.h"
#include "command.h"
#include "inputs.h"
#include "output.h"
#include "platform.h"
#include "progress_bar.h"

namespace shapekit::tool {
namespace {

std::string time_left(double seconds) {
    const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

void show_progress(ProgressBar& bar, const BatchProgress& progress, std::uint64_t not_passed,
                   std::chrono::duration<double> taken) {
    const auto [total, kept, finished] = progress;
    if (total == 0) return;
    std::string text = fmt::format("{}/{}", finished, total);
    if (not_passed > 0) text += fmt::format(", {} not passed", not_passed);
    // Runs that were kept say nothing of the pace.
    if (const std::uint64_t fresh = finished - kept; fresh > 0) {
        const double each = taken.count() / static_cast<double>(fresh);
        text += fmt::format(", {} left", time_left(each * static_cast<double>(total - finished)));
    }
    bar.show(static_cast<double>(finished) / static_cast<double>(total), text);
}

class BatchCommand final : public Command {
public:
    About about() const override {
        return {"batch",
                "Run many scenes, or many variations of one, as tests",
                {"shapekit batch levels/ --format junit > physics.xml",
                 "shapekit batch throw.scene.yaml --set bodies.ball.velocity.x=10:30:5",
                 "shapekit batch throw.scene.yaml --cases shots.csv --best 'min:rest(ball).time'",
                 "shapekit batch levels/ --set seed=1,2,3 --set 'gravity=[0,-10],[0,-1.6]'",
                 "shapekit batch levels/ --set seed=1:1000:1000 --shard auto --out results"}};
    }

    void describe(Options& options) override {
        options.arguments("PATH", paths_, "Scenes, levels, folders to search, or - for stdin");
        options.add({.names = "--set",
                     .placeholder = "KEY=VALUES",
                     .help = "Try each of A,B,C or of FROM:TO:COUNT; several multiply",
                     .take = [this](const std::string& text) { return add_set(text); },
                     .repeats = true});
        options.text("--cases", "FILE.csv", options_.cases,
                     "Do a run for each row, under a header of --set keys");
        answers_.describe(options,
                          "Add a figure to each row, such as ball.position.x, max(ball.speed), "
                          "touch(ball,pig).time, hits(ball,crate*) or rest(ball).time");
        options.integer("--jobs", options_.jobs, 0, 4096,
                        "Do N runs at a time (default: one a core)");
        options.text("--out", "DIR", out_, "Keep finished runs here, and carry on from them");
        options.add({.names = "--shard",
                     .placeholder = "I/N|auto",
                     .help = "Do one part of N, from 0; auto asks mpirun, Slurm or Kubernetes",
                     .take = [this](const std::string& text) { return set_shard(text); }});
        describe_imports(options, options_.importing);
        shape_flags_.describe(options);
    }

    Exit run() override {
        if (out_ == "-") return usage_error("--out needs a folder");
        Result<SceneBatch> batch = read_scenes();
        if (!batch) return fail(batch.error());
        report(batch->findings());
        if (const Result<void> ready = prepare_answers(*batch); !ready) return fail(ready.error());
        if (const Result<void> opened = open_folder(*batch); !opened) return fail(opened.error());
        if (const Result<void> found = find_plot_folder(); !found) return fail(found.error());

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
        if (const Result<void> saved = answers_.save_plot(); !saved) return fail(saved.error());
        const bool is_cut_short = answers_.counts().total < progress.total;
        if (answers_.is_success()) {
            // Tests that a closed pipe has cut short have not passed.
            return is_cut_short && has_expectations_ && !answers_.needs_one() ? Exit::cannot_run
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
        options_.records = answers_.records();
        options_.simd = *simd_from_environment();
        options_.project = shape_flags_.project_options();
        options_.reader = [](const auto& path) {
            return view_of(read_input(path, max_scene_bytes));
        };
        return SceneBatch::read(paths_, options_);
    }

    Result<void> prepare_answers(const SceneBatch& batch) {
        Result<void> ready = answers_.prepare(batch.plan());
        if (!ready || answers_.plot_path().empty()) return ready;
        return check_outputs(batch.files(), std::array{answers_.plot_path()});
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

    /// So that a slip in the path does not show only after the last run.
    Result<void> find_plot_folder() const {
        const std::filesystem::path folder =
            std::filesystem::path(answers_.plot_path()).parent_path();
        if (std::error_code unknown; folder.empty() || is_directory(folder, unknown)) return {};
        return Error{Errc::io,
                     fmt::format("cannot write {}: there is no such folder", answers_.plot_path())};
    }

    Result<void> run_and_print(SceneBatch& batch) {
        answers_.print_heading();
        ProgressBar bar;
        const auto start = std::chrono::steady_clock::now();
        Result<void> ran = batch.run([&](std::span<const BatchRow> rows) {
            for (const BatchRow& row : rows) {
                answers_.add(row);
                has_expectations_ = has_expectations_ || !row.expectations.empty();
            }
            if (!rows.empty()) bar.hide();
            tell([&] {
                for (const BatchRow& row : rows) answers_.print_row(row);
            });
            show_progress(bar, batch.progress(), answers_.counts().not_passed(),
                          std::chrono::steady_clock::now() - start);
            return (!listener_.is_gone() || has_more_to_answer()) && !is_interrupted();
        });
        bar.hide();
        if (ran && answers_.counts().total == batch.progress().total)
            tell([&] { answers_.print_ending(); });
        return ran;
    }

    /// Whether the runs still matter once nobody reads their rows.
    bool has_more_to_answer() const {
        return !answers_.plot_path().empty() || (answers_.needs_one() && !answers_.is_success());
    }

    void tell(const auto& print_part) {
        listener_.tell([&] {
            print_part();
            flush_output();
        });
    }

    std::vector<std::string> paths_;
    BatchOptions options_;
    std::string out_;
    Answers answers_;
    ShapeFlags shape_flags_;

    bool has_expectations_ = false;
    Listener listener_;
};

}  // namespace

std::unique_ptr<Command> batch_command() { return std::make_unique<BatchCommand>(); }

}  // namespace shapekit::tool
