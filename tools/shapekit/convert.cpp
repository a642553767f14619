#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/files.h"
#include "base/words.h"
#include "commands.h"
#include "file_names.h"
#include "inputs.h"
#include "output.h"

namespace shapekit::tool {
namespace {

struct Input {
    std::string path;
    Asset asset;
};

/// A file to write, and what goes in it.
struct Output {
    std::string path;
    Asset asset;
    std::string content;
};

Error usage(std::string message) { return {Errc::invalid_argument, std::move(message)}; }

std::optional<FormatInfo> format_for(const std::string& path) {
    const std::string lower = lower_case(path);
    for (const FormatInfo& format : formats()) {
        const std::string_view last = format.extension.substr(format.extension.rfind('.'));
        if (lower.ends_with(last) || (last == ".yaml" && lower.ends_with(".yml"))) return format;
    }
    return std::nullopt;
}

class Convert final : public Command {
public:
    About about() const override {
        return {"convert",
                "Write shapes in another format",
                {"shapekit convert assets/*.shape -o pack.shapeb",
                 "shapekit convert pack.shapeb --body hero -o hero.shape",
                 "shapekit convert pack.shapeb -o shapes/",
                 "shapekit convert traced.shape --fix --scale 0.02 --to json -o -"}};
    }

    void describe(Options& options) override {
        Options::Words<std::optional<FormatInfo>> words;
        for (const FormatInfo& format : formats()) words.emplace_back(format.name, format);
        options.arguments("IN", paths_, "Shape files, folders to search, or - for stdin");
        options
            .text("-o,--output", "OUT", output_,
                  "A file, a folder (end it with /), or - for stdout")
            .required = true;
        options.choice("--from", from_, words, "The inputs' format (default: by their content)");
        options.choice("--to", to_, words, "The output's format (default: by its extension)");
        options.flag("--fix", fix_, "Repair what can be repaired; the inputs do not change");
        options.text("--body", "NAME", body_, "Take this body only");
        options.flag("--merge", merge_, "Unite all the bodies, at their poses, into one");
        options.positive("--scale", "S", scale_, "Multiply every length and position by S");
        shapes_.describe(options);
        options.text("--depfile", "FILE", depfile_,
                     "List the files that were read, for Make or Ninja");
        options.threads(threads_);
    }

    Exit run() override {
        to_folder_ = output_.ends_with('/') || is_folder(output_);
        if (!to_) to_ = format_for(to_folder_ || output_ == "-" ? ".shape" : output_);
        if (!to_) {
            return usage_error(fmt::format("cannot tell a format from the name {}", quote(output_)),
                               fmt::format("end it with {}, or with / for a folder, or give --to",
                                           listed(shape_endings())));
        }
        format_ = *to_;
        if (!to_folder_ && is_scene({}, output_))
            return usage_error(
                fmt::format("{} is the name of a scene, and convert writes shapes", quote(output_)),
                fmt::format("end it with {}", format_.extension));
        if (output_ == "-" && !depfile_.empty())
            return usage_error("--depfile needs an output file");
        if (const Exit exit = read_inputs(); exit != Exit::done) return exit;
        Result<std::vector<Output>> outputs = arrange();
        if (!outputs) return fail(outputs.error());
        const Result<void> written = write(*outputs);
        return written ? Exit::done : fail(written.error());
    }

private:
    /// Whether an earlier run may have written `file`, which was found in `folder`.
    bool is_output(const std::string& file, const std::string& folder) const {
        const auto is_within = [](const std::string& inner, const std::string& outer) {
            return (inner + "/").starts_with(outer + "/");
        };
        const std::string output = real_path(output_);
        const std::string real = real_path(file);
        if (!is_within(real_path(folder), output)) return is_within(real, output);
        return std::filesystem::path(real).parent_path() == output &&
               lower_case(file).ends_with(format_.extension);
    }

    Result<std::vector<std::string>> input_files() {
        std::vector<std::string> files;
        for (const std::string& path : paths_) {
            if (!is_folder(path)) {
                files.push_back(path);
                continue;
            }
            const Result<std::vector<std::string>> found =
                shapes_.projects().search(path, shape_endings());
            if (!found) return found.error();
            const std::size_t before = files.size();
            if (found->empty()) return usage("no shape file was found in " + path);
            for (const std::string& file : *found) {
                if (!is_output(file, path)) files.push_back(file);
            }
            if (files.size() == before)
                return usage(fmt::format(
                    "every shape file in {} is where the output goes; choose another -o or --to",
                    path));
            read_.push_back(path);
        }
        return files;
    }

    Result<CheckedAsset> read_one(const std::string& path, bool is_only) {
        const Result<CheckOptions> check = shapes_.check_options(path);
        if (!check) return check.error();
        const Result<FileView> content = view_shapes_input(path);
        if (!content) return content.error();
        if (path != "-") read_.push_back(path);
        if (const std::string& settings = shapes_.projects().of(path).file; !settings.empty())
            read_.push_back(settings);
        LoadOptions options{.check = *check,
                            .body = is_only ? body_ : "",
                            .scale = scale_.value_or(1),
                            .format = std::string(from_ ? from_->name : ""),
                            .threads = threads_};
        options.check.target_scale *= options.scale;  // The target gets what is written.
        return read_asset(content->bytes(), input_name(path), options,
                          fix_ ? Repair::fixable : Repair::none);
    }

