// Times the JSON Lines report against formatting the same events' numbers into a buffer.
//
//   print_events SCENE > /dev/null
//
// Each step's events, persist included, are given to both in turn. The result goes to stderr.

#include <fmt/compile.h>
#include <shapekit/run.h>

#include <array>
#include <chrono>
#include <cstdio>

#include "output.h"
#include "simulation/report.h"

namespace shapekit::tool {
namespace {

template <class Work>
double seconds_for(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The nine numbers of each event and nothing between them. Gives how many bytes that made.
std::size_t format_numbers(std::span<const Event> events, std::uint64_t step, double time) {
    std::array<char, 256> buffer{};
    std::size_t bytes = 0;
    for (const Event& event : events) {
        const char* end = fmt::format_to(buffer.data(), FMT_COMPILE("{}{}{}{}{}{}{}{}{}"), step,
                                         time, event.point.x, event.point.y, event.normal.x,
                                         event.normal.y, event.depth, event.speed, event.impulse);
        bytes += static_cast<std::size_t>(end - buffer.data());
    }
    return bytes;
}

Exit measure_printing(const std::string& path) {
    const Result<Scene> scene = load_scene(path);
    if (!scene) return fail(scene.error());
    Result<SceneRun> run = SceneRun::start(*scene, {.persist_events = true});
    if (!run) return fail(run.error());
    const double rate = scene->settings().rate;
    const std::unique_ptr<Report> report = json_lines_report(run->world(), {.rate = rate});

    double printing = 0;
    double formatting = 0;
    std::size_t count = 0;
    std::size_t bytes = 0;
    const Result<void> ran = run->advance_to(scene->steps(), [&](const SceneRun& now) {
        const std::span<const Event> events = now.events();
        const std::uint64_t step = now.world().step_count();
        count += events.size();
        printing += seconds_for([&] { report->events(events); });
        formatting += seconds_for(
            [&] { bytes += format_numbers(events, step, static_cast<double>(step) / rate); });
        return true;
    });
    if (!ran) return fail(ran.error());
    const double per_event = 1e9 / static_cast<double>(count);
    note(fmt::format(
        "{} events with {} bytes of numbers: {:.0f} ns each to print, {:.0f} ns to format the "
        "numbers, ratio {:.2f}",
        count, bytes, printing * per_event, formatting * per_event, printing / formatting));
    return Exit::done;
}

}  // namespace
}  // namespace shapekit::tool

int main(int argc, char** argv) {
    using namespace shapekit::tool;
    try {
        if (argc != 2) return static_cast<int>(usage_error("give one scene"));
        return static_cast<int>(measure_printing(argv[1]));
    } catch (const std::exception& error) {
        std::fputs(error.what(), stderr);
        return static_cast<int>(Exit::cannot_run);
    }
}
