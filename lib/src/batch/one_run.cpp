#include <fmt/core.h>
#include <shapekit/run.h>
#include <shapekit/text.h>

#include <algorithm>

#include "base/findings.h"
#include "batch/scenes.h"
#include "run/recorder.h"

namespace shapekit {
namespace {

std::string shell_word(std::string_view word) {
    const auto is_plain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '+' && c <= ':') ||
               c == '_' || c == '=';
    };
    // To zsh, a leading = asks for a command's path.
    if (!word.starts_with('=') && std::ranges::all_of(word, is_plain)) return std::string(word);
    const bool is_printable = terminal_text(word) == word;
    std::string quoted = is_printable ? "'" : "$'";
    for (const char c : word) {
        if (!is_printable && !is_plain(c)) {
            quoted += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
        } else {
            quoted += c == '\'' ? "'\\''" : std::string(1, c);
        }
    }
    return quoted + "'";
}

std::string repeat_command(const BatchInputs& inputs, const std::string& path,
                           std::span<const Override> changes) {
    const bool looks_like_flag = path.starts_with('-') && path != "-";
    std::string command = "shapekit simulate " + shell_word(looks_like_flag ? "./" + path : path);
    for (const Override& change : changes)
        command += " --set " + shell_word(change.key + '=' + change.value);
    for (const std::string& word : inputs.flags) command += ' ' + shell_word(word);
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

Result<BatchRow> simulate_row(const Result<SceneFile>& file, std::span<const Override> changes,
                              const BatchInputs& inputs, RunSeries& series,
                              const std::atomic<bool>& stop) {
    const Result<Scene> scene = file ? series.build(*file, changes) : file.error();
    if (!scene) return scene.error();
    const Result<SceneRun*> started = series.start(*scene);
    if (!started) return started.error();
    SceneRun* run = *started;
    const World& world = run->world();
    std::vector<Recorder> recorders;
    recorders.reserve(inputs.records.size());
    for (const RecordExpression& each : inputs.records) recorders.emplace_back(each, *scene, world);
    const auto goes_on = [&](const SceneRun&) {
        for (Recorder& recorder : recorders) recorder.watch(world);
        return !stop.load(std::memory_order_relaxed);
    };
    if (const Result<void> ran = run->advance_to(scene->steps(), goes_on); !ran) return ran.error();
    BatchRow row{
        .state_hash = world.state_hash(), .begins = run->tally().begins, .ends = run->tally().ends};
    if (scene->joint_count() > 0) row.breaks = run->tally().breaks;
    for (const Recorder& recorder : recorders) row.records.push_back(recorder.value(world));
    judge(row, run->expectations(), scene->settings().rate);
    for (const Finding& warning : run->warnings()) add_line(row.message, finding_line(warning));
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

std::optional<BatchRow> do_run(const BatchInputs& inputs, std::uint64_t run, RunSeries& series,
                               const std::atomic<bool>& stop) {
    const Variations& sweep = inputs.sweep;
    const BatchScene& scene = inputs.scenes[run / sweep.size()];
    const Variations::Choice choice = sweep.choice(run % sweep.size());
    const std::vector<Override> changes = sweep.overrides(choice);
    Result<BatchRow> result = simulate_row(scene.file, changes, inputs, series, stop);
    if (stop) return std::nullopt;
    BatchRow row = result ? *std::move(result) : BatchRow{.message = error_lines(result.error())};
    row.run = run;
    if (!row.message.empty()) row.repeat = repeat_command(inputs, scene.path, changes);
    row.values = sweep.values(choice);
    row.records.resize(inputs.records.size());
    return row;
}

}  // namespace shapekit
