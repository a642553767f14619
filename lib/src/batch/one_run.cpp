#include <fmt/core.h>
#include <shapekit/run.h>
#include <shapekit/text.h>

#include <algorithm>

#include "base/findings.h"
#include "base/platform_files.h"
#include "batch/scenes.h"
#include "scene/ensemble.h"

namespace shapekit {
namespace {

std::string repeat_command(const BatchInputs& inputs, const std::string& path,
                           std::span<const Override> changes) {
    const bool looks_like_flag = path.starts_with('-') && path != "-";
    std::string command =
        "shapekit simulate " + platform::shell_word(looks_like_flag ? "./" + path : path);
    for (const Override& change : changes)
        command += " --set " + platform::shell_word(change.key + '=' + change.value);
    for (const std::string& word : inputs.flags) command += ' ' + platform::shell_word(word);
    return command;
}

void add_line(std::string& lines, std::string_view line) {
    if (!lines.empty()) lines += '\n';
    lines += terminal_text(line);
}

std::string finding_line(const Finding& finding) {
    return fmt::format("{}: {}: {}{}{} [{}]", to_string(finding.location),
                       finding.severity == Severity::error ? "error" : "warning", finding.message,
                       finding.help.empty() ? "" : "; ", finding.help, name(finding.rule));
}

void judge(BatchRow& row, std::span<const ExpectationResult> results, double rate) {
    for (const ExpectationResult& result : results) {
        row.expectations += row.expectations.empty() ? "[" : ", ";
        row.expectations += to_json(result, rate);
        if (!result.met) add_line(row.message, complaint_line(result));
    }
    if (!results.empty()) row.expectations += ']';
    row.status = row.message.empty() ? RunStatus::passed : RunStatus::failed;
}

BatchRow row_of(const RunOutcome& outcome, const Scene& scene) {
    BatchRow row{.state_hash = outcome.state_hash, .begins = outcome.begins, .ends = outcome.ends};
    if (scene.joint_count() > 0) row.breaks = outcome.breaks;
    row.records = outcome.records;
    judge(row, outcome.expectations, scene.settings().rate);
    for (const Finding& warning : outcome.warnings) add_line(row.message, finding_line(warning));
    return row;
}

Result<Scene> scene_of_run(const BatchInputs& inputs, std::uint64_t run, RunSeries& series) {
    const Variations& sweep = inputs.sweep;
    const Result<SceneFile>& file = inputs.scenes[run / sweep.size()].file;
    return file ? series.build(*file, sweep.overrides(sweep.choice(run % sweep.size())))
                : file.error();
}

/// Adds what tells which run a row is of.
BatchRow labelled(BatchRow row, const BatchInputs& inputs, std::uint64_t run) {
    const Variations& sweep = inputs.sweep;
    const Variations::Choice choice = sweep.choice(run % sweep.size());
    row.run = run;
    if (!row.message.empty())
        row.repeat =
            repeat_command(inputs, inputs.scenes[run / sweep.size()].path, sweep.overrides(choice));
    row.values = sweep.values(choice);
    row.records.resize(inputs.records.size());
    return row;
}

}  // namespace

std::string error_lines(const Error& error) {
    constexpr std::size_t shown = 5;
    std::string lines;
    std::size_t count = 0;
    for (const Finding& finding : error.findings) {
        if (finding.severity != Severity::error || ++count > shown) continue;
        add_line(lines, finding_line(finding));
    }
    if (count == 0) add_line(lines, "error: " + error.message);
    if (count > shown) add_line(lines, fmt::format("and {} more", count - shown));
    return lines;
}

std::size_t runs_together(const SceneFile& file, const Variations& sweep) {
    if (sweep.size() < 4) return 1;  // Too few to repay building one more.
    const Result<Scene> first = file.build(sweep.overrides(sweep.choice(0)));
    return first ? Ensemble::room_for(*data_of(*first)) : 1;
}

void do_runs(const BatchInputs& inputs, std::span<const std::uint64_t> runs, RunSeries& series,
             FunctionRef<void(BatchRow)> take) {
    std::vector<Scene> scenes;
    std::vector<std::uint64_t> numbers;
    const auto fail = [&](std::uint64_t run, const Error& error) {
        take(labelled({.message = error_lines(error)}, inputs, run));
    };
    const auto finish = [&](std::size_t place, const Result<RunOutcome>& outcome) {
        if (outcome) {
            take(labelled(row_of(*outcome, scenes[place]), inputs, numbers[place]));
        } else {
            fail(numbers[place], outcome.error());
        }
    };
    for (const std::uint64_t run : runs) {
        Result<Scene> scene = scene_of_run(inputs, run, series);
        if (!scene) {
            fail(run, scene.error());
            continue;
        }
        scenes.push_back(*std::move(scene));
        numbers.push_back(run);
        // A sweep may make its scene large, and then it must not hold many.
        if (Ensemble::room_for(*data_of(scenes.back())) > 1) continue;
        series.run(scenes, finish);
        scenes.clear();
        numbers.clear();
    }
    series.run(scenes, finish);
}

}  // namespace shapekit
