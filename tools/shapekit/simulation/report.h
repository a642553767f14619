#pragma once

#include <shapekit/run.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit::tool {

/// The little of a scene that a report needs, so that the scene need not be kept.
struct RunFacts {
    double rate = 60;
    double units_per_meter = 1;
    View view = View::side;
    std::uint64_t steps = 0;
    std::size_t emitter_count = 0;
    bool has_terrain = false;
    bool has_persist = false;  ///< Whether persist events are found.
};

struct Timing {
    double load_seconds = 0;
    double step_seconds = 0;
};

/// What is known only at the end of a run.
struct RunEnding {
    RunTally tally;
    std::vector<ExpectationResult> expectations;
    std::optional<Timing> timing;
};

/// Prints a run as it goes. After the last step, call `finish` or `abandon` once.
class Report {
public:
    virtual ~Report() = default;

    /// Some of the events of the step that the world has just made.
    virtual void events(std::span<const Event> events) = 0;

    /// Likewise, of its breaks. They follow its other events.
    virtual void breaks(std::span<const JointBreak> breaks) = 0;

    virtual void finish(const RunEnding& ending) = 0;

    /// Ends the output in good form, without a result.
    virtual void abandon(std::string_view /*cause*/) {}
};

/// `world` must outlive the report.
using MakeReport = std::unique_ptr<Report> (*)(const World& world, const RunFacts& facts);

std::unique_ptr<Report> text_report(const World& world, const RunFacts& facts);
std::unique_ptr<Report> json_report(const World& world, const RunFacts& facts);
std::unique_ptr<Report> json_lines_report(const World& world, const RunFacts& facts);
std::unique_ptr<Report> csv_report(const World& world, const RunFacts& facts);

}  // namespace shapekit::tool
