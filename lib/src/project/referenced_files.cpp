#include "project/referenced_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/files.h"
#include "formats/include.h"
#include "project/inputs.h"

namespace shapekit {
namespace {

/// Equal for findings in one file that say the same.
std::string identity(const Finding& finding) {
    return fmt::format("{}:{}:{}:{}", finding.location.line, finding.location.column,
                       name(finding.severity), finding.message);
}

bool is_elsewhere(const Finding& finding, const CheckedFile& file) {
    return finding.location.file != input_name(file.path);
}

/// The real paths of `files`; none if no finding lies outside its own file, which saves the time.
std::set<std::string> own_files(std::span<const CheckedFile> files) {
    const auto reaches_out = [](const CheckedFile& file) {
        return std::ranges::any_of(
            file.findings, [&](const Finding& finding) { return is_elsewhere(finding, file); });
    };
    std::set<std::string> paths;
    if (std::ranges::none_of(files, reaches_out)) return paths;
    for (const CheckedFile& file : files) paths.insert(real_path(file.path));
    return paths;
}

bool is_excluded(const std::string& path, const CheckedFile& scene, Projects& projects) {
    return excludes(projects.of(path), path) || excludes(projects.of(scene.path), path);
}

/// Compares a scene's findings with those of its files when each is checked alone.
class LoneCheck {
public:
    LoneCheck(Projects& projects, int threads) : projects_(projects), threads_(threads) {}

    bool holds_alone(const Finding& finding) {
        const std::string& path = finding.location.file;
        const auto [known, is_new] = found_.try_emplace(path);
        if (const Result<Settings>& settings = projects_.of(path).settings; is_new && settings) {
            if (const Result<Findings> findings = validate_file(path, settings->check, threads_)) {
                for (const Finding& each : *findings) known->second.insert(identity(each));
            }
        }
        return known->second.contains(identity(finding));
    }

    void explain(Finding& finding, const CheckedFile& scene) {
        const std::string& path = finding.location.file;
        const Project& own = projects_.of(path);
        const Project& scenes = projects_.of(scene.path);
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
        } else if (finding.fixable && is_excluded(path, scene, projects_)) {
            finding.help = "the settings exclude this file; to repair it, name it with --fix";
        } else {
            return;
        }
        finding.fixable = false;
    }

private:
    Projects& projects_;
    int threads_;
    std::map<std::string, std::set<std::string>> found_;  ///< Identities, by file.
};

/// Each level that uses a tile set or a prefab has its own words for a fault in it, so in other
/// tools' files a finding is known by its place. A file's own report is the one that stays.
void drop_repeats_in_imports(std::span<CheckedFile> files) {
    std::map<std::string, std::string> real_paths;
    const auto place_of = [&](const Finding& finding) {
        const auto& [file, line, column] = finding.location;
        const auto [real, is_new] = real_paths.try_emplace(file);
        if (is_new) real->second = real_path(file);
        return fmt::format("{}:{}:{}:{}:{}", real->second, line, column, name(finding.rule),
                           line == 0 ? finding.message : "");
    };
    std::set<std::string> seen;
    for (const CheckedFile& file : files) {
        for (const Finding& finding : file.findings) {
            if (!is_elsewhere(finding, file) && !has_own_ending(file.path))
                seen.insert(place_of(finding));
        }
    }
    for (CheckedFile& file : files) {
        std::erase_if(file.findings, [&](const Finding& finding) {
            if (!is_elsewhere(finding, file) || has_own_ending(finding.location.file)) return false;
            const std::string place = place_of(finding);
            // One outline, or one layer of tiles, may have many.
            const bool is_snag = finding.rule == Rule::gap || finding.rule == Rule::lip;
            return seen.contains(place) ||
                   !seen.insert(is_snag ? place + finding.subject : place).second;
        });
    }
}

}  // namespace

std::vector<std::string> referenced_files_to_fix(std::span<const CheckedFile> files,
                                                 Projects& projects) {
    std::set<std::string> listed = own_files(files);
    std::vector<std::string> paths;
    for (const CheckedFile& file : files) {
        for (const Finding& finding : file.findings) {
            const std::string& path = finding.location.file;
            if (finding.fixable && is_elsewhere(finding, file) &&
                !is_excluded(path, file, projects) && listed.insert(real_path(path)).second &&
                projects.of(path).settings)
                paths.push_back(path);
        }
    }
    return paths;
}

void settle_referenced_findings(std::span<CheckedFile> files, Projects& projects, int threads) {
    drop_repeats_in_imports(files);
    const std::set<std::string> checked = own_files(files);
    LoneCheck lone(projects, threads);
    std::set<std::string> seen;
    for (CheckedFile& file : files) {
        std::erase_if(file.findings, [&](const Finding& finding) {
            if (!is_elsewhere(finding, file)) return false;
            const std::string path = real_path(finding.location.file);
            return (checked.contains(path) && has_own_ending(path) && lone.holds_alone(finding)) ||
                   !seen.insert(path + ":" + identity(finding)).second;
        });
        for (Finding& finding : file.findings) {
            if (is_elsewhere(finding, file)) lone.explain(finding, file);
        }
    }
}

}  // namespace shapekit
