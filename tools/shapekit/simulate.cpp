#include <fmt/core.h>
#include <shapekit/expectations.h>
#include <shapekit/scene.h>

#include <chrono>
#include <limits>

#include "base/files.h"
#include "base/words.h"
#include "commands.h"
#include "inputs.h"
#include "output.h"
#include "scene_flags.h"
#include "simulation/report.h"
#include "simulation/selection.h"
#include "simulation/verdict.h"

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
        note(unmet_line(result));
        exit = Exit::at_fault;
    }
    return exit;
}

struct Run {
    World world;
    Expectations expectations;
};

class Simulate final : public Command {
public:
    About about() const override {
        return {"simulate",
                "Run a scene and report its contacts",
                {"shapekit simulate level.scene.yaml",
                 "shapekit simulate level.scene.yaml --only 'hero*' --format jsonl",
                 "shapekit simulate level.scene.yaml --set bodies.ball.velocity.x=20 --steps 120",
                 "shapekit simulate level.scene.yaml --events none --timing --format json"}};
    }

    void describe(Options& options) override {
        options.argument("SCENE", path_, "A scene in YAML or JSON; - for stdin");
        options.integer("--steps", steps_, 0, std::numeric_limits<std::int64_t>::max(),
                        "How many steps to run, in place of the scene's");
        scene_flags_.describe(options);
        options.add(
            {.names = "--events",
             .placeholder = "LIST",
             .help = "begin,end (the default), one of those, persist for every step, or none",
             .take = [this](const std::string& list) { return selection_.set_types(list); }});
        options.texts("--only", "GLOB", only_,
                      "Print only the events of these names; may be repeated");
        options.choice("--format", make_report_,
                       {{"text", text_report},
                        {"json", json_report},
                        {"jsonl", json_lines_report},
                        {"csv", csv_report}},
                       "How to print the report");
        options.text("--grid-texture", "OUT.png", texture_,
                     "Save what is in each grid cell at the end");
        options.flag("--timing", timing_, "Add how long loading and stepping took");
        options.threads(threads_);
        shape_flags_.describe(options);
    }

    Exit run() override {
        if (texture_ == "-")
            return usage_error("--grid-texture needs a file: stdout has the report");
        const Clock::time_point start = Clock::now();
        Result<Run> run = load();
        if (!run) return fail(run.error());
        const World& world = run->world;
        Timing timing{.load_seconds = seconds_since(start)};

        selection_.set_patterns(only_, world, facts_);
        const std::unique_ptr<Report> report = make_report_(world, facts_);
        RunEnding ending;
        if (const Result<void> ran = step_to_the_end(*run, *report, ending.tally, timing); !ran) {
            tell(*run, [&] { report->abandon(ran.error().message); });
            return fail(ran.error());
        }
        // The picture comes first, so that a pipe closed on the summary does not cost it.
        const Result<void> saved = save_texture(world);
        ending.expectations = run->expectations.results(world);
        if (timing_) ending.timing = timing;
        tell(*run, [&] { report->finish(ending); });
        const Exit verdict = report_unmet(ending.expectations);
        return saved ? verdict : fail(saved.error());
    }

private:
    /// A closed pipe ends the run, unless there are expectations to give a verdict on.
    void tell(const Run& run, const auto& print_part) {
        try {
            if (!pipe_closed_) print_part();
        } catch (const OutputFailed& error) {
            if (!error.pipe_closed() || run.expectations.results(run.world).empty()) throw;
            pipe_closed_ = true;
        }
    }

    Result<Scene> build_scene() {
        Result<std::string> content = read_input(path_, limits::scene_bytes);
        if (!content) return content.error();
        const Result<CheckOptions> check = shape_flags_.check_options(path_);
        if (!check) return check.error();
        return scene_flags_.build(*std::move(content), path_, *check, texture_);
    }

    /// The text is let go before the world is made, and the scene before it runs.
    Result<Run> load() {
        const Result<Scene> scene = build_scene();
        if (!scene) return scene.error();
        const WorldSettings& settings = scene->settings();
        facts_ = {.rate = settings.rate,
                  .units_per_meter = settings.units_per_meter,
                  .view = settings.view,
                  .steps = steps_.value_or(scene->steps()),
                  .emitter_count = scene->emitter_count(),
                  .has_terrain = settings.view == View::map || !settings.terrain.points.empty(),
                  .has_persist = selection_.has(EventType::persist)};
        const Result<Simd> simd = simd_from_environment();
        if (!simd) return simd.error();
        Result<World> world = scene->start({threads_, *simd, facts_.has_persist});
        if (!world) return world.error();
        return Run{*std::move(world), Expectations(*scene)};
    }

    Result<void> step_to_the_end(Run& run, Report& report, RunTally& tally, Timing& timing) {
        World& world = run.world;
        while (world.step_count() < facts_.steps) {
            const Clock::time_point start = Clock::now();
            if (Result<void> stepped = world.step(); !stepped) return stepped;
            tally.add(world);
            run.expectations.watch(world);
            timing.step_seconds += seconds_since(start);

            const std::span<const Event> events = selection_.of(world.events());
            for (const Event& event : events) {
                if (Result<void> finite = check_finite(world, event); !finite) return finite;
            }
            if (!tally.hardest.empty()) {
                if (Result<void> finite = check_finite(world, tally.hardest.front().event); !finite)
                    return finite;
            }
            if (!events.empty()) tell(run, [&] { report.events(events); });
        }
        return {};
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
    Selection selection_;
    std::vector<std::string> only_;
    MakeReport make_report_ = text_report;
    std::string texture_;
    bool timing_ = false;
    bool pipe_closed_ = false;
    int threads_ = 0;
    ShapeFlags shape_flags_;
    RunFacts facts_;
};

}  // namespace

std::unique_ptr<Command> simulate_command() { return std::make_unique<Simulate>(); }

}  // namespace shapekit::tool
