#include "project/convert_inputs.h"

#include <fmt/core.h>
#include <shapekit/scene.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/findings.h"
#include "base/workers.h"
#include "formats/format.h"
#include "formats/import_keys.h"
#include "formats/include.h"
#include "formats/load.h"
#include "project/discovery.h"
#include "project/inputs.h"
#include "scene/as_level.h"

namespace shapekit {
namespace {

bool is_within(const std::string& inner, const std::string& outer) {
    return (inner + "/").starts_with(outer + "/");
}

/// Whether a search takes the format unasked. It takes no others, so that a new format does not
/// change what a folder converts to.
bool is_always_searched(const FormatInfo& format) {
    constexpr std::array names{"bodyeditor", "godot", "physicseditor", "png",
                               "rube",       "svg",   "tiled",         "wkt"};
    return format.native || std::ranges::find(names, format.name) != names.end();
}

/// Of the one format, or of those that are always searched for.
Endings input_endings(std::string_view only) {
    Endings endings;
    for (const FormatInfo& format : formats()) {
        if (!format.readable || (only.empty() ? !is_always_searched(format) : format.name != only))
            continue;
        endings.push_back(format.extension);
        if (!format.other_extensions.empty())
            std::ranges::copy(split_at(format.other_extensions, ' '), std::back_inserter(endings));
    }
    std::erase(endings, ".tres");  // Few of Godot's resources are shapes; `all` and `include` ask.
    return endings;
}

/// A picture beside a shape file of the same name is that body's artwork. Gives how many there are.
std::size_t drop_artwork(std::vector<std::string>& files) {
    const auto place_of = [](const std::string& file) {
        return std::string(folder_part(file)) + file_stem(file);
    };
    const Endings native = shape_endings();
    std::set<std::string> shaped;
    for (const std::string& file : files) {
        if (has_ending(file, native)) shaped.insert(place_of(file));
    }
    return std::erase_if(files, [&](const std::string& file) {
        return has_ending(file, {".png", ".svg"}) && shaped.contains(place_of(file));
    });
}

/// Leaves only the world's settings, for an output that holds no more than an asset does.
void drop_notes(LevelNotes& notes, LeftOut& left_out) {
    const auto count = [&](const char* what, std::size_t number) {
        if (number > 0) left_out[what] += number;
    };
    count("joint", std::exchange(notes.joints, {}).size());
    count("named point", std::exchange(notes.points, {}).size());
    for (LevelNotes::Body& body : notes.bodies) {
        count("collision filter", body.filter != Filter{} ? 1 : 0);
        count("mass or motion setting", body.motion != Motion{} ? 1 : 0);
        body = {};
    }
}

bool is_traced(const FormatInfo& format) {
    return format.name == "png" || format.name == "webp" || format.name == "atlas";
}

/// One input, on its way through a thread.
struct ConvertJob {
    ConvertInput input;
    Result<CheckOptions> check;
    bool is_asked_for = false;  ///< By its name, by its format, by `include` or by `all`.
    Result<CheckedAsset> read = CheckedAsset{};
    bool is_other = false;  ///< Found by its ending, but not a file of shapes.
    LeftOut left_out;
};

class InputReader {
public:
    InputReader(Projects& projects, const ConvertOptions& options, const Format& to,
                Conversion& conversion)
        : projects_(projects),
          options_(options),
          format_(to),
          to_(to.info),
          said_(conversion),
          discovery_(projects) {}

    ConvertInputs run(std::span<const std::string> paths) && {
        if (const Result<void> read = read_all(paths); !read) said_.errors.push_back(read.error());
        return std::move(result_);
    }

private:
    /// The inputs' own errors go to `said_`.
    Result<void> read_all(std::span<const std::string> paths) {
        if (!options_.load.format.empty()) {
            const Result<const Format*> format = format_named(options_.load.format);
            if (!format) return format.error();
            from_ = (*format)->info;
        }
        for (const std::string& path : paths) {
            if (!is_folder(path)) {
                add({path});
            } else if (Result<void> searched = search(path); !searched) {
                return searched;
            }
        }
        Workers(options_.load.threads).run(jobs_.size(), [&](std::size_t i) { read(jobs_[i]); });
        for (ConvertJob& job : jobs_) take(job);
        if (others_ > 0)
            said_.notes.push_back(
                fmt::format("passed over {} of some other kind", counted(others_, "file")));
        if (!said_.errors.empty()) return {};
        ImportOptions idle = options_.load.importing;
        idle.solid = false;
        if (jobs_.size() > 1 && !import_entries(idle).empty() &&
            std::ranges::none_of(result_.inputs, &ConvertInput::is_import))
            said_.warnings.emplace_back("options for other tools' files have no effect on these");
        if (!result_.inputs.empty()) return keep_named_body();
        return Error{others_ == jobs_.size() ? Errc::invalid_argument : Errc::invalid_input,
                     "no file that was found has any shapes"};
    }

