#include "convert_inputs.h"

#include <shapekit/asset.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/words.h"
#include "base/workers.h"
#include "output.h"
#include "project/search.h"

namespace shapekit::tool {
namespace {

bool is_within(const std::string& inner, const std::string& outer) {
    return (inner + "/").starts_with(outer + "/");
}

bool ends_in_any(const std::string& path, std::span<const std::string_view> endings) {
    const std::string lower = lower_case(path);
    return std::ranges::any_of(endings, [&](std::string_view end) { return lower.ends_with(end); });
}

/// Of the one format, or of all that are read.
std::vector<std::string_view> input_endings(const std::optional<FormatInfo>& only) {
    std::vector<std::string_view> endings;
    for (const FormatInfo& format : only ? std::vector{*only} : formats()) {
        if (!format.readable) continue;
        endings.push_back(format.extension);
        if (!format.other_extensions.empty())
            std::ranges::copy(split_at(format.other_extensions, ' '), std::back_inserter(endings));
    }
    return endings;
}

/// A picture beside a shape file of the same name is that body's artwork. Gives how many there are.
std::size_t drop_artwork(std::vector<std::string>& files) {
    const auto place_of = [](const std::string& file) {
        return file.substr(0, file.rfind('/') + 1) + file_stem(file);
    };
    const std::vector<std::string_view> native = shape_endings();
    std::set<std::string> shaped;
    for (const std::string& file : files) {
        if (ends_in_any(file, native)) shaped.insert(place_of(file));
    }
    constexpr std::array<std::string_view, 2> pictures{".png", ".svg"};
    return std::erase_if(files, [&](const std::string& file) {
        return ends_in_any(file, pictures) && shaped.contains(place_of(file));
    });
}

/// One input, on its way through a thread.
struct ConvertJob {
    ConvertInput input;
    Result<CheckOptions> check;
    Result<CheckedAsset> read = CheckedAsset{};
    bool is_other = false;  ///< Found by its ending, but not a file of shapes.
};

class InputReader {
public:
    InputReader(const ConvertRequest& request, ShapeFlags& flags)
        : request_(request), flags_(flags) {}

    ConvertInputs run() && {
        for (const std::string& path : request_.paths) {
            if (!is_folder(path)) {
                add({path});
            } else if (const Result<void> searched = search(path); !searched) {
                return {fail(searched.error())};
            }
        }
        Workers(request_.load.threads).run(jobs_.size(), [&](std::size_t i) { read(jobs_[i]); });
        for (ConvertJob& job : jobs_) take(job);
        if (others_ > 0)
            note(fmt::format("passed over {} of some other kind", counted(others_, "file")));
        if (result_.exit != Exit::done) return std::move(result_);
        if (result_.inputs.empty()) {
            return {fail({others_ == jobs_.size() ? Errc::invalid_argument : Errc::invalid_input,
                          "no file that was found has any shapes"})};
        }
        if (const Result<void> chosen = keep_named_body(); !chosen) return {fail(chosen.error())};
        return std::move(result_);
    }

private:
    void add(ConvertInput input) {
        if (input.path != "-") result_.read.push_back(input.path);
        if (const std::string& settings = flags_.projects().of(input.path).file; !settings.empty())
            result_.read.push_back(settings);
        Result<CheckOptions> check = flags_.check_options(input.path);
        jobs_.push_back({std::move(input), std::move(check)});
    }

    /// Drops what an earlier run may have written.
    void drop_outputs(std::vector<std::string>& found, const std::string& folder) {
        const std::string output = real_path(request_.output);
        const std::string root = real_path(folder);
        std::erase_if(found, [&](const std::string& file) {
            if (root != output)
                return !is_within(root, output) && is_within(real_path(file), output);
            if (!lower_case(file).ends_with(request_.to.extension)) return false;
            // It may as well be a drawing or a Godot scene of the user's own.
            if (request_.to.readable && !request_.to.native)
                result_.originals.insert(real_path(file));
            return true;
        });
    }

