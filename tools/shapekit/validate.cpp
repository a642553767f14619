#include <shapekit/check.h>
#include <shapekit/scene.h>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/findings.h"
#include "base/words.h"
#include "base/workers.h"
#include "commands.h"
#include "diff.h"
#include "finding_reports.h"
#include "inputs.h"
#include "output.h"
#include "project/search.h"

namespace shapekit::tool {
namespace {

/// One file, and what became of it.
struct Job {
    std::string path;
    const CheckOptions* options = nullptr;  ///< Null for settings, which are read already.
    Findings findings;
    std::optional<Error> failure;
    std::size_t repaired = 0;
    bool is_scene = false;
    std::string output;  ///< Its diff, or what came from stdin once it is fixed.
};

/// Equal for findings in one file that say the same.
std::string identity(const Finding& finding) {
    return fmt::format("{}:{}:{}:{}", finding.location.line, finding.location.column,
                       name(finding.severity), finding.message);
}

class Validate final : public Command {
public:
    About about() const override {
        return {"validate",
                "Check shape files and scenes, and repair them",
                {"shapekit validate assets/", "shapekit validate hero.shape --fix",
                 "shapekit validate assets/ --target box2d --scale 0.02 --strict",
                 "shapekit validate . --format sarif > shapes.sarif"}};
    }

    void describe(Options& options) override {
        options.arguments("PATH", paths_, "Files, folders to search, or - for stdin");
        options.flag("--strict", strict_, "Fail on warnings too");
        options.flag("--fix", fix_, "Repair what can be repaired, in place");
        options.flag("--diff", diff_, "Show what --fix would change, and write nothing");
        shapes_.describe(options);
        shapes_.describe_target(options);
        options.flag("--force-exclude", force_exclude_, "Apply 'exclude' to files named here too");
        options.choice("--format", format_,
                       {{"text", ReportFormat::text},
                        {"json", ReportFormat::json},
                        {"sarif", ReportFormat::sarif},
                        {"github", ReportFormat::github},
                        {"junit", ReportFormat::junit}},
                       "How to print the findings");
        options.threads(threads_);
    }

    Exit run() override {
        if (fix_ && diff_) return usage_error("--fix and --diff exclude each other");
        const bool has_stdin = std::ranges::find(paths_, "-") != paths_.end();
        stdout_taken_ = diff_ || (fix_ && has_stdin);
        if (stdout_taken_ && format_ != ReportFormat::text)
            return usage_error(
                diff_ ? "--diff prints a diff, and takes no --format"
                      : "--fix prints what it reads from stdin, and takes no --format");
        for (const std::string& path : paths_) {
            if (const Result<void> added = add_path(path); !added) return fail(added.error());
        }
        run_jobs(0);
        if (fix_ || diff_) run_jobs(add_referenced_files());
        if (fix_ && std::ranges::any_of(jobs_, [](const Job& job) { return job.repaired > 0; }))
            run_jobs(0, true);
        settle_referenced_findings();
        return conclude();
    }

private:
    Result<void> add_path(const std::string& path) {
        Projects& projects = shapes_.projects();
        if (!is_folder(path)) {
            if (force_exclude_ && excludes(projects.of(path), path)) return {};
            return add_file(path);
        }
        std::vector<std::string_view> endings = shape_endings();
        endings.insert(endings.end(), {".shape.yml", ".scene.yaml", ".scene.yml", ".scene.json"});
        const Result<std::vector<std::string>> files = projects.search(path, endings);
        if (!files) return files.error();
        for (const std::string& file : *files) {
            if (Result<void> added = add_file(file); !added) return added;
        }
        if (files->empty()) empty_folders_.push_back(path);
        return {};
    }

    /// A file under faulty settings is left alone: it could only be judged by the wrong ones.
    Result<void> add_file(const std::string& path) {
        if (paths_.size() > 1 && !listed_.insert(real_path(path)).second) return {};
        const Project& project = shapes_.projects().of(path);
        const bool is_settings = ("/" + path).ends_with(fmt::format("/{}", settings_name)) &&
                                 real_path(path) == real_path(project.file);
        if (!project.settings) {
            if (project.settings.error().code == Errc::io) return project.settings.error();
            if (options_.try_emplace(&project).second)
                jobs_.push_back({project.file, nullptr, project.settings.error().findings});
            return {};
        }
        jobs_.push_back({path, is_settings ? nullptr : options_for(path)});
        return {};
    }

