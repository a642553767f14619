#include <shapekit/validate.h>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/path_patterns.h"
#include "base/words.h"
#include "base/workers.h"
#include "check/allowances.h"
#include "project/baseline.h"
#include "project/discovery.h"
#include "project/file_checker.h"
#include "project/fingerprints.h"
#include "project/inputs.h"
#include "project/referenced_files.h"

namespace shapekit {
namespace {

class Validator {
public:
    Validator(Projects& projects, const ValidateOptions& options)
        : projects_(projects),
          options_(options),
          discovery_(projects),
          checker_(options, discovery_, projects.options().all) {}

    Result<Validation> run(std::span<const std::string> paths) && {
        may_repeat_ = paths.size() > 1;
        for (const std::string& path : paths) {
            if (const Result<void> added = add_path(path); !added) return added.error();
        }
        if (const Result<void> read = read_baselines(); !read) return read.error();
        check_pending();
        if (options_.fix != FixMode::none) {
            for (const std::string& path : referenced_files_to_fix(result_.files, projects_))
                add_task(path, Claim::none);
            check_pending();
        }
        // Scenes are checked again, to see their files as repair has left them.
        if (fixes_in_place() && std::ranges::any_of(result_.files, &CheckedFile::repaired)) {
            pending_ = std::exchange(scenes_, {});
            check_pending();
        }
        drop_unchecked();
        settle_referenced_findings(result_.files, projects_, options_.threads);
        add_fingerprints(result_.files, projects_);
        if (const Result<void> written = record(); !written) return written.error();
        if (baseline_) std::move(*baseline_).apply(result_);
        return std::move(result_);
    }

private:
    bool fixes_in_place() const { return options_.fix == FixMode::in_place; }

    Result<void> add_path(const std::string& path) {
        if (is_folder(path)) return add_folder(path);
        if (options_.force_exclude && excludes(projects_.of(path), path)) return {};
        if (!options_.found_only || path == "-") return add_file(path, Claim::none);
        const Claim claim = discovery_.claim_on(path);
        const bool is_taken =
            claim == Claim::own || claim == Claim::taken || is_faulty_settings(path);
        return is_taken && search_reaches(path, projects_) ? add_file(path, claim) : Result<void>{};
    }

    bool is_faulty_settings(const std::string& path) {
        return path.ends_with(settings_name) && !projects_.of(path).settings;
    }

    Result<void> add_folder(const std::string& folder) {
        const auto is_claimed = [&](const std::string& path) {
            return discovery_.claim_on(path) != Claim::none || is_faulty_settings(path);
        };
        const Result<std::vector<std::string>> files =
            search_folder_for(folder, is_claimed, projects_);
        if (!files) return files.error();
        for (const std::string& file : *files) {
            if (Result<void> added = add_file(file, discovery_.claim_on(file)); !added)
                return added;
        }
        searches_.emplace_back(folder, *files);
        warn_of_idle_patterns(folder, *files);
        return {};
    }

    /// Only a search of a whole project can tell.
    void warn_of_idle_patterns(const std::string& folder, std::span<const std::string> files) {
        const Project& project = projects_.of(folder + "/");
        if (!project.settings || !project.settings->check.include ||
            real_path(folder) != project.folder)
            return;
        for (const Include& entry : *project.settings->check.include) {
            for (const std::string& pattern : entry.files) {
                if (std::ranges::none_of(files, [&](const std::string& file) {
                        return PatternPath(file, entry.folder).matches(pattern, true);
                    }))
                    result_.warnings.push_back(fmt::format("{} includes {}, which matches no file",
                                                           project.file, quote(pattern)));
            }
        }
    }

    void warn_of_idle_rules(const Project& project) {
        const CheckOptions& check = project.settings->check;
        for (const Rule rule : {Rule::gap, Rule::lip}) {
            if (severity_of(rule, check) != Severity::off &&
                !(rule == Rule::gap ? check.gap : check.lip))
                result_.warnings.push_back(
                    fmt::format("{0} turns on the rule {1}, which needs a length: set {1} or --{1}",
                                project.file, name(rule)));
        }
    }

    /// A file under faulty settings is left alone: it could only be judged by the wrong ones.
    Result<void> add_file(const std::string& path, Claim claim) {
        // One that is passed over here may yet be named.
        auto& listed = claim == Claim::passed ? passed_ : listed_;
        if (may_repeat_ && !listed.insert(real_path(path)).second) return {};
        const Project& project = projects_.of(path);
        const bool is_first = std::ranges::find(met_, &project) == met_.end();
        if (is_first) met_.push_back(&project);
        if (!project.settings) {
            const Error& error = project.settings.error();
            if (error.code == Errc::io) return error;
            if (is_first) result_.files.push_back({project.file, error.findings});
            return {};
        }
        if (is_first) warn_of_idle_rules(project);
        if (path.ends_with(settings_name) && real_path(path) == real_path(project.file)) {
            result_.files.push_back({path});  // The settings themselves, which have been read.
        } else {
            add_task(path, claim);
        }
        return {};
    }

