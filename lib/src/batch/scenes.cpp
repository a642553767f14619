#include "batch/scenes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/digest.h"
#include "base/files.h"
#include "base/findings.h"
#include "base/workers.h"
#include "project/inputs.h"

namespace shapekit {
namespace {

Result<std::vector<BatchScene>> find_scenes(const std::vector<std::string>& paths,
                                            Projects& projects) {
    std::vector<BatchScene> scenes;
    std::set<std::string> listed;
    const auto add = [&](const std::string& path, bool is_named) {
        if (listed.insert(real_path(path)).second) scenes.push_back({path, is_named});
    };
    for (const std::string& path : paths) {
        if (!is_folder(path)) {
            add(path, true);
            continue;
        }
        const auto files = search_folder(path, scene_endings(), projects);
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

/// Gives each scene an empty file under its settings. Those with the same settings share the files
/// that they name.
Result<void> add_blanks(std::span<BatchScene> scenes, Projects& projects) {
    std::map<const Project*, Result<SceneFile>> blanks;
    for (BatchScene& scene : scenes) {
        const Project* project = &projects.of(scene.path);
        if (!blanks.contains(project)) {
            const Result<CheckOptions> check = projects.check_options(scene.path);
            if (!check && check.error().code == Errc::io) return check.error();
            blanks.emplace(project, check ? SceneFile::parse({}, {}, *check) : check.error());
        }
        scene.settings_path = project->file;
        scene.file = blanks.at(project);
    }
    return {};
}

/// Puts the scene in the place of its blank, and gives its warnings.
Result<Findings> parse_in_place(BatchScene& scene, const BatchInputs& inputs) {
    const std::string name = input_name(scene.path);
    const FileReader& reader = inputs.options.reader;
    const Result<FileView> content =
        reader ? reader(scene.path) : view_of(read_file(scene.path, max_scene_bytes));
    if (!content) {
        if (scene.is_named && content.error().code == Errc::io) return content.error();
        scene.file = content.error();
    }
    if (scene.file) scene.file = scene.file->parse_another(std::string(content->bytes()), name);
    if (scene.file) scene.file = scene.file->importing(inputs.options.importing);
    return scene.file ? try_sweep(*scene.file, name, inputs.sweep) : Findings{};
}

Result<void> parse_scenes(BatchInputs& inputs) {
    std::vector<Result<Findings>> warnings(inputs.scenes.size(), Findings{});
    Workers(inputs.options.jobs).run(inputs.scenes.size(), [&](std::size_t i) {
        warnings[i] = parse_in_place(inputs.scenes[i], inputs);
    });
    std::set<std::string> seen;
    for (Result<Findings>& findings : warnings) {
        if (!findings) return findings.error();
        for (Finding& finding : *findings) {
            if (seen.insert(to_string(finding.location) + finding.message).second)
                inputs.warnings.push_back(std::move(finding));
        }
    }
    return {};
}

std::string fault_in(const std::vector<std::string>& paths, const BatchOptions& options) {
    if (paths.empty()) return "a batch needs a scene";
    if (options.jobs < 0) return "jobs must be 0 or more";
    if (options.shard.index >= options.shard.count || options.shard.count > most_runs)
        return "a shard's index must be below its count, which may be up to 1 million";
    if (options.project.target || options.project.target_scale)
        return "a target is for validating, and a batch takes none";
    return {};
}

std::vector<std::string> flags_for(const ImportOptions& given) {
    std::vector<std::string> words;
    const auto add = [&](const char* flag, const auto& value) {
        words.insert(words.end(), {flag, fmt::format("{}", value)});
    };
    if (given.tolerance) add("--tolerance", *given.tolerance);
    if (given.thickness > 0) add("--thickness", given.thickness);
    for (const std::string& layer : given.layers) add("--layer", layer);
    for (const std::string& name : given.classes) add("--class", name);
    for (const std::string& property : given.properties) add("--property", property);
    for (const std::string& value : given.values) add("--values", value);
    if (!given.level.empty()) add("--level", given.level);
    if (given.solid) words.emplace_back("--solid");
    if (given.grid) add("--grid", fmt::format("{}x{}", given.grid->x, given.grid->y));
    if (!given.origin.empty()) add("--origin", given.origin);
    return words;
}

std::vector<std::string> flags_for(const BatchOptions& options) {
    const ProjectOptions& given = options.project;
    std::vector<std::string> words = flags_for(options.importing);
    if (given.y_axis)
        words.insert(words.end(), {"--y-axis", *given.y_axis == YAxis::up ? "up" : "down"});
    if (given.max_vertices)
        words.insert(words.end(), {"--max-vertices", std::to_string(*given.max_vertices)});
    if (!given.config.empty()) words.insert(words.end(), {"--config", given.config});
    return words;
}

/// Whether which files and bodies are loaded may depend on the axis.
bool may_choose_files(const AxisValues& axis) {
    const std::string& key = axis.key();
    if (key == "view" || key == "version") return true;  // A wrong one stops the reading.
    if (key.starts_with("levels") && !key.ends_with(".scale")) return true;
    if (axis.is_one_range() && !key.ends_with(".body")) return false;
    return key.starts_with("shapes") || key.starts_with("filters") || key.starts_with("terrain");
}

/// Goes through every combination of the values that may choose files. Gives the files.
std::set<std::string> add_scene_inputs(Digest& digest, const SceneFile& file,
                                       const Variations& sweep) {
    std::set<std::string> paths;
    const auto add = [&](std::span<const Override> changes) {
        digest.add(file.digest(changes));
        if (const Result<Scene> scene = file.build(changes))
            paths.insert(scene->files().begin(), scene->files().end());
    };
    Variations choosing;
    std::ranges::copy_if(sweep.axes, std::back_inserter(choosing.axes), may_choose_files);
    add({});
    for (std::uint64_t i = 0; !choosing.axes.empty() && i < choosing.size(); ++i)
        add(choosing.overrides(choosing.choice(i)));
    return paths;
}

}  // namespace

Result<BatchInputs> read_batch(const std::vector<std::string>& paths, const BatchOptions& options) {
    if (std::string fault = fault_in(paths, options); !fault.empty())
        return bad_argument(std::move(fault));
    Result<Variations> sweep = Variations::parse(options.sweep);
    if (!sweep) return sweep.error();
    Projects projects(options.project);
    Result<std::vector<BatchScene>> found = find_scenes(paths, projects);
    if (!found) return found.error();
    if (found->size() * sweep->size() > most_runs) {
        return failure(error_at(Rule::limit, {}, "the batch passes the limit of 1 million runs",
                                "its scenes and the values of each --set multiply"));
    }
    if (const Result<void> added = add_blanks(*found, projects); !added) return added.error();
    BatchInputs inputs{options, *std::move(sweep), *std::move(found), flags_for(options)};
    if (const Result<void> parsed = parse_scenes(inputs); !parsed) return parsed.error();
    return inputs;
}

std::vector<std::string> add_digests(BatchPlan& plan, const BatchInputs& inputs) {
    Digest common;
    common.add(plan.release);
    for (const std::string& word : inputs.flags) common.add(word);
    for (const SweepAxis& axis : plan.sweep) common.add(axis.key).add(axis.values);
    std::vector<std::set<std::string>> read(inputs.scenes.size());
    Workers(inputs.options.jobs).run(inputs.scenes.size(), [&](std::size_t i) {
        const auto& [path, is_named, settings_path, file] = inputs.scenes[i];
        Digest digest = common;
        digest.add(path);
        if (file) {
            read[i] = add_scene_inputs(digest, *file, inputs.sweep);
        } else {
            digest.add(error_lines(file.error()));
        }
        read[i].insert({path, settings_path});
        plan.scenes[i].digest = digest.value();
    });
    std::set<std::string> paths;
    for (std::set<std::string>& some : read) paths.merge(some);
    return {paths.begin(), paths.end()};
}

}  // namespace shapekit
