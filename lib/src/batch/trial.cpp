#include "batch/trial.h"

#include <fmt/core.h>

#include <algorithm>

namespace shapekit {
namespace {

/// The override that an `Errc::invalid_argument` is about.
std::size_t blamed_override(const SceneFile& file, std::span<const Override> changes,
                            const Error& error) {
    for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
        if (error.findings.empty()) {
            // Its key led nowhere, which shows as soon as it is applied.
            const Result<Scene> partial = file.build(changes.first(i + 1));
            if (!partial && partial.error().findings.empty()) return i;
        }
        const std::string label = changes[i].key + '=' + changes[i].value;
        const auto is_in_it = [&](const Finding& finding) {
            return finding.severity == Severity::error && finding.location.file == label;
        };
        if (std::ranges::any_of(error.findings, is_in_it)) return i;
    }
    return changes.size() - 1;
}

/// Whether another value of one other axis makes the blamed one right, as `view` may `gravity`.
bool another_axis_helps(const SceneFile& file, const Variations& sweep,
                        const Variations::Choice& choice, std::size_t blamed) {
    for (std::size_t axis = 0; axis < choice.size(); ++axis) {
        if (axis == blamed) continue;
        Variations::Choice other = choice;
        for (const std::uint64_t sample : sweep.axes[axis].samples()) {
            other[axis] = sample;
            if (file.build(sweep.overrides(other))) return true;
        }
    }
    return false;
}

Error naming_scene(Error error, const std::string& name) {
    error.message = fmt::format("{}: {}", name, error.message);
    for (Finding& finding : error.findings) {
        if (finding.location.line == 0) finding.message += ", in " + name;
    }
    return error;
}

}  // namespace

Result<Findings> try_sweep(const SceneFile& file, const std::string& name,
                           const Variations& sweep) {
    Variations::Choice choice(sweep.axes.size());
    while (true) {
        const std::vector<Override> changes = sweep.overrides(choice);
        const Result<Scene> scene = file.build(changes);
        if (scene) return scene->findings();
        if (scene.error().code != Errc::invalid_argument) return Findings{};

        const std::size_t axis = blamed_override(file, changes, scene.error());
        const std::vector<std::uint64_t> samples = sweep.axes[axis].samples();
        const auto next = std::ranges::upper_bound(samples, choice[axis]);
        if (next != samples.end()) {
            choice[axis] = *next;
        } else if (file.build() && !another_axis_helps(file, sweep, choice, axis)) {
            return naming_scene(scene.error(), name);
        } else {
            return Findings{};
        }
    }
}

}  // namespace shapekit
