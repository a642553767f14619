#include <fmt/core.h>
#include <shapekit/files.h>
#include <shapekit/run.h>
#include <shapekit/text.h>
#include <shapekit/trace.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>

#include "command.h"
#include "inputs.h"
#include "output.h"
#include "simulation/report.h"

namespace shapekit::tool {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

Exit report_unmet(std::span<const ExpectationResult> results) {
    Exit exit = Exit::done;
    for (const ExpectationResult& result : results) {
        if (result.met) continue;
        note(complaint_line(result));
        exit = Exit::at_fault;
    }
    return exit;
}

/// Takes the list of `--events`, such as "begin,end". Gives what is wrong with it, or nothing.
std::string select_types(EventSelection& selection, std::string_view list) {
    constexpr auto words =
        std::to_array<std::string_view>({"begin", "persist", "end", "break", "all", "none"});
    const std::array types{&selection.begin, &selection.persist, &selection.end, &selection.breaks};
    const std::string text = lower_case(list);
    // A contact's every step, which is what `persist` alone asks for, includes its first and last.
    const bool is_all = text == "persist" || text == "all";
    for (bool* type : types) *type = is_all;
    if (is_all || text == "none") return {};
    for (const std::string_view word : split_at(text, ',')) {
        const auto index = static_cast<std::size_t>(std::ranges::find(words, word) - words.begin());
        if (index == words.size())
            return fmt::format("{} is no event; {}", quote(word), suggestion(word, words));
        if (index >= types.size()) return fmt::format("{} must stand alone", quote(word));
        *types.at(index) = true;
    }
    return {};
}

class Simulate final : public Command {
public:
    About about() const override {
        return {"simulate",
                "Run a scene and report its contacts",
                {"shapekit simulate level.scene.yaml",
                 "shapekit simulate level.scene.yaml --only 'hero*' --format jsonl",
                 "shapekit simulate level.scene.yaml --set bodies.ball.velocity.x=20 --steps 120",
                 "shapekit simulate level.scene.yaml --trace ball.csv --trace-bodies ball",
                 "shapekit simulate level.scene.yaml --events none --timing --format json"}};
    }

    void describe(Options& options) override {
        options.argument("SCENE", path_, "A scene, or another tool's level; - for stdin");
        options.integer("--steps", steps_, 0, std::numeric_limits<std::int64_t>::max(),
                        "How many steps to run, in place of the scene's");
        scene_flags_.describe(options);
        options.add(
            {.names = "--events",
             .placeholder = "LIST",
             .help =
                 "begin,end,break (the default), some of those, persist for every step, or none",
             .take = [this](const std::string& list) { return select_types(selection_, list); }});
        options.texts("--only", "GLOB", selection_.names,
                      "Print only the events of these names; may be repeated");
        options.choice("--format", make_report_,
                       {{"text", text_report},
                        {"json", json_report},
                        {"jsonl", json_lines_report},
                        {"csv", csv_report}},
                       "How to print the report");
        options.text("--grid-texture", "OUT.png", texture_,
                     "Save what is in each grid cell at the end");
        options.text("--trace", "OUT.csv", trace_path_,
                     "Save each moving body's state at each step");
        options.texts("--trace-bodies", "GLOB", traced_, "Trace only these; may be repeated");
        options.integer("--every", every_, 1, std::numeric_limits<std::int64_t>::max(),
                        "Trace every Nth step");
        options.flag("--timing", timing_, "Add how long loading and stepping took");
        describe_imports(options, importing_);
        options.threads(threads_);
        shape_flags_.describe(options);
    }