    /// The flags, over the file's own settings. Null if those are faulty.
    const CheckOptions* options_for(const std::string& path) {
        const Project& project = shapes_.projects().of(path);
        if (!project.settings) return nullptr;
        const auto [entry, is_new] = options_.try_emplace(&project);
        CheckOptions& options = entry->second;
        if (is_new) {
            options = *shapes_.check_options(path);
        }
        return &options;
    }

    /// `scenes_again` runs the scenes only, to see their files as repair has left them.
    void run_jobs(std::size_t first, bool scenes_again = false) {
        const std::size_t count = jobs_.size() - first;
        Workers(count > 1 ? threads_ : 1).run(count, [&](std::size_t i) {
            Job& job = jobs_[first + i];
            if (job.options == nullptr || (scenes_again && !job.is_scene)) return;
            Result<Findings> findings = check(job);
            if (findings) {
                job.findings = *std::move(findings);
            } else if (findings.error().findings.empty()) {
                job.failure = findings.error();
            } else {
                job.findings = findings.error().findings;
            }
        });
    }

    Result<Findings> check(Job& job) const {
        if (job.is_scene && job.path == "-")
            return validate_scene(job.output, input_name(job.path), *job.options);
        const Result<FileView> file = view_input(job.path);
        if (!file) return file.error();
        const std::string_view content = file->bytes();
        const std::string name = input_name(job.path);
        if (fix_ && job.path == "-") job.output = content;
        job.is_scene = is_scene(content, name);
        if (job.is_scene) return validate_scene(content, name, *job.options);

        Result<Findings> findings = validate_content(content, name, *job.options, threads_);
        if (!findings || !(fix_ || diff_) || std::ranges::none_of(*findings, &Finding::fixable))
            return findings;
        Result<Fixed> fixed = fix_content(content, name, *job.options, threads_);
        if (!fixed) {
            job.failure = fixed.error();
        } else if (fixed->repaired > 0 && diff_) {
            job.output = unified_diff(name, content, fixed->content);
            job.repaired = fixed->repaired;
            std::erase_if(*findings, [](const Finding& finding) { return finding.fixable; });
        } else if (fixed->repaired > 0) {
            if (job.path == "-") {
                job.output = fixed->content;
            } else if (const Result<void> written = write_output(job.path, fixed->content);
                       !written) {
                job.failure = written.error();
                return findings;
            }
            job.repaired = fixed->repaired;
            return std::move(fixed->findings);
        }
        return findings;
    }

    static bool is_elsewhere(const Finding& finding, const Job& job) {
        return finding.location.file != input_name(job.path);
    }

    /// The files that the jobs check themselves, if any finding lies outside its job's file.
    std::set<std::string> own_files() const {
        std::set<std::string> files;
        const auto reaches_out = [](const Job& job) {
            return std::ranges::any_of(job.findings,
                                       [&](const Finding& f) { return is_elsewhere(f, job); });
        };
        if (std::ranges::none_of(jobs_, reaches_out)) return files;
        for (const Job& job : jobs_) files.insert(real_path(job.path));
        return files;
    }

    bool is_excluded(const std::string& path, const Job& scene) {
        Projects& projects = shapes_.projects();
        return excludes(projects.of(path), path) || excludes(projects.of(scene.path), path);
    }

    /// Makes jobs, under their own settings, of the scenes' files that have something to repair.
    /// Gives the first new job.
    std::size_t add_referenced_files() {
        const std::size_t first = jobs_.size();
        std::set<std::string> files = own_files();
        std::vector<Job> added;
        for (const Job& job : jobs_) {
            for (const Finding& finding : job.findings) {
                const std::string& path = finding.location.file;
                if (finding.fixable && is_elsewhere(finding, job) && !is_excluded(path, job) &&
                    files.insert(real_path(path)).second && options_for(path) != nullptr)
                    added.push_back({path, options_for(path)});
            }
        }
        std::ranges::move(added, std::back_inserter(jobs_));
        return first;
    }

    /// Whether a scene's finding also shows when the file that it lies in is checked alone.
    bool holds_alone(const Finding& finding) {
        const std::string& path = finding.location.file;
        const auto [known, is_new] = found_alone_.try_emplace(path);
        if (const CheckOptions* options = is_new ? options_for(path) : nullptr) {
            if (const Result<Findings> findings = validate_file(path, *options, threads_)) {
                for (const Finding& each : *findings) known->second.insert(identity(each));
            }
        }
        return known->second.contains(identity(finding));
    }

