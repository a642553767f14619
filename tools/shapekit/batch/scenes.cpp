#include "batch/scenes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/digest.h"
#include "base/findings.h"
#include "base/workers.h"
#include "batch/one_run.h"
#include "batch/trial.h"
#include "output.h"

namespace shapekit::tool {
namespace {

struct FoundScene {
    std::string path;
    bool is_named = false;  ///< On the command line, and not found in a folder.
};

Result<std::vector<FoundScene>> find_scenes(const std::vector<std::string>& paths,
                                            Projects& projects) {
    std::vector<FoundScene> scenes;
    std::set<std::string> listed;
    const auto add = [&](const std::string& path, bool is_named) {
        if (listed.insert(real_path(path)).second) scenes.push_back({path, is_named});
    };
    for (const std::string& path : paths) {
        if (!is_folder(path)) {
            add(path, true);
            continue;
        }
        const auto files = projects.search(path, {".scene.yaml", ".scene.yml", ".scene.json"});
        if (!files) return files.error();
        if (files->empty()) {
            return Error{Errc::io, fmt::format("no scene was found in {}; folders are searched for "
                                               "*.scene.yaml, less what shapekit.yaml excludes",
                                               path)};
        }
        for (const std::string& file : *files) add(file, false);
    }
    return scenes;
}

/// For each scene, an empty one under its settings. Those with the same settings share their files.
Result<std::vector<BatchScene>> blank_scenes(const std::vector<FoundScene>& found,
                                             ShapeFlags& flags) {
    std::vector<BatchScene> scenes;
    std::map<const Project*, Result<SceneFile>> blanks;
    for (const FoundScene& scene : found) {
        const Project* project = &flags.projects().of(scene.path);
        if (!blanks.contains(project)) {
            const Result<CheckOptions> check = flags.check_options(scene.path);
            if (!check && check.error().code == Errc::io) return check.error();
            blanks.emplace(project, check ? SceneFile::parse({}, {}, *check) : check.error());
        }
        scenes.push_back({scene.path, blanks.at(project)});
    }
    return scenes;
}

/// Puts the scene in the place of its blank, and gives its warnings.
Result<Findings> read_scene(BatchScene& scene, bool is_named, const Sweep& sweep) {
    const std::string name = input_name(scene.path);
    Result<std::string> content = read_input(scene.path, limits::scene_bytes);
    if (!content) {
        if (is_named && content.error().code == Errc::io) return content.error();
        scene.file = content.error();
    }
    if (scene.file) scene.file = scene.file->parse_another(*std::move(content), name);
    return scene.file ? try_sweep(*scene.file, name, sweep) : Findings{};
}

/// Whether which files and bodies are loaded may depend on the axis.
bool may_choose_files(const Axis& axis) {
    const std::string& key = axis.key();
    if (key == "view" || key == "version") return true;  // A wrong one stops the reading.
    if (axis.is_one_range() && !key.ends_with(".body")) return false;
    return key.starts_with("shapes") || key.starts_with("filters") || key.starts_with("terrain");
}

/// Goes through every combination of the values that may choose files.
void add_scene_inputs(Digest& digest, const SceneFile& file, const Sweep& sweep) {
    Sweep choosing;
    for (const Axis& axis : sweep.axes) {
        if (may_choose_files(axis)) choosing.axes.push_back(axis);
    }
    digest.add(file.digest());
    for (std::uint64_t i = 0; !choosing.axes.empty() && i < choosing.size(); ++i)
        digest.add(file.digest(choosing.overrides(choosing.choice(i))));
}

}  // namespace

Result<BatchInputs> read_batch(const std::vector<std::string>& paths, Sweep sweep,
                               ShapeFlags& flags, int threads) {
    const Result<std::vector<FoundScene>> found = find_scenes(paths, flags.projects());
    if (!found) return found.error();
    if (found->size() * sweep.size() > most_runs) {
        return failure(error_at(Rule::limit, {}, "the batch passes the limit of 1 million runs",
                                "its scenes and the values of each --set multiply"));
    }
    Result<std::vector<BatchScene>> scenes = blank_scenes(*found, flags);
    if (!scenes) return scenes.error();
    const Result<Simd> simd = simd_from_environment();
    if (!simd) return simd.error();

    std::vector<Result<Findings>> warnings(found->size(), Findings{});
    Workers(threads).run(found->size(), [&](std::size_t i) {
        warnings[i] = read_scene((*scenes)[i], (*found)[i].is_named, sweep);
    });
    std::set<std::string> told;
    for (Result<Findings>& findings : warnings) {
        if (!findings) return findings.error();
        std::erase_if(*findings, [&](const Finding& finding) {
            return !told.insert(to_string(finding.location) + finding.message).second;
        });
        report(*findings);
    }
    return BatchInputs{std::move(sweep), *std::move(scenes), flags.words(), *simd};
}

Plan plan_of(const BatchInputs& inputs) {
    Plan plan{.release = SHAPEKIT_VERSION, .variations = inputs.sweep.size()};
    for (const Axis& axis : inputs.sweep.axes) plan.sets.push_back({axis.key(), axis.written()});
    for (const BatchScene& scene : inputs.scenes) plan.scenes.push_back({input_name(scene.path)});
    return plan;
}

void add_digests(Plan& plan, const BatchInputs& inputs, int threads) {
    Digest common;
    common.add(plan.release);
    for (const std::string& word : inputs.flags) common.add(word);
    for (const Plan::Set& set : plan.sets) common.add(set.key).add(set.values);
    Workers(threads).run(inputs.scenes.size(), [&](std::size_t i) {
        const auto& [path, file] = inputs.scenes[i];
        Digest digest = common;
        digest.add(path);
        if (file) {
            add_scene_inputs(digest, *file, inputs.sweep);
        } else {
            digest.add(error_lines(file.error()));
        }
        plan.scenes[i].digest = digest.value();
    });
}

}  // namespace shapekit::tool
