#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/escape.h"
#include "base/files.h"
#include "base/words.h"
#include "base/workers.h"
#include "commands.h"
#include "convert_inputs.h"
#include "file_names.h"
#include "output.h"

namespace shapekit::tool {
namespace {

/// A file to write, and what goes in it.
struct Output {
    std::string path;
    Asset asset;
    Result<Written> written = Written{};
};

Error usage(std::string message) { return {Errc::invalid_argument, std::move(message)}; }

/// The format with the longest extension that fits. Plain .json and .yaml are shapekit's own.
std::optional<FormatInfo> format_for(const std::string& path) {
    std::string lower = lower_case(path);
    if (lower.ends_with(".yml")) lower.insert(lower.size() - 2, "a");
    std::optional<FormatInfo> best;
    std::size_t longest = 0;
    for (const FormatInfo& format : formats()) {
        const std::string_view end =
            format.extension.substr(format.native ? format.extension.rfind('.') : 0);
        if (!format.writable || !lower.ends_with(end)) continue;
        if (end.size() > longest || (end.size() == longest && format.native)) best = format;
        longest = std::max(longest, end.size());
    }
    return best;
}

Options::Words<std::optional<FormatInfo>> formats_that_are(bool FormatInfo::* able) {
    Options::Words<std::optional<FormatInfo>> words;
    for (const FormatInfo& format : formats()) {
        if (format.*able) words.emplace_back(format.name, format);
    }
    return words;
}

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

bool replaces_an_original(const Output& output, const ConvertInputs& read) {
    if (read.originals.empty() || output.path == "-" ||
        !read.originals.contains(real_path(output.path)))
        return false;
    const Result<std::string> there = read_file(output.path);
    return !there || *there != output.written->content;
}

class Convert final : public Command {
public:
    About about() const override {
        About about{"convert",
                    "Write shapes in another format",
                    {"shapekit convert assets/*.shape -o pack.shapeb",
                     "shapekit convert pack.shapeb --body hero -o hero.shape",
                     "shapekit convert level.tmx --layer walls --merge -o level.shape",
                     "shapekit convert sprites/ --to matter -o bodies/",
                     "shapekit convert traced.shape --fix --scale 0.02 --to json -o -"}};
        for (const FormatInfo& format : formats()) {
            const std::string_view use = format.readable ? "; read only" : "; written only";
            about.formats.emplace_back(format.name,
                                       fmt::format("{} ({}{})", format.summary, format.extension,
                                                   format.readable && format.writable ? "" : use));
        }
        return about;
    }

    void describe(Options& options) override {
        options.arguments("IN", request_.paths, "Shape files, folders to search, or - for stdin");
        options
            .text("-o,--output", "OUT", request_.output,
                  "A file, a folder (end it with /), or - for stdout")
            .required = true;
        options
            .choice("--from", request_.from, formats_that_are(&FormatInfo::readable),
                    "The inputs' format (default: by their content)")
            .placeholder = "FORMAT";
        options
            .choice("--to", to_, formats_that_are(&FormatInfo::writable),
                    "The output's format (default: by its extension)")
            .placeholder = "FORMAT";
        options.flag("--fix", fix_, "Repair what can be repaired; the inputs do not change");
        options.text("--body", "NAME", request_.load.body, "Take this body only");
        options.flag("--merge", merge_, "Unite all the bodies, at their poses, into one");
        options.positive("--scale", "S", scale_, "Multiply every length and position by S");
        shapes_.describe_imports(options);
        shapes_.describe(options);
        options.text("--depfile", "FILE", depfile_,
                     "List the files that were read, for Make or Ninja");
        options.threads(request_.load.threads);
    }

    Exit run() override {
        if (const Exit exit = choose_format(); exit != Exit::done) return exit;
        if (request_.output == "-" && !depfile_.empty())
            return usage_error("--depfile needs an output file");
        request_.load.scale = scale_.value_or(1);
        request_.repair = fix_ ? Repair::fixable : Repair::none;
        ConvertInputs read = read_convert_inputs(request_, shapes_);
        if (read.exit != Exit::done) return read.exit;
        Result<std::vector<Output>> outputs = arrange(std::move(read.inputs));
        if (!outputs) return fail(outputs.error());
        const Result<void> written = write(*outputs, read);
        return written ? Exit::done : fail(written.error());
    }

private:
    Exit choose_format() {
        const std::string& output = request_.output;
        to_folder_ = output.ends_with('/') || is_folder(output);
        if (!to_) to_ = format_for(to_folder_ || output == "-" ? ".shape" : output);
        if (!to_) {
            std::vector<std::string_view> endings;
            for (const FormatInfo& format : formats()) {
                if (format.writable) endings.push_back(format.extension);
            }
            return usage_error(fmt::format("cannot tell a format from the name {}", quote(output)),
                               fmt::format("end it with {}, or with / for a folder, or give --to",
                                           listed(endings)));
        }
        request_.to = *to_;
        if (to_folder_ || !is_scene({}, output) || is_scene({}, to_->extension)) return Exit::done;
        return usage_error(fmt::format("{} is the name of a scene, and the format is {}",
                                       quote(output), to_->name),
                           fmt::format("end it with {}, or with .scene.yaml", to_->extension));
    }

