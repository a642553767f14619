#include <fmt/core.h>
#include <shapekit/convert.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <unordered_map>

#include "base/files.h"
#include "base/findings.h"
#include "base/unicode.h"
#include "base/words.h"
#include "base/workers.h"
#include "project/convert_inputs.h"
#include "project/convert_output.h"
#include "project/convert_pieces.h"
#include "project/depfile.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

std::string safe_name(std::string_view name) {
    constexpr std::size_t longest = 200;  // Leaves room for a number and an extension.
    std::string safe = terminal_text(name);
    for (char& c : safe) {
        if (std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos) c = '_';
    }
    for (std::size_t i = 0; i < safe.size() && (safe[i] == '.' || safe[i] == '-'); ++i)
        safe[i] = '_';
    std::size_t size = std::min(safe.size(), longest);
    while (size < safe.size() && continues_character(safe[size])) --size;
    return safe.substr(0, size);
}

/// Gives each name a file of its own inside one folder, whatever the name holds.
class FolderNames {
public:
    FolderNames(const std::string& folder, std::string_view extension)
        : folder_(as_folder(folder)), extension_(extension) {}

    std::string path_for(std::string_view name) {
        const std::string base = safe_name(name);
        std::string stem = base;
        while (!taken_.try_emplace(lower_case(stem), 1).second)
            stem = fmt::format("{}-{}", base, ++taken_[lower_case(base)]);
        return fmt::format("{}{}{}", folder_, stem, extension_);
    }

private:
    std::string folder_;
    std::string_view extension_;
    /// In lower case, since some file systems ignore case; with the last number added to each.
    std::unordered_map<std::string, std::size_t> taken_;
};

/// A file to write, and what goes in it.
struct OutputAsset {
    std::string path;
    Asset asset;
    std::vector<std::string> origins;  ///< The inputs that it is made from.
    LevelNotes notes;
    PieceJob pieces;
    Result<Exported> written = Exported{};
};

/// Puts the file's name before those of an import's bodies, if another input has one of them.
void qualify_shared_names(std::span<ConvertInput> inputs) {
    if (inputs.size() == 1) return;
    std::map<std::string, std::size_t> uses;
    for (const ConvertInput& input : inputs) {
        for (const AssetBody& body : input.asset.bodies) ++uses[body.name];
    }
    for (ConvertInput& input : inputs) {
        std::vector<AssetBody>& bodies = input.asset.bodies;
        const auto is_shared = [&](const AssetBody& body) { return uses[body.name] > 1; };
        if (!input.is_import || std::ranges::none_of(bodies, is_shared)) continue;
        const std::string stem = file_stem(input_name(input.path));
        const std::string file = terminal_text(input.sub_folder) + stem;
        for (AssetBody& body : bodies)
            body.name = body.name == stem ? file : fmt::format("{}/{}", file, body.name);
    }
}

bool replaces_an_original(const OutputAsset& output, const ConvertInputs& read) {
    if (read.originals.empty() || output.path == "-" ||
        !read.originals.contains(real_path(output.path)))
        return false;
    const Result<std::string> there = read_file(output.path);
    return !there || *there != output.written->content;
}

/// Whether the paths are one name in one folder, and not just links to one file.
bool is_same_entry(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return a.filename() == b.filename() &&
           fs::equivalent(a.parent_path() / ".", b.parent_path() / ".", ignored);
}

class Converter {
public:
    Converter(Projects& projects, const ConvertOptions& options)
        : projects_(projects), options_(options), to_folder_(names_folder(options.output)) {}

    Conversion run(std::span<const std::string> paths) && {
        if (const Result<void> planned = plan(paths); !planned) {
            result_.errors.push_back(planned.error());
            result_.files.clear();
        }
        return std::move(result_);
    }

private:
    Result<void> plan(std::span<const std::string> paths) {
        if (Result<void> chosen = out_.choose(options_, to_folder_, result_); !chosen)
            return chosen;
        if (options_.output == "-" && !options_.depfile.empty())
            return bad_argument("--depfile needs an output file");
        ConvertInputs read =
            read_convert_inputs(paths, projects_, options_, out_.format(), result_);
        if (!result_.errors.empty()) return {};
        if (const Template* mustache = out_.mustache())
            std::ranges::copy(mustache->paths(), std::back_inserter(read.read));
        left_out_ = read.left_out;
        Result<std::vector<OutputAsset>> outputs = arrange(read.inputs);
        if (!outputs) return outputs.error();
        if (Result<void> cut = recut_all(*outputs); !cut) return cut;
        if (Result<void> encoded = encode(*outputs, read); !encoded) return encoded;
        if (Result<void> safe = check_paths(*outputs, read.read); !safe) return safe;
        warn_of_losses(outputs->front());
        for (const auto& [folder, names] : folders_) result_.folders.push_back(folder);
        for (OutputAsset& output : *outputs)
            result_.files.push_back({output.path, std::move(output.written->content)});
        return options_.depfile.empty() ? Result<void>{} : add_depfile(read.read);
    }