    Exit run() override {
        if (texture_ == "-")
            return usage_error("--grid-texture needs a file: stdout has the report");
        if (trace_path_ == "-") return usage_error("--trace needs a file: stdout has the report");
        if (trace_path_.empty() && (every_ || !traced_.empty()))
            return usage_error("--trace-bodies and --every need --trace");
        const Clock::time_point start = Clock::now();
        Result<SceneRun> run = load();
        if (!run) return fail(run.error());
        Timing timing{.load_seconds = seconds_since(start)};

        for (const std::string& warning : run->select(selection_)) warn("--only " + warning);
        const std::unique_ptr<Report> report = make_report_(run->world(), facts_);
        const Result<void> ran = step_to_the_end(*run, *report, timing);
        const Result<void> traced = trace_ ? trace_->save(trace_path_) : Result<void>{};
        if (!ran) {
            tell(*run, [&] { report->abandon(ran.error().message); });
            if (!traced) fail(traced.error());
            return fail(ran.error());
        }
        // The picture comes first, so that a pipe closed on the summary does not cost it.
        const Result<void> saved = save_texture(run->world());
        RunEnding ending{run->tally(), run->expectations()};
        if (timing_) ending.timing = timing;
        tell(*run, [&] { report->finish(ending); });
        tool::report(run->warnings());
        const Exit verdict = report_unmet(ending.expectations);
        if (!traced) return fail(traced.error());
        return saved ? verdict : fail(saved.error());
    }

private:
    /// A closed pipe ends the run, unless it has a trace to save or a verdict to give.
    void tell(const SceneRun& run, const auto& print_part) {
        try {
            if (!pipe_closed_) print_part();
        } catch (const OutputFailed& error) {
            if (!error.pipe_closed() || (!trace_ && run.expectations().empty())) throw;
            pipe_closed_ = true;
        }
    }

    Result<Scene> build_scene() {
        Result<std::string> content = read_input(path_, max_scene_bytes);
        if (!content) return content.error();
        const Result<CheckOptions> check = shape_flags_.projects().check_options(path_);
        if (!check) return check.error();
        Result<Scene> scene = scene_flags_.build(*std::move(content), path_,
                                                 {.check = *check, .importing = importing_});
        if (!scene) return scene;
        const Result<void> safe =
            shape_flags_.check_outputs(path_, scene->files(), {texture_, trace_path_});
        return safe ? scene : safe.error();
    }

    /// The text is let go before the world is made, and the scene before it runs.
    Result<SceneRun> load() {
        const Result<Scene> scene = build_scene();
        if (!scene) return scene.error();
        if (!trace_path_.empty()) {
            Result<Trace> trace = Trace::start(*scene, {traced_, every_.value_or(1)});
            if (!trace) return trace.error();
            trace_ = *std::move(trace);
        }
        const WorldSettings& settings = scene->settings();
        facts_ = {.rate = settings.rate,
                  .units_per_meter = settings.units_per_meter,
                  .view = settings.view,
                  .steps = steps_.value_or(scene->steps()),
                  .emitter_count = scene->emitter_count(),
                  .has_terrain = settings.view == View::map || !settings.terrain.points.empty(),
                  .has_persist = selection_.persist};
        return SceneRun::start(*scene, {threads_, *simd_from_environment(), selection_.persist});
    }

    /// The time spent on printing does not count.
    Result<void> step_to_the_end(SceneRun& run, Report& report, Timing& timing) {
        if (trace_) trace_->watch(run.world());
        Clock::time_point start = Clock::now();
        return run.advance_to(facts_.steps, [&](const SceneRun& now) {
            timing.step_seconds += seconds_since(start);
            if (trace_) trace_->watch(now.world());
            if (!now.events().empty()) tell(now, [&] { report.events(now.events()); });
            if (!now.breaks().empty()) tell(now, [&] { report.breaks(now.breaks()); });
            start = Clock::now();
            return true;
        });
    }

    Result<void> save_texture(const World& world) const {
        if (texture_.empty()) return {};
        const Result<Occupancy> occupancy = world.occupancy();
        if (!occupancy) return Error{Errc::invalid_input, occupancy.error().message};
        const Result<std::string> png = to_png(*occupancy);
        return png ? write_file(texture_, *png) : png.error();
    }

    std::string path_;
    std::optional<std::uint64_t> steps_;
    SceneFlags scene_flags_;
    ImportOptions importing_;
    EventSelection selection_{.persist = false};
    MakeReport make_report_ = text_report;
    std::string texture_;
    std::string trace_path_;
    std::vector<std::string> traced_;
    std::optional<std::uint64_t> every_;
    std::optional<Trace> trace_;
    bool timing_ = false;
    bool pipe_closed_ = false;
    int threads_ = 0;
    ShapeFlags shape_flags_;
    RunFacts facts_;
};

}  // namespace

std::unique_ptr<Command> simulate_command() { return std::make_unique<Simulate>(); }

}  // namespace shapekit::tool