    void add(ConvertInput input) {
        if (input.path != "-") result_.read.push_back(input.path);
        if (const std::string& settings = projects_.of(input.path).file; !settings.empty())
            result_.read.push_back(settings);
        Result<CheckOptions> check = projects_.check_options(input.path);
        const bool is_asked_for =
            !input.was_found || from_ || discovery_.claim_on(input.path) == Claim::taken;
        jobs_.push_back({std::move(input), std::move(check), is_asked_for});
    }

    /// Drops what an earlier run may have written.
    void drop_outputs(std::vector<std::string>& found, const std::string& folder) {
        const std::string output = real_path(options_.output);
        const std::string root = real_path(folder);
        std::erase_if(found, [&](const std::string& file) {
            if (root != output)
                return !is_within(root, output) && is_within(real_path(file), output);
            if (!lower_case(file).ends_with(to_.extension)) return false;
            // It may as well be a drawing or a Godot scene of the user's own.
            if (to_.readable && !to_.native) result_.originals.insert(real_path(file));
            return true;
        });
    }

    Result<void> search(const std::string& folder) {
        const Endings endings = input_endings(options_.load.format);
        const auto is_wanted = [&](const std::string& path) {
            return has_ending(path, endings) ||
                   (!from_ && discovery_.claim_on(path) == Claim::taken);
        };
        Result<std::vector<std::string>> found = search_folder_for(folder, is_wanted, projects_);
        if (!found) return found.error();
        if (found->empty()) return bad_argument("no shape file was found in " + folder);
        drop_outputs(*found, folder);
        if (found->empty())
            return bad_argument(fmt::format(
                "every shape file in {} is where the output goes; choose another -o or --to",
                folder));
        if (const std::size_t pictures = drop_artwork(*found); pictures > 0)
            said_.notes.push_back(fmt::format("passed over {} beside shapes of the same name",
                                              counted(pictures, "picture")));
        result_.read.push_back(folder);
        for (const std::string& file : *found) {
            const std::string below =
                std::filesystem::path(file).lexically_relative(folder).generic_string();
            add({file, std::string(folder_part(below)), true});
        }
        return {};
    }

    /// Any thread may do this.
    void read(ConvertJob& job) const {
        const std::string& path = job.input.path;
        const bool is_doubtful = job.input.was_found && !has_ending(path, native_endings_);
        const Result<FileView> content = is_doubtful || !job.input.was_found
                                             ? view_file(path, options_.reader)
                                             : view_shapes(path, options_.reader);
        if (!job.check || !content) {
            job.read = job.check ? content.error() : job.check.error();
            return;
        }
        const CheckOptions& check = *job.check;
        job.input.pieces = {
            .standard = {.target = check.target, .target_scale = check.target_scale},
            .is_unfitted = options_.merge};
        if (!job.input.was_found && is_scene(content->bytes(), path)) {
            read_scene_file(job, content->bytes());
        } else {
            read_shape_file(job, content->bytes(), is_doubtful);
        }
        // A target's scale says what a metre is, where the file does not.
        std::optional<double>& meter = job.input.notes.world.units_per_meter;
        if (format_.needs.is_box2d && !meter && check.target_scale != 1)
            meter = 1 / check.target_scale;
    }

    void read_scene_file(ConvertJob& job, std::string_view content) const {
        LoadOptions options = options_.load;
        options.check = *job.check;
        job.input.is_import = job.input.pieces.is_unfitted = true;
        job.read = read_scene_as_level(content, input_name(job.input.path), options,
                                       job.input.notes, job.left_out);
        if (options_.merge || !format_.holds_levels()) drop_notes(job.input.notes, job.left_out);
    }

    void read_shape_file(ConvertJob& job, std::string_view content, bool is_doubtful) const {
        const std::string& path = job.input.path;
        const FormatInfo seen = format_of(content, path);
        const FormatInfo format = from_.value_or(seen);
        job.input.is_import = !format.native;
        // Other tools use some of these endings; the rest say what a file is meant to be.
        job.is_other = (is_doubtful && (seen.native || seen.name != format.name) &&
                        Discovery::is_ambiguous(path)) ||
                       (!job.is_asked_for && !is_always_searched(seen));
        if (job.is_other) return;
        LoadOptions options = options_.load;
        options.check = *job.check;
        options = with_include(std::move(options), input_name(path));
        options.check.target_scale *= options.scale;  // The target gets what is written.
        options.format = format.name;
        if (jobs_.size() > 1) {
            options.body.clear();
            options.threads = 1;
        }
        if (jobs_.size() > 1 && format.native)
            options.importing = {.solid = options.importing.solid};
        if (options_.max_pieces && !format.native) {
            // The pieces are fitted to the outline itself, and to the target after that.
            if (is_traced(format))
                options.importing.tolerance = options.importing.tolerance.value_or(0);
            options.check.target = Target::none;
            job.input.pieces.is_unfitted = true;
        }
        job.read = read_for_output(content, job.input, options);
    }