    /// All the inputs' bodies as one asset.
    Result<Asset> joined(std::span<ConvertInput> inputs) {
        const ConvertInput& first = inputs.front();
        Asset all{.y_axis = first.asset.y_axis, .max_vertices = first.asset.max_vertices};
        qualify_shared_names(inputs);
        std::map<std::string, const ConvertInput*> sources;
        for (ConvertInput& input : inputs) {
            if (input.asset.y_axis != all.y_axis)
                return usage(
                    fmt::format("y points one way in {} and the other in {}; choose with --y-axis",
                                first.path, input.path));
            all.max_vertices = std::max(all.max_vertices, input.asset.max_vertices);
            for (AssetBody& body : input.asset.bodies) {
                const auto [source, is_new] = sources.try_emplace(body.name, &input);
                if (!is_new && !merge_) {
                    return Error{Errc::invalid_input,
                                 fmt::format("{} and {} both have a body called {}; rename one",
                                             source->second->path, input.path, quote(body.name))};
                }
                all.bodies.push_back(std::move(body));
            }
        }
        if (!merge_) return all;
        const bool is_named = !to_folder_ && request_.output != "-";
        Result<Merged> merged =
            merge_bodies(all, file_stem(is_named ? request_.output : input_name(first.path)));
        if (!merged) return merged.error();
        left_out_ = merged->left_out;
        return std::move(merged->asset);
    }

    Result<std::vector<Output>> arrange(std::vector<ConvertInput> inputs) {
        if (to_folder_ && !merge_) return spread_out(inputs);
        Result<Asset> all = joined(inputs);
        if (!all) return all.error();
        if (to_folder_) {
            ConvertInput one{.path = inputs.front().path, .asset = *std::move(all)};
            return spread_out({&one, 1});
        }
        if (!request_.to.many_bodies && all->bodies.size() > 1) {
            return usage(
                fmt::format("a {} file holds one body, and there are {}; write to a folder (-o "
                            "DIR/), or use --body or --merge",
                            request_.to.extension, all->bodies.size()));
        }
        std::vector<Output> outputs;
        outputs.push_back({request_.output, *std::move(all)});
        return outputs;
    }

    /// A file for each input, or for each body, in the sub-folders that they were found in.
    std::vector<Output> spread_out(std::span<ConvertInput> inputs) {
        const std::string top = request_.output + (request_.output.ends_with('/') ? "" : "/");
        const auto names_in = [&](const std::string& folder) -> FolderNames& {
            return folders_.try_emplace(folder, folder, request_.to.extension).first->second;
        };
        std::vector<Output> outputs;
        for (ConvertInput& input : inputs) {
            std::string folder = top + input.sub_folder;
            const std::string stem = file_stem(input_name(input.path));
            if (request_.to.many_bodies) {
                outputs.push_back({names_in(folder).path_for(stem), std::move(input.asset)});
                continue;
            }
            // One map's bodies are named much as another's are.
            if (input.is_import && input.asset.bodies.size() > 1 && inputs.size() > 1)
                folder = FolderNames(folder, "/").path_for(stem);
            for (AssetBody& body : input.asset.bodies) {
                outputs.push_back({names_in(folder).path_for(body.name),
                                   {{}, input.asset.y_axis, input.asset.max_vertices}});
                outputs.back().asset.bodies.push_back(std::move(body));
            }
        }
        return outputs;
    }

    /// Touches nothing until every output is known to be good.
    Result<void> write(std::vector<Output>& outputs, const ConvertInputs& read) {
        Workers(request_.load.threads).run(outputs.size(), [&](std::size_t i) {
            outputs[i].written = write_asset(outputs[i].asset, request_.to.name);
        });
        for (const Output& output : outputs) {
            if (!output.written) return output.written.error();
            if (replaces_an_original(output, read)) {
                return usage(fmt::format(
                    "the output would replace {}, and keep only shapes; write it elsewhere",
                    quote(output.path)));
            }
            for (const auto& [what, count] : output.written->left_out) left_out_[what] += count;
        }
        warn_of_losses(outputs.front());
        for (const auto& [folder, names] : folders_) {
            if (std::error_code error; !std::filesystem::create_directories(folder, error) && error)
                return Error{Errc::io, fmt::format("cannot make {}: {}", folder, error.message())};
        }
        std::vector<std::string> paths;
        for (const Output& output : outputs) {
            if (Result<void> written = write_output(output.path, output.written->content); !written)
                return written;
            paths.push_back(output.path);
        }
        return depfile_.empty() ? Result<void>{}
                                : write_output(depfile_, make_rule(paths, read.read));
    }

    void warn_of_losses(const Output& first) {
        for (const auto& [what, count] : left_out_)
            warn("not carried over: " + counted(count, what));
        if (request_.to.many_bodies || first.asset.y_axis == YAxis::up) return;
        const Result<CheckOptions> there = shapes_.check_options(first.path);
        if (there && !there->y_axis)
            warn(fmt::format(
                "a {} file does not record that y points down; read it with --y-axis down",
                request_.to.extension));
    }

    ConvertRequest request_;
    std::optional<FormatInfo> to_;
    bool fix_ = false;
    bool merge_ = false;
    std::optional<double> scale_;
    ShapeFlags shapes_;
    std::string depfile_;

    bool to_folder_ = false;
    std::map<std::string, FolderNames> folders_;  ///< That are written to.
    LeftOut left_out_;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<Convert>(); }

}  // namespace shapekit::tool
