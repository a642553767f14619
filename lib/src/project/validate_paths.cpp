#include <shapekit/scene.h>
#include <shapekit/validate.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/workers.h"
#include "project/diff.h"
#include "project/inputs.h"
#include "project/referenced_files.h"

namespace shapekit {
namespace {

class Validator {
public:
    Validator(Projects& projects, const ValidateOptions& options)
        : projects_(projects), options_(options) {}

    Result<Validation> run(std::span<const std::string> paths) && {
        may_repeat_ = paths.size() > 1;
        for (const std::string& path : paths) {
            if (const Result<void> added = add_path(path); !added) return added.error();
        }
        check_pending();
        if (options_.fix != FixMode::none) {
            for (const std::string& path : referenced_files_to_fix(result_.files, projects_))
                add_task(path);
            check_pending();
        }
        // Scenes are checked again, to see their files as repair has left them.
        if (fixes_in_place() && std::ranges::any_of(result_.files, &CheckedFile::repaired)) {
            pending_ = std::exchange(scenes_, {});
            check_pending();
        }
        settle_referenced_findings(result_.files, projects_, options_.threads);
        return std::move(result_);
    }

private:
    struct FileTask {
        std::size_t file = 0;  ///< In `result_.files`.
        const CheckOptions* check = nullptr;
        bool is_scene = false;
    };

    bool fixes_in_place() const { return options_.fix == FixMode::in_place; }

    Result<void> add_path(const std::string& path) {
        if (!is_folder(path)) {
            if (options_.force_exclude && excludes(projects_.of(path), path)) return {};
            return add_file(path);
        }
        Endings endings = shape_endings();
        endings.emplace_back(".shape.yml");
        std::ranges::copy(scene_endings(), std::back_inserter(endings));
        const Result<std::vector<std::string>> files = search_folder(path, endings, projects_);
        if (!files) return files.error();
        for (const std::string& file : *files) {
            if (Result<void> added = add_file(file); !added) return added;
        }
        if (files->empty()) result_.empty_folders.push_back(path);
        return {};
    }

    /// A file under faulty settings is left alone: it could only be judged by the wrong ones.
    Result<void> add_file(const std::string& path) {
        if (may_repeat_ && !listed_.insert(real_path(path)).second) return {};
        const Project& project = projects_.of(path);
        if (!project.settings) {
            const Error& error = project.settings.error();
            if (error.code == Errc::io) return error;
            if (faulty_.insert(&project).second)
                result_.files.push_back({project.file, error.findings});
        } else if (path.ends_with(settings_name) && real_path(path) == real_path(project.file)) {
            result_.files.push_back({path});  // The settings themselves, which have been read.
        } else {
            add_task(path);
        }
        return {};
    }

    void add_task(const std::string& path) {
        pending_.push_back({result_.files.size(), &projects_.of(path).settings->check});
        result_.files.push_back({path});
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
            Result<Findings> findings = check(file, tasks[i]);
            if (findings) {
                file.findings = *std::move(findings);
            } else if (findings.error().findings.empty()) {
                file.error = findings.error();
            } else {
                file.findings = findings.error().findings;
            }
        });
        std::ranges::copy_if(tasks, std::back_inserter(scenes_), &FileTask::is_scene);
    }

    Result<Findings> check(CheckedFile& file, FileTask& task) const {
        const std::string name = input_name(file.path);
        const bool is_stream = file.path == "-";
        if (task.is_scene && is_stream) return validate_scene(file.output, name, *task.check);
        const Result<FileView> view = view_file(file.path, options_.reader);
        if (!view) return view.error();
        const std::string_view content = view->bytes();
        if (fixes_in_place() && is_stream) file.output = content;
        task.is_scene = is_scene(content, name);
        if (task.is_scene) return validate_scene(content, name, *task.check);

        Result<Findings> findings = validate_content(content, name, *task.check, options_.threads);
        if (findings && options_.fix != FixMode::none &&
            std::ranges::any_of(*findings, &Finding::fixable)) {
            if (const Result<void> fixed = fix(file, content, *task.check, *findings); !fixed)
                file.error = fixed.error();
        }
        return findings;
    }

    /// Leaves in `findings` those that remain.
    Result<void> fix(CheckedFile& file, std::string_view content, const CheckOptions& check,
                     Findings& findings) const {
        const std::string name = input_name(file.path);
        Result<Fixed> fixed = fix_content(content, name, check, options_.threads);
        if (!fixed) return fixed.error();
        if (fixed->repaired == 0) return {};
        if (options_.fix == FixMode::diff) {
            file.output = unified_diff(name, content, fixed->content);
            std::erase_if(findings, [](const Finding& finding) { return finding.fixable; });
        } else {
            if (file.path == "-") {
                file.output = std::move(fixed->content);
            } else if (Result<void> written = rewrite_file(file.path, content, fixed->content);
                       !written) {
                return written;
            }
            findings = std::move(fixed->findings);
        }
        file.repaired = fixed->repaired;
        return {};
    }

    Projects& projects_;
    const ValidateOptions& options_;
    bool may_repeat_ = false;
    std::set<std::string> listed_;  ///< Real paths, if files may repeat.
    std::set<const Project*> faulty_;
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