    /// A level joins its tiles, but scripts in Godot find a Tiled map's cells by their names.
    bool wants_level(std::string_view from) const {
        if (from == "tiled" && to_.name == "godot") return options_.outlines;
        return format_.holds_levels() && !format_.needs.is_catalogue;
    }

    Result<CheckedAsset> read_for_output(std::string_view content, ConvertInput& input,
                                         const LoadOptions& options) const {
        const std::string name = input_name(input.path);
        const Repair repair = options_.repair;
        const bool is_folder_output = names_folder(options_.output);
        if (options_.merge)
            return read_for_merging(content, name, options, repair,
                                    wants_level(options.format) ? &input.notes.world : nullptr);
        if (wants_level(options.format)) {
            Result<CheckedAsset> level = read_level(content, name, options, repair, input.notes);
            if (level || options.body.empty() || to_.name != "scene") return level;
            // The body may be a tile, which has a name only in an asset.
            input.notes = {};
            Result<CheckedAsset> tile = read_asset(content, name, options, repair);
            if (tile) return tile;
            return level;
        }
        return to_.many_bodies || is_folder_output || jobs_.size() > 1
                   ? read_asset(content, name, options, repair)
                   : read_own_body(content, name, options, repair);
    }

    /// A project's folder has pictures, tilesets and scenes that were never meant to collide.
    static bool is_harmlessly_empty(const ConvertJob& job) {
        const Findings& findings = job.read.error().findings;
        return job.input.was_found && job.input.is_import && !findings.empty() &&
               std::ranges::all_of(findings, [](const Finding& finding) {
                   return finding.rule == Rule::empty || finding.severity != Severity::error;
               });
    }

    void take(ConvertJob& job) {
        if (job.is_other) {
            ++others_;
        } else if (job.read) {
            append(said_.findings, std::move(job.read->findings));
            if (job.input.is_import) result_.originals.insert(real_path(job.input.path));
            std::ranges::move(job.read->files, std::back_inserter(result_.read));
            job.input.asset = std::move(job.read->asset);
            if (format_.holds_levels())
                job.input.notes.bodies.resize(job.input.asset.bodies.size());
            for (const auto& [what, count] : job.left_out) result_.left_out[what] += count;
            if (!job.input.asset.bodies.empty()) result_.inputs.push_back(std::move(job.input));
        } else if (const Error& error = job.read.error(); is_harmlessly_empty(job)) {
            said_.warnings.push_back("passed over " + error.message);
        } else if (said_.errors.empty() || said_.errors.back().message != error.message) {
            said_.errors.push_back(error);  // Once, though faulty settings fail every file alike.
        }
    }

    void keep_only(ConvertInput& input, const std::string& name) {
        std::vector<AssetBody>& bodies = input.asset.bodies;
        LevelNotes& notes = input.notes;
        const auto kept = std::ranges::find(bodies, name, &AssetBody::name);
        if (kept != bodies.end() && notes.bodies.size() > 1) {
            notes.bodies = {notes.bodies[static_cast<std::size_t>(kept - bodies.begin())]};
            if (const std::size_t joints = std::exchange(notes.joints, {}).size(); joints > 0)
                said_.warnings.push_back("not carried over: " + counted(joints, "joint"));
        }
        std::erase_if(bodies, [&](const AssetBody& body) { return body.name != name; });
    }

    Result<void> keep_named_body() {
        const std::string& wanted = options_.load.body;
        if (wanted.empty()) return {};
        std::vector<std::string_view> names;
        for (const ConvertInput& input : result_.inputs) {
            for (const AssetBody& body : input.asset.bodies) names.emplace_back(body.name);
        }
        if (std::ranges::find(names, wanted) == names.end()) {
            const std::string help = suggestion(wanted, names);
            return Error{Errc::invalid_input,
                         fmt::format("no input has a body called {}{}{}", quote(wanted),
                                     help.empty() ? "" : "; ", help)};
        }
        for (ConvertInput& input : result_.inputs) keep_only(input, wanted);
        std::erase_if(result_.inputs,
                      [](const ConvertInput& input) { return input.asset.bodies.empty(); });
        return {};
    }

    Projects& projects_;
    const ConvertOptions& options_;
    const Format& format_;
    const FormatInfo& to_;
    Conversion& said_;
    Discovery discovery_;
    std::optional<FormatInfo> from_;
    Endings native_endings_ = shape_endings();
    std::vector<ConvertJob> jobs_;
    std::size_t others_ = 0;
    ConvertInputs result_;
};

}  // namespace

ConvertInputs read_convert_inputs(std::span<const std::string> paths, Projects& projects,
                                  const ConvertOptions& options, const Format& to,
                                  Conversion& conversion) {
    return InputReader(projects, options, to, conversion).run(paths);
}

}  // namespace shapekit