    Result<void> search(const std::string& folder) {
        Result<std::vector<std::string>> found =
            flags_.projects().search(folder, input_endings(request_.from));
        if (!found) return found.error();
        if (found->empty())
            return Error{Errc::invalid_argument, "no shape file was found in " + folder};
        drop_outputs(*found, folder);
        if (found->empty())
            return Error{
                Errc::invalid_argument,
                fmt::format(
                    "every shape file in {} is where the output goes; choose another -o or --to",
                    folder)};
        if (const std::size_t pictures = drop_artwork(*found); pictures > 0)
            note(fmt::format("passed over {} beside shapes of the same name",
                             counted(pictures, "picture")));
        result_.read.push_back(folder);
        const std::size_t skipped = folder == "." || folder == "./" ? 0 : folder.size();
        for (const std::string& file : *found) {
            const std::string below = file.substr(file.find_first_not_of('/', skipped));
            add({file, below.substr(0, below.rfind('/') + 1), true});
        }
        return {};
    }

    /// Any thread may do this.
    void read(ConvertJob& job) const {
        const std::string& path = job.input.path;
        const bool is_doubtful = job.input.was_found && !ends_in_any(path, native_endings_);
        const Result<FileView> content = is_doubtful ? view_input(path) : view_shapes_input(path);
        if (!job.check || !content) {
            job.read = job.check ? content.error() : job.check.error();
            return;
        }
        const FormatInfo seen = format_of(content->bytes(), path);
        const FormatInfo format = request_.from.value_or(seen);
        job.input.is_import = !format.native;
        // Other tools use some of these endings; the rest say what a file is meant to be.
        job.is_other = is_doubtful && (seen.native || seen.name != format.name) &&
                       ends_in_any(path, shared_endings);
        if (job.is_other) return;
        LoadOptions options = request_.load;
        options.check = *job.check;
        options.check.target_scale *= options.scale;  // The target gets what is written.
        options.format = format.name;
        options.importing = flags_.importing();
        if (jobs_.size() > 1) {
            options.body.clear();
            options.threads = 1;
        }
        job.read = read_asset(content->bytes(), input_name(path), options, request_.repair);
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
            report(job.read->findings);
            if (job.input.is_import) result_.originals.insert(real_path(job.input.path));
            std::ranges::move(job.read->files, std::back_inserter(result_.read));
            job.input.asset = std::move(job.read->asset);
            if (!job.input.asset.bodies.empty()) result_.inputs.push_back(std::move(job.input));
        } else if (const Error& error = job.read.error(); is_harmlessly_empty(job)) {
            warn("passed over " + error.message);
        } else if (std::exchange(last_failure_, error.message) != error.message) {
            // Faulty settings fail every file alike.
            result_.exit = std::max(result_.exit, fail(error));
        }
    }

    Result<void> keep_named_body() {
        const std::string& wanted = request_.load.body;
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
        for (ConvertInput& input : result_.inputs)
            std::erase_if(input.asset.bodies,
                          [&](const AssetBody& body) { return body.name != wanted; });
        std::erase_if(result_.inputs,
                      [](const ConvertInput& input) { return input.asset.bodies.empty(); });
        return {};
    }

    static constexpr std::array<std::string_view, 4> shared_endings{".json", ".xml", ".plist",
                                                                    ".tsx"};

    const ConvertRequest& request_;
    ShapeFlags& flags_;
    std::vector<std::string_view> native_endings_ = shape_endings();
    std::vector<ConvertJob> jobs_;
    std::size_t others_ = 0;
    std::string last_failure_;
    ConvertInputs result_;
};

}  // namespace

ConvertInputs read_convert_inputs(const ConvertRequest& request, ShapeFlags& flags) {
    return InputReader(request, flags).run();
}

}  // namespace shapekit::tool