    /// Offers no repair that --fix would not make, and says where two settings disagree.
    void explain_referenced(Finding& finding, const Job& scene) {
        const std::string& path = finding.location.file;
        const Project& own = shapes_.projects().of(path);
        const Project& scenes = shapes_.projects().of(scene.path);
        const auto called = [](const Project& project) {
            return project.file.empty() ? std::string("the defaults") : project.file;
        };
        const bool adjustable = rules()[static_cast<std::size_t>(finding.rule)].adjustable;
        if (&own != &scenes && (finding.fixable || adjustable) && !holds_alone(finding)) {
            finding.help =
                fmt::format("{} holds this file to {}, but alone it is held to {}; make them agree",
                            input_name(scene.path), called(scenes), called(own));
        } else if (finding.fixable && !holds_alone(finding)) {
            finding.help =
                fmt::format("this is at the scale that {} gives it", input_name(scene.path));
        } else if (finding.fixable && is_excluded(path, scene)) {
            finding.help = "the settings exclude this file; to repair it, name it with --fix";
        } else {
            return;
        }
        finding.fixable = false;
    }

    /// A file that is checked itself, or through several scenes, has each finding listed once.
    void settle_referenced_findings() {
        const std::set<std::string> files = own_files();
        std::set<std::string> seen;
        for (Job& job : jobs_) {
            std::erase_if(job.findings, [&](const Finding& finding) {
                if (!is_elsewhere(finding, job)) return false;
                const std::string file = real_path(finding.location.file);
                return (files.contains(file) && holds_alone(finding)) ||
                       !seen.insert(file + ":" + identity(finding)).second;
            });
            for (Finding& finding : job.findings) {
                if (is_elsewhere(finding, job)) explain_referenced(finding, job);
            }
        }
    }

    Exit conclude() {
        std::vector<CheckedFile> files;
        Exit exit = Exit::done;
        std::size_t repaired = 0;
        if (jobs_.empty() && !empty_folders_.empty())
            return usage_error(
                "no shape or scene file was found in " + empty_folders_.front(),
                "folders are searched for *.shape, *.shapeb, *.shape.json, *.shape.yaml "
                "and *.scene.yaml, less what shapekit.yaml excludes");
        for (const std::string& folder : empty_folders_)
            warn("no shape or scene file was found in " + folder);
        for (Job& job : jobs_) {
            if (job.failure) exit = std::max(exit, fail(*job.failure));
            if (!job.failure || !job.findings.empty() || format_ == ReportFormat::junit)
                files.push_back({input_name(job.path), std::move(job.findings),
                                 job.failure ? job.failure->message : ""});
            repaired += job.repaired;
        }
        if (files.empty() && exit != Exit::done) return exit;

        const Tally counts = tally(files);
        if (counts.errors > 0 || (strict_ && counts.warnings > 0) || (diff_ && repaired > 0))
            exit = std::max(exit, Exit::at_fault);
        try {
            print_results(files);
        } catch (const OutputFailed& error) {
            if (!error.pipe_closed()) throw;
            return exit;  // The verdict stands, whoever stopped listening.
        }
        if (format_ == ReportFormat::text) note(summary(files.size(), counts, repaired));
        return exit;
    }

    void print_results(std::span<const CheckedFile> files) const {
        if (stdout_taken_) {
            for (const Job& job : jobs_) print(job.output);
            for (const CheckedFile& file : files) report(file.findings);
        } else {
            print_report(files, format_, strict_);
        }
        flush_output();
    }

    std::string summary(std::size_t files, const Tally& counts, std::size_t repaired) const {
        std::string text = fmt::format("Checked {}: ", counted(files, "file"));
        if (repaired > 0) text += fmt::format("{} {}, ", repaired, diff_ ? "to fix" : "fixed");
        if (counts.errors + counts.warnings == 0)
            return text + (repaired > 0 ? "nothing else." : "all good.");
        text += fmt::format("{}, {}", counted(counts.errors, "error"),
                            counted(counts.warnings, "warning"));
        if (counts.fixable > 0 && !fix_ && !diff_)
            text += fmt::format("; --fix repairs {}", counts.fixable);
        return text + ".";
    }

    std::vector<std::string> paths_;
    bool strict_ = false;
    bool fix_ = false;
    bool diff_ = false;
    bool force_exclude_ = false;
    ShapeFlags shapes_;
    ReportFormat format_ = ReportFormat::text;
    int threads_ = 0;

    bool stdout_taken_ = false;
    std::set<std::string> listed_;
    std::vector<std::string> empty_folders_;
    std::map<const Project*, CheckOptions> options_;
    std::map<std::string, std::set<std::string>> found_alone_;  ///< Identities, by file.
    std::vector<Job> jobs_;
};

}  // namespace

std::unique_ptr<Command> validate_command() { return std::make_unique<Validate>(); }

}  // namespace shapekit::tool