    /// Moves all the inputs' bodies to the first.
    Result<void> gather(std::span<ConvertInput> inputs) {
        ConvertInput& first = inputs.front();
        qualify_shared_names(inputs);
        std::map<std::string_view, const ConvertInput*> sources;
        for (const ConvertInput& input : inputs) {
            if (input.asset.y_axis != first.asset.y_axis)
                return bad_argument(
                    fmt::format("y points one way in {} and the other in {}; choose with --y-axis",
                                first.path, input.path));
            for (std::size_t i = 0; !options_.merge && i < input.asset.bodies.size(); ++i) {
                const std::string& name = input.asset.bodies[i].name;
                if (const auto [source, is_new] = sources.try_emplace(name, &input); !is_new)
                    return Error{Errc::invalid_input,
                                 fmt::format("{} and {} both have a body called {}; rename one",
                                             source->second->path, input.path, quote(name))};
            }
        }
        Asset& all = first.asset;
        for (ConvertInput& input : inputs.subspan(1)) {
            all.max_vertices = std::max(all.max_vertices, input.asset.max_vertices);
            first.pieces.is_unfitted = first.pieces.is_unfitted || input.pieces.is_unfitted;
            all.version = std::max(all.version, input.asset.version);
            std::ranges::move(input.asset.bodies, std::back_inserter(all.bodies));
            for (const std::string_view loss : append(first.notes, std::move(input.notes)))
                result_.warnings.push_back(fmt::format("{}: {}", input.path, loss));
        }
        return {};
    }

    /// All the inputs' bodies as one asset. The first input is left with the notes of all.
    Result<Asset> joined(std::span<ConvertInput> inputs) {
        if (const Result<void> gathered = gather(inputs); !gathered) return gathered.error();
        ConvertInput& first = inputs.front();
        Asset all = std::move(inputs.front().asset);
        if (!options_.merge) return all;
        const bool is_named = !to_folder_ && options_.output != "-";
        Result<Merged> merged =
            merge_bodies(all, file_stem(is_named ? options_.output : input_name(first.path)));
        if (!merged) return merged.error();
        for (const auto& [what, count] : merged->left_out) left_out_[what] += count;
        first.notes.bodies.clear();
        return std::move(merged->asset);
    }

    Result<std::vector<OutputAsset>> arrange(std::span<ConvertInput> inputs) {
        if (to_folder_ && !options_.merge) return spread_out(inputs);
        Result<Asset> all = joined(inputs);
        if (!all) return all.error();
        if (to_folder_) {
            ConvertInput one{.path = inputs.front().path,
                             .asset = *std::move(all),
                             .notes = std::move(inputs.front().notes),
                             .pieces = inputs.front().pieces};
            return spread_out({&one, 1});
        }
        if (!to_.many_bodies && all->bodies.size() > 1) {
            return bad_argument(
                fmt::format("a {} file holds one body, and there are {}; write to a folder (-o "
                            "DIR/), or use --body or --merge",
                            to_.extension, all->bodies.size()));
        }
        std::vector<OutputAsset> outputs;
        outputs.push_back({options_.output,
                           *std::move(all),
                           {},
                           std::move(inputs.front().notes),
                           inputs.front().pieces});
        for (const ConvertInput& input : inputs) outputs.back().origins.push_back(input.path);
        return outputs;
    }

    /// A file for each input, or for each body, in the sub-folders that they were found in.
    std::vector<OutputAsset> spread_out(std::span<ConvertInput> inputs) {
        const std::string top = as_folder(options_.output);
        const auto names_in = [&](const std::string& folder) -> FolderNames& {
            return folders_.try_emplace(folder, folder, to_.extension).first->second;
        };
        std::vector<OutputAsset> outputs;
        for (ConvertInput& input : inputs) {
            std::string folder = top + input.sub_folder;
            const std::string stem = file_stem(input_name(input.path));
            if (to_.many_bodies) {
                outputs.push_back({names_in(folder).path_for(stem),
                                   std::move(input.asset),
                                   {input.path},
                                   std::move(input.notes),
                                   input.pieces});
                continue;
            }
            // One map's bodies are named much as another's are.
            if (input.is_import && input.asset.bodies.size() > 1 && inputs.size() > 1)
                folder = FolderNames(folder, "/").path_for(stem);
            for (AssetBody& body : input.asset.bodies) {
                outputs.push_back(
                    {names_in(folder).path_for(body.name),
                     {{}, input.asset.y_axis, input.asset.max_vertices, input.asset.version},
                     {input.path},
                     {},
                     input.pieces});
                outputs.back().asset.bodies.push_back(std::move(body));
            }
        }
        return outputs;
    }