    /// Reads them all, so that one run shows every finding.
    Exit read_inputs() {
        const Result<std::vector<std::string>> files = input_files();
        if (!files) return fail(files.error());
        Exit exit = Exit::done;
        std::string last_failure;
        for (const std::string& path : *files) {
            Result<CheckedAsset> read = read_one(path, files->size() == 1);
            if (read) {
                report(read->findings);
                inputs_.push_back({path, std::move(read->asset)});
            } else if (std::exchange(last_failure, read.error().message) != read.error().message) {
                exit =
                    std::max(exit, fail(read.error()));  // Faulty settings fail every file alike.
            }
        }
        if (exit != Exit::done || body_.empty()) return exit;
        const Result<void> chosen = keep_named_body();
        return chosen ? Exit::done : fail(chosen.error());
    }

    Result<void> keep_named_body() {
        std::vector<std::string_view> names;
        for (const Input& input : inputs_) {
            for (const AssetBody& body : input.asset.bodies) names.emplace_back(body.name);
        }
        if (std::ranges::find(names, body_) == names.end()) {
            const std::string help = suggestion(body_, names);
            return Error{Errc::invalid_input,
                         fmt::format("no input has a body called {}{}{}", quote(body_),
                                     help.empty() ? "" : "; ", help)};
        }
        for (Input& input : inputs_)
            std::erase_if(input.asset.bodies,
                          [&](const AssetBody& body) { return body.name != body_; });
        std::erase_if(inputs_, [](const Input& input) { return input.asset.bodies.empty(); });
        return {};
    }

    /// All the inputs' bodies as one asset.
    Result<Asset> joined() {
        const Input& first = inputs_.front();
        Asset all{.y_axis = first.asset.y_axis, .max_vertices = first.asset.max_vertices};
        std::map<std::string, const Input*> sources;
        for (Input& input : inputs_) {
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
        Result<Merged> merged = merge_bodies(
            all, file_stem(to_folder_ || output_ == "-" ? input_name(first.path) : output_));
        if (!merged) return merged.error();
        left_out_ = merged->left_out;
        return std::move(merged->asset);
    }

    Result<std::vector<Output>> arrange() {
        std::vector<Output> outputs;
        if (merge_ || !to_folder_) {
            Result<Asset> all = joined();
            if (!all) return all.error();
            if (!to_folder_ && !format_.many_bodies && all->bodies.size() > 1) {
                return usage(
                    fmt::format("a {} file holds one body, and there are {}; write to a folder (-o "
                                "DIR/), or use --body or --merge",
                                format_.extension, all->bodies.size()));
            }
            inputs_.resize(1);
            inputs_.front().asset = *std::move(all);
        }
        if (!to_folder_) {
            outputs.push_back({output_, std::move(inputs_.front().asset)});
            return outputs;
        }
        FolderNames names(output_, format_.extension);
        for (Input& input : inputs_) {
            if (format_.many_bodies) {
                outputs.push_back(
                    {names.path_for(file_stem(input_name(input.path))), std::move(input.asset)});
                continue;
            }
            for (AssetBody& body : input.asset.bodies) {
                outputs.push_back({names.path_for(body.name),
                                   {{}, input.asset.y_axis, input.asset.max_vertices}});
                outputs.back().asset.bodies.push_back(std::move(body));
            }
        }
        return outputs;
    }

    /// Touches nothing until every output is known to be good.
    Result<void> write(std::vector<Output>& outputs) {
        for (Output& output : outputs) {
            Result<Written> written = write_asset(output.asset, format_.name);
            if (!written) return written.error();
            for (const auto& [what, count] : written->left_out) left_out_[what] += count;
            output.content = std::move(written->content);
        }
        warn_of_losses(outputs.front());
        if (std::error_code error;
            to_folder_ && !std::filesystem::create_directories(output_, error) && error)
            return Error{Errc::io, fmt::format("cannot make {}: {}", output_, error.message())};
        std::vector<std::string> paths;
        for (const Output& output : outputs) {
            if (Result<void> written = write_output(output.path, output.content); !written)
                return written;
            paths.push_back(output.path);
        }
        return depfile_.empty() ? Result<void>{} : write_output(depfile_, make_rule(paths, read_));
    }

    void warn_of_losses(const Output& first) {
        for (const auto& [what, count] : left_out_)
            warn("not carried over: " + counted(count, what));
        if (format_.many_bodies || first.asset.y_axis == YAxis::up) return;
        const Result<CheckOptions> there = shapes_.check_options(first.path);
        if (there && !there->y_axis)
            warn(fmt::format(
                "a {} file does not record that y points down; read it with --y-axis down",
                format_.extension));
    }

    std::vector<std::string> paths_;
    std::string output_;
    std::optional<FormatInfo> from_;
    std::optional<FormatInfo> to_;
    bool fix_ = false;
    std::string body_;
    bool merge_ = false;
    std::optional<double> scale_;
    ShapeFlags shapes_;
    std::string depfile_;
    int threads_ = 0;

    FormatInfo format_;
    bool to_folder_ = false;
    std::vector<Input> inputs_;
    std::vector<std::string> read_;  ///< The files and folders that the output depends on.
    LeftOut left_out_;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<Convert>(); }

}  // namespace shapekit::tool
