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
#include "scene/overrides.h"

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

/// Holds the cases, the sweep and the records against a scene, and gives its warnings.
Result<Findings> try_scene(const SceneFile& file, const std::string& name,
                           const BatchInputs& inputs) {
    const Variations& sweep = inputs.sweep;
    std::vector<Override> first_values;
    first_values.reserve(sweep.axes.size());
    for (const AxisValues& axis : sweep.axes) first_values.push_back({axis.key(), axis.value(0)});
    if (const Result<void> tried = try_cases(file, name, sweep.cases, first_values); !tried)
        return tried.error();
    Result<Findings> warnings = try_sweep(file, name, sweep);
    if (!warnings) return warnings;
    for (const RecordExpression& record : inputs.records)
        if (const Result<void> tried = try_record(file, name, sweep, record); !tried)
            return tried.error();
    return warnings;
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
    if (scene.file) scene.together = runs_together(*scene.file, inputs.sweep);
    return scene.file ? try_scene(*scene.file, name, inputs) : Findings{};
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

Result<Variations> read_variations(const BatchOptions& options) {
    Result<Variations> sweep = Variations::parse(options.sweep);
    if (!sweep || options.cases.empty()) return sweep;
    Result<CaseTable> cases = CaseTable::read(options.cases, options);
    if (!cases) return cases.error();
    sweep->cases = *std::move(cases);
    return sweep;
}

Findings idle_axes(std::span<const SweepAxis> sweep) {
    Findings warnings;
    for (auto axis = sweep.begin(); axis != sweep.end(); ++axis) {
        const auto later = std::find_if(axis + 1, sweep.end(), [&](const SweepAxis& each) {
            return undoes(each.key, axis->key);
        });
        if (later == sweep.end()) continue;
        warnings.push_back(
            {Rule::bad_value, Severity::warning, Location{axis->key + '=' + axis->values},
             fmt::format("this has no effect, since {} then replaces it", quote(later->key)),
             "keep one of them"});
    }
    return warnings;
}

Result<std::vector<RecordExpression>> parse_records(std::span<const std::string> texts) {
    std::vector<RecordExpression> records;
    for (const std::string& text : texts) {
        if (std::ranges::find(records, text, &RecordExpression::text) != records.end()) continue;
        Result<RecordExpression> record = RecordExpression::parse(text);
        if (!record) return record.error();
        records.push_back(*std::move(record));
    }
    return records;
}

std::string fault_in(const std::vector<std::string>& paths, const BatchOptions& options) {
    if (paths.empty()) return "a batch needs a scene";
    if (options.cases == "-" && std::ranges::count(paths, "-") > 0)
        return "a scene and the cases cannot both be read from -";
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

/// Whether which files and bodies are loaded may depend on the key.
bool may_choose_files(std::string_view key, bool is_range) {
    if (key == "view" || key == "version") return true;  // A wrong one stops the reading.
    if (key.starts_with("levels") && !key.ends_with(".scale")) return true;
    if (is_range && !key.ends_with(".body")) return false;
    return key.starts_with("shapes") || key.starts_with("filters") || key.starts_with("terrain");
}

/// The axes and the columns that may choose files, with each different row of those once.
Variations choosing_files(const Variations& sweep) {
    Variations choosing;
    for (const AxisValues& axis : sweep.axes)
        if (may_choose_files(axis.key(), axis.is_one_range())) choosing.axes.push_back(axis);
    const auto choosing_cells = [&](const CsvRow& row) {
        CsvRow cells;
        for (std::size_t i = 0; i < row.size(); ++i)
            if (may_choose_files(sweep.cases.keys[i].text, false)) cells.push_back({row[i].text});
        return cells;
    };
    std::set<CsvRow> rows;
    for (const CsvRow& row : sweep.cases.rows) rows.insert(choosing_cells(row));
    choosing.cases = {.keys = choosing_cells(sweep.cases.keys), .rows = {rows.begin(), rows.end()}};
    return choosing;
}

/// Goes through every combination of the values that may choose files. Gives the files.
std::set<std::string> add_scene_inputs(Digest& digest, const SceneFile& file,
                                       const Variations& choosing) {
    std::set<std::string> paths;
    const auto add = [&](std::span<const Override> changes) {
        digest.add(file.digest(changes));
        if (const Result<Scene> scene = file.build(changes))
            paths.insert(scene->files().begin(), scene->files().end());
    };
    add({});
    for (std::uint64_t i = 0; i < choosing.size(); ++i)
        if (const auto changes = choosing.overrides(choosing.choice(i)); !changes.empty())
            add(changes);
    return paths;
}

}  // namespace

Result<BatchInputs> read_batch(const std::vector<std::string>& paths, const BatchOptions& options) {
    if (std::string fault = fault_in(paths, options); !fault.empty())
        return bad_argument(std::move(fault));
    Result<Variations> sweep = read_variations(options);
    if (!sweep) return sweep.error();
    Result<std::vector<RecordExpression>> records = parse_records(options.records);
    if (!records) return records.error();
    Projects projects(options.project);
    Result<std::vector<BatchScene>> found = find_scenes(paths, projects);
    if (!found) return found.error();
    if (found->size() * sweep->size() > most_runs) {
        return failure(error_at(Rule::limit, {}, "the batch passes the limit of 1 million runs",
                                "its scenes, its cases and the values of each --set multiply"));
    }
    if (const Result<void> added = add_blanks(*found, projects); !added) return added.error();
    BatchInputs inputs{options,
                       *std::move(sweep),
                       *std::move(found),
                       flags_for(options),
                       *std::move(records),
                       idle_axes(options.sweep)};
    if (const Result<void> parsed = parse_scenes(inputs); !parsed) return parsed.error();
    return inputs;
}

std::vector<std::string> add_digests(BatchPlan& plan, const BatchInputs& inputs) {
    Digest common;
    common.add(plan.release);
    for (const std::string& word : inputs.flags) common.add(word);
    for (const SweepAxis& axis : plan.sweep) common.add(axis.key).add(axis.values);
    for (const std::string& record : plan.records) common.add(record);
    for (const CsvRow& row : inputs.sweep.cases.rows)
        for (const CsvCell& cell : row) common.add(cell.text);
    const Variations choosing = choosing_files(inputs.sweep);
    std::vector<std::set<std::string>> read(inputs.scenes.size());
    Workers(inputs.options.jobs).run(inputs.scenes.size(), [&](std::size_t i) {
        const auto& [path, is_named, settings_path, file, together] = inputs.scenes[i];
        Digest digest = common;
        digest.add(path);
        if (file) {
            read[i] = add_scene_inputs(digest, *file, choosing);
        } else {
            digest.add(error_lines(file.error()));
        }
        read[i].insert({path, settings_path});
        plan.scenes[i].digest = digest.value();
    });
    std::set<std::string> paths{inputs.options.cases};
    for (std::set<std::string>& some : read) paths.merge(some);
    paths.erase("");
    return {paths.begin(), paths.end()};
}

}  // namespace shapekit
