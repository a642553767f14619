#include "project/file_checker.h"

#include <shapekit/scene.h>

#include <algorithm>

#include "base/files.h"
#include "formats/include.h"
#include "formats/validate.h"
#include "project/diff.h"
#include "project/inputs.h"

namespace shapekit {

Result<Findings> FileChecker::check(CheckedFile& file, FileTask& task) {
    if (task.claim == Claim::passed) {
        task.passed_as = format_to_count(file.path, task);
        return Findings{};
    }
    const std::string name = input_name(file.path);
    const bool is_stream = file.path == "-";
    if (task.is_scene && is_stream) return validate_scene(file.output, name, *task.check);
    const Result<FileView> bytes = view(file.path, task);
    if (!bytes) return bytes.error();
    const std::string_view content = bytes->bytes();
    if (options_.fix == FixMode::in_place && is_stream) file.output = content;

    const bool is_found_import = task.claim == Claim::taken;
    const bool is_import = is_found_import && !format_of(content, name).native;
    if (is_found_import && !is_import && Discovery::is_ambiguous(name)) {
        task.passed_as = "";
        return Findings{};
    }
    task.is_scene = !is_found_import && is_scene(content, name);
    if (task.is_scene) return validate_scene(content, name, *task.check);

    Result<Findings> findings = validate(content, name, *task.check);
    if (!findings) return findings;
    if (is_import) {  // A project has menus and art too.
        std::erase_if(*findings, [](const Finding& each) { return each.rule == Rule::empty; });
    } else if (!is_found_import && options_.fix != FixMode::none &&
               std::ranges::any_of(*findings, &Finding::fixable)) {
        if (const Result<void> fixed = fix(file, content, *task.check, *findings); !fixed)
            file.error = fixed.error();
    }
    return findings;
}

/// What levels are likely to name is kept for them.
Result<FileView> FileChecker::view(const std::string& path, const FileTask& task) {
    if (task.claim == Claim::none ||
        !has_ending(path, {".tres", ".tsx", ".tsj", ".tx", ".tj", ".prefab", ".tilesource"}))
        return view_file(path, options_.reader);
    return shared_.open(path).view;
}

std::string_view FileChecker::format_to_count(const std::string& path, const FileTask& task) {
    if (!Discovery::is_ambiguous(path)) return discovery_.format_by_name(path)->name;
    const Result<FileView> bytes = view(path, task);
    const FormatInfo format = bytes ? format_of(bytes->bytes(), path) : FormatInfo{};
    return format.native ? "" : format.name;
}

Result<Findings> FileChecker::validate(std::string_view content, const std::string& name,
                                       const CheckOptions& check) {
    return validate_as(
        content, name,
        {.check = check, .threads = options_.threads, .importing = options_.importing}, &shared_,
        takes_all_ || include_of(name, check) != nullptr);
}

/// Leaves in `findings` those that remain.
Result<void> FileChecker::fix(CheckedFile& file, std::string_view content,
                              const CheckOptions& check, Findings& findings) const {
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

}  // namespace shapekit