    Result<void> recut_all(std::span<OutputAsset> outputs) {
        std::vector<PieceJob> jobs;
        for (OutputAsset& output : outputs) {
            PieceJob& job = jobs.emplace_back(output.pieces);
            job.asset = &output.asset;
            job.standard.y_axis = output.asset.y_axis;
            job.standard.max_vertices = static_cast<std::size_t>(output.asset.max_vertices);
            if (options_.max_pieces && out_.format().needs.is_box2d) {
                // The writer would cut up any piece that Box2D does not keep.
                job.standard.target = Target::box2d;
                job.standard.target_scale = 1 / output.notes.world.units_per_meter.value_or(1);
                job.is_unfitted = true;
            }
        }
        return recut_bodies(jobs, options_, result_);
    }

    /// What the output calls the whole: its file's name, or for standard output its input's.
    static std::string title_of(const OutputAsset& output) {
        const std::string path = output.path == "-" ? input_name(output.origins[0]) : output.path;
        const std::string stem = file_stem(path);
        return stem.substr(0, stem.find('.', 1));
    }

    Result<void> encode(std::span<OutputAsset> outputs, const ConvertInputs& read) {
        Workers(options_.load.threads).run(outputs.size(), [&](std::size_t i) {
            outputs[i].asset.version = options_.asset_version.value_or(outputs[i].asset.version);
            outputs[i].written =
                write_with_notes(outputs[i].asset, outputs[i].notes, out_.format(),
                                 {title_of(outputs[i]), options_.outlines, out_.mustache()});
        });
        for (const OutputAsset& output : outputs) {
            if (!output.written) return output.written.error();
            if (replaces_an_original(output, read)) {
                return bad_argument(fmt::format(
                    "the output would replace {}, and keep only shapes; write it elsewhere",
                    quote(output.path)));
            }
            for (const auto& [what, count] : output.written->left_out) left_out_[what] += count;
            help_.insert(output.written->help.begin(), output.written->help.end());
        }
        return {};
    }

    /// An input may be replaced by an output that is made from it and has its very name. In a
    /// folder, where the user does not choose the name, that must be all of that one input.
    Result<void> check_paths(std::span<const OutputAsset> outputs,
                             std::vector<std::string> read) const {
        const bool may_rewrite = !to_folder_ || (!options_.merge && options_.load.body.empty());
        std::vector<std::string> written;
        std::set<std::string> rewritten;
        for (const OutputAsset& output : outputs) {
            written.push_back(output.path);
            for (const std::string& origin : output.origins) {
                if (may_rewrite && is_same_entry(origin, output.path)) rewritten.insert(origin);
            }
        }
        written.push_back(options_.depfile);
        std::erase_if(read, [&](const std::string& path) { return rewritten.contains(path); });
        return check_outputs(read, written);
    }

    void warn_of_losses(const OutputAsset& first) {
        for (const char* what : {"one-way side", "conveyor"}) {
            if (out_.has_versions()) help_[what] = "give --asset-version 2 to keep them";
        }
        for (const auto& [what, count] : left_out_) {
            result_.warnings.push_back("not carried over: " + counted(count, what) +
                                       (help_.contains(what) ? "; " + help_[what] : ""));
        }
        if (to_.many_bodies || first.asset.y_axis == YAxis::up) return;
        const Result<CheckOptions> there = projects_.check_options(first.path);
        if (there && !there->y_axis)
            result_.warnings.push_back(fmt::format(
                "a {} file does not record that y points down; read it with --y-axis down",
                to_.extension));
    }

    Result<void> add_depfile(std::span<const std::string> sources) {
        std::vector<std::string> targets;
        targets.reserve(result_.files.size());
        for (const OutputFile& file : result_.files) targets.push_back(file.path);
        const Result<Depfile> depfile = make_depfile(targets, sources);
        if (!depfile) return depfile.error();
        if (!depfile->warning.empty()) result_.warnings.push_back(depfile->warning);
        result_.files.push_back({options_.depfile, depfile->rule});
        return {};
    }

    Projects& projects_;
    const ConvertOptions& options_;
    bool to_folder_;
    OutputFormat out_;
    const FormatInfo& to_ = out_.info();
    std::map<std::string, FolderNames> folders_;  ///< That are written to.
    LeftOut left_out_;
    std::map<std::string, std::string> help_;  ///< For some of that.
    Conversion result_;
};

}  // namespace

Conversion plan_conversion(std::span<const std::string> paths, Projects& projects,
                           const ConvertOptions& options) {
    return Converter(projects, options).run(paths);
}

Result<void> write_conversion(const Conversion& conversion) {
    if (!conversion.errors.empty()) return conversion.errors.front();
    for (const std::string& folder : conversion.folders) {
        if (std::error_code error; !fs::create_directories(folder, error) && error)
            return cannot("make", folder, error);
    }
    for (const auto& [path, content] : conversion.files) {
        if (path == "-") continue;
        if (Result<void> written = write_file(path, content); !written) return written;
    }
    return {};
}

}  // namespace shapekit
