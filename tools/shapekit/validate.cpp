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
                {"shapekit validate assets/", "shapekit validate . --all --gap 8 --lip 2",
                 "shapekit validate . --write-baseline shapekit-baseline.json",
                 "shapekit validate hero.shape --fix",
                 "shapekit validate assets/ --target box2d --scale 0.02 --strict",
                 "shapekit validate . --format sarif > shapes.sarif"}};
    }

    void describe(Options& options) override {
        options.arguments("PATH", paths_, "Files, folders to search, or - for stdin");
        options.flag("--strict", strict_, "Fail on warnings too");
        options.flag("--fix", fix_, "Repair what can be repaired, in place");
        options.flag("--diff", diff_, "Show what --fix would change, and write nothing");
        shapes_.describe_all(options);
        options.text("--baseline", "FILE", options_.baseline,
                     "Report only what this file does not record");
        options.text("--write-baseline", "FILE", options_.write_baseline,
                     "Record today's findings in this file");
        shapes_.describe(options);
        shapes_.describe_target(options);
        shapes_.describe_snags(options);
        describe_imports(options, options_.importing);
        options.flag("--force-exclude", options_.force_exclude,
                     "Apply 'exclude' to files named here too");
        options.flag("--found-only", options_.found_only,
                     "Of the files named here, take those that 'validate .' would");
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
        if (!options_.write_baseline.empty() && (diff_ || !options_.baseline.empty()))
            return usage_error("--write-baseline takes neither --baseline nor --diff");
        if (options_.write_baseline == "-") return usage_error("--write-baseline takes a file");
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
        const Result<Validation> validation = validate_paths(paths_, shapes_.projects(), options_);
        if (!validation) return stop(validation.error());
        for (const std::string& message : validation->warnings) warn(message);
        for (const std::string& folder : validation->empty_folders) {
            const std::string message = "no shape or scene file was found in " + folder;
            if (validation->files.empty()) {
                note_passed_over(*validation);
                return usage_error(
                    message,
                    "folders are searched for *.shape, *.shapeb, *.shape.json, *.shape.yaml, "
                    "*.scene.yaml and what shapekit.yaml includes, less what it excludes");
            }
            warn(message);
        }
        return conclude(*validation);
    }

private:
    /// A run that could not be made must not look like a clean one to what reads the report.
    Exit stop(const Error& error) const {
        const Exit exit = fail(error);
        if (format_ != ReportFormat::text)
            print_report({.files = {{.path = paths_.front(), .error = error}}}, format_, strict_);
        return exit;
    }

    Exit conclude(const Validation& validation) const {
        Exit exit = Exit::done;
        for (const CheckedFile& file : validation.files) {
            if (file.error) exit = std::max(exit, fail(*file.error));
        }
        const FindingCounts counts = count_findings(validation.files);
        if (counts.errors > 0 || (strict_ && counts.warnings > 0) || (diff_ && counts.repaired > 0))
            exit = std::max(exit, Exit::at_fault);
        Listener listener;
        listener.tell([&] { print_results(validation); });
        if (listener.is_gone() || format_ == ReportFormat::json) return exit;
        for (const RecordedFinding& gone : validation.gone)
            note(fmt::format("{}: gone: {} [{}]", gone.file, gone.message, gone.rule));
        if (format_ == ReportFormat::text && (counts.files > 0 || counts.failed == 0))
            note(summary(counts));
        if (validation.accepted) note(baseline_summary(validation));
        note_passed_over(validation);
        return exit;
    }

    void print_results(const Validation& validation) const {
        if (stdout_taken_) {
            for (const CheckedFile& file : validation.files) print(file.output);
            for (const CheckedFile& file : validation.files) report(file.findings);
        } else {
            print_report(validation, format_, strict_);
        }
        flush_output();
    }

    std::string summary(const FindingCounts& counts) const {
        const std::size_t repaired = counts.repaired;
        std::string text = fmt::format("Checked {}: ", counted(counts.files, "file"));
        if (repaired > 0) text += fmt::format("{} {}, ", repaired, diff_ ? "to fix" : "fixed");
        if (counts.errors + counts.warnings + counts.failed == 0)
            return text + (repaired > 0 ? "nothing else." : "all good.");
        text += fmt::format("{}, {}", counted(counts.errors, "error"),
                            counted(counts.warnings, "warning"));
        if (counts.fixable > 0 && !fix_ && !diff_)
            text += fmt::format("; --fix repairs {}", counts.fixable);
        if (counts.failed > 0)
            text += fmt::format("; {} could not be {}", counted(counts.failed, "file"),
                                fix_ ? "read or written" : "read");
        return text + ".";
    }

    std::string baseline_summary(const Validation& validation) const {
        const std::string findings = counted(validation.accepted.value_or(0), "finding");
        if (!options_.write_baseline.empty())
            return fmt::format("Recorded {} in {}.", findings, options_.write_baseline);
        if (validation.gone.empty()) return fmt::format("The baseline accepts {}.", findings);
        return fmt::format("The baseline accepts {}, and has {} gone; --write-baseline renews it.",
                           findings, counted(validation.gone.size(), "that is", "that are"));
    }

    void note_passed_over(const Validation& validation) const {
        std::vector<std::string> counts;
        counts.reserve(validation.passed_over.size());
        for (const auto& [format, count] : validation.passed_over)
            counts.push_back(counted(count, format + " file"));
        if (counts.empty()) return;
        const std::vector<std::string_view> words(counts.begin(), counts.end());
        note(fmt::format("Not checked: passed over {}; see {}'include' in shapekit.yaml.",
                         listed(words, "and"), shapes_.project_options().all ? "" : "--all, or "));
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