    void add_task(const std::string& path, Claim claim) {
        pending_.push_back({result_.files.size(), &projects_.of(path).settings->check, claim});
        result_.files.push_back({path});
    }

    Result<void> read_baselines() {
        if (!options_.write_baseline.empty()) return {};
        std::map<std::string, std::string> paths;  // By real path.
        if (!options_.baseline.empty()) paths[""] = options_.baseline;
        for (const Project* project : met_) {
            if (options_.baseline.empty() && project->settings &&
                !project->settings->baseline.empty())
                paths[real_path(project->settings->baseline)] = project->settings->baseline;
        }
        if (paths.empty()) return {};
        Baseline& baseline = baseline_.emplace();
        for (const auto& [real, path] : paths) {
            if (Result<void> read = baseline.read(path); !read) return read;
        }
        return {};
    }

    /// A run that could not check everything would record too little, and so records nothing.
    Result<void> record() {
        const std::string& path = options_.write_baseline;
        const auto is_faulty = [](const Project* project) { return !project->settings; };
        const auto is_unread = [](const CheckedFile& file) { return file.error.has_value(); };
        if (path.empty() || result_.files.empty()) return {};
        if (std::ranges::any_of(met_, is_faulty) || std::ranges::any_of(result_.files, is_unread)) {
            result_.warnings.push_back(path + " was not written, since not every file was checked");
            return {};
        }
        const Result<void> written = write_baseline(path, result_.files);
        return written ? baseline_.emplace().read(path) : written;
    }

    /// Takes out, and counts, the files that were passed over.
    void drop_unchecked() {
        std::set<std::string_view> unchecked;
        for (const auto& [file, format] : unchecked_) {
            const std::string& path = result_.files[file].path;
            unchecked.insert(path);
            if (!format.empty() && !(may_repeat_ && listed_.contains(real_path(path))))
                ++result_.passed_over[std::string(format)];
        }
        for (const auto& [folder, files] : searches_) {
            if (std::ranges::all_of(files,
                                    [&](const auto& file) { return unchecked.contains(file); }))
                result_.empty_folders.push_back(folder);
        }
        std::vector<CheckedFile> all = std::exchange(result_.files, {});
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (!unchecked_.contains(i)) result_.files.push_back(std::move(all[i]));
        }
    }

    /// Links to one file take turns, so that none is read while another is written.
    void check_pending() {
        std::vector<FileTask> firsts;
        std::vector<FileTask> links;
        std::set<std::string> keys;
        for (const FileTask& task : std::exchange(pending_, {})) {
            const bool is_first =
                !fixes_in_place() || keys.insert(file_key(result_.files[task.file].path)).second;
            (is_first ? firsts : links).push_back(task);
        }
        check_all(firsts, options_.threads);
        check_all(links, 1);
    }

    void check_all(std::span<FileTask> tasks, int threads) {
        Workers(tasks.size() > 1 ? threads : 1).run(tasks.size(), [&](std::size_t i) {
            CheckedFile& file = result_.files[tasks[i].file];
            Result<Findings> findings = checker_.check(file, tasks[i]);
            if (findings) {
                file.findings = *std::move(findings);
            } else if (findings.error().findings.empty()) {
                file.error = findings.error();
            } else {
                file.findings = findings.error().findings;
            }
        });
        std::ranges::copy_if(tasks, std::back_inserter(scenes_), &FileTask::is_scene);
        for (const FileTask& task : tasks) {
            if (task.passed_as) unchecked_[task.file] = *task.passed_as;
        }
    }

    Projects& projects_;
    const ValidateOptions& options_;
    Discovery discovery_;
    FileChecker checker_;
    bool may_repeat_ = false;
    std::set<std::string> listed_;  ///< Real paths, if files may repeat.
    std::set<std::string> passed_;  ///< Likewise.
    std::vector<const Project*> met_;
    std::vector<std::pair<std::string, std::vector<std::string>>> searches_;  ///< With their files.
    std::map<std::size_t, std::string_view> unchecked_;  ///< As `FileTask::passed_as`, by file.
    std::optional<Baseline> baseline_;
    std::vector<FileTask> pending_;
    std::vector<FileTask> scenes_;  ///< That have been checked.
    Validation result_;
};

}  // namespace

Result<Validation> validate_paths(std::span<const std::string> paths, Projects& projects,
                                  const ValidateOptions& options) {
    return Validator(projects, options).run(paths);
}

}  // namespace shapekit
