#include <shapekit/text.h>
#include <shapekit/validate.h>

#include <fmt/core.h>

#include <algorithm>

#include "command.h"
#include "finding_reports.h"
#include "inputs.h"
#include "output.h"

namespace shapekit::tool {
namespace {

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
        options.flag("--force-exclude", options_.force_exclude,
                     "Apply 'exclude' to files named here too");
        options.choice("--format", format_,
                       {{"text", ReportFormat::text},
                        {"json", ReportFormat::json},
                        {"sarif", ReportFormat::sarif},
                        {"github", ReportFormat::github},
                        {"junit", ReportFormat::junit}},
                       "How to print the findings");
        options.threads(options_.threads);
    }

    Exit run() override {
        if (fix_ && diff_) return usage_error("--fix and --diff exclude each other");
        const bool has_stdin = std::ranges::find(paths_, "-") != paths_.end();
        stdout_taken_ = diff_ || (fix_ && has_stdin);
        if (stdout_taken_ && format_ != ReportFormat::text)
            return usage_error(
                diff_ ? "--diff prints a diff, and takes no --format"
                      : "--fix prints what it reads from stdin, and takes no --format");
        options_.fix = fix_ ? FixMode::in_place : FixMode::none;
        if (diff_) options_.fix = FixMode::diff;
        options_.reader = [this](const std::string& path) {
            return fix_ ? view_of(read_input(path)) : view_input(path);
        };
        Result<Validation> validation = validate_paths(paths_, shapes_.projects(), options_);
        if (!validation) return fail(validation.error());
        for (const std::string& folder : validation->empty_folders) {
            const std::string message = "no shape or scene file was found in " + folder;
            if (validation->files.empty())
                return usage_error(
                    message,
                    "folders are searched for *.shape, *.shapeb, *.shape.json, *.shape.yaml "
                    "and *.scene.yaml, less what shapekit.yaml excludes");
            warn(message);
        }
        return conclude(validation->files);
    }

private:
    Exit conclude(std::vector<CheckedFile>& files) const {
        Exit exit = Exit::done;
        for (const CheckedFile& file : files) {
            if (file.error) exit = std::max(exit, fail(*file.error));
        }
        if (format_ != ReportFormat::junit)
            std::erase_if(
                files, [](const CheckedFile& file) { return file.error && file.findings.empty(); });
        if (files.empty() && exit != Exit::done) return exit;

        const FindingCounts counts = count_findings(files);
        if (counts.errors > 0 || (strict_ && counts.warnings > 0) || (diff_ && counts.repaired > 0))
            exit = std::max(exit, Exit::at_fault);
        Listener listener;
        listener.tell([&] { print_results(files); });
        if (format_ == ReportFormat::text && !listener.is_gone())
            note(summary(files.size(), counts));
        return exit;
    }

    void print_results(std::span<const CheckedFile> files) const {
        if (stdout_taken_) {
            for (const CheckedFile& file : files) print(file.output);
            for (const CheckedFile& file : files) report(file.findings);
        } else {
            print_report(files, format_, strict_);
        }
        flush_output();
    }

    std::string summary(std::size_t files, const FindingCounts& counts) const {
        const std::size_t repaired = counts.repaired;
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
    ShapeFlags shapes_;
    ReportFormat format_ = ReportFormat::text;
    ValidateOptions options_;
    bool stdout_taken_ = false;
};

}  // namespace

std::unique_ptr<Command> validate_command() { return std::make_unique<Validate>(); }

}  // namespace shapekit::tool
