#include <shapekit/convert.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "command.h"
#include "inputs.h"
#include "output.h"
#include "platform.h"

namespace shapekit::tool {
namespace {

Options::Words<std::string> formats_that_are(bool FormatInfo::* able) {
    Options::Words<std::string> words;
    for (const FormatInfo& format : formats()) {
        if (format.*able) words.emplace_back(format.name, format.name);
    }
    return words;
}

/// Prints all that a conversion has to say, and gives the exit code for its errors.
Exit tell(const Conversion& conversion) {
    report(conversion.findings);
    for (const std::string& message : conversion.notes) note(message);
    for (const std::string& message : conversion.warnings) warn(message);
    Exit exit = Exit::done;
    for (const Error& error : conversion.errors) exit = std::max(exit, fail(error));
    return exit;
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
                     "shapekit convert level.scene.yaml --outlines -o level.box2d.h",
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
        options.arguments("IN", paths_, "Shape files, scenes, folders to search, or - for stdin");
        options
            .text("-o,--output", "OUT", options_.output,
                  "A file, a folder (end it with /), or - for stdout")
            .required = true;
        options
            .choice("--from", options_.load.format, formats_that_are(&FormatInfo::readable),
                    "The inputs' format (default: by their content)")
            .placeholder = "FORMAT";
        options
            .choice("--to", options_.format, formats_that_are(&FormatInfo::writable),
                    "The output's format (default: by its extension)")
            .placeholder = "FORMAT";
        options.text("--template", "FILE", options_.template_file,
                     "Write with this Mustache template, in place of a format");
        options.flag("--outlines", options_.outlines,
                     "For an engine, write static bodies as closed chains");
        options.integer("--max-pieces", options_.max_pieces, 1, 1'000'000,
                        "Give each body the truest outline that fits in N pieces");
        shapes_.describe_engine(options, "Cut so that this engine keeps every piece whole");
        options.integer("--asset-version", options_.asset_version, 1, 2,
                        "2 keeps one-way sides and conveyors (default: as the inputs)");
        options.flag("--fix", fix_, "Repair what can be repaired; the inputs do not change");
        options.text("--body", "NAME", options_.load.body, "Take this body only");
        options.flag("--merge", options_.merge, "Unite all the bodies, at their poses, into one");
        describe_scale(options, options_.load);
        shapes_.describe_all(options, "Also take LDtk, Unity, Defold and atlas files from folders");
        describe_imports(options, options_.load.importing);
        shapes_.describe(options);
        options.text("--depfile", "FILE", options_.depfile,
                     "List the files that were read, for Make or Ninja");
        options.threads(options_.load.threads);
    }

    Exit run() override {
        options_.repair = fix_ ? Repair::fixable : Repair::none;
        options_.reader = view_input;
        if (std::ranges::count(paths_, "-") > 0) {
            const std::array<std::string, 1> redirected{stdin_path()};
            if (const Result<void> safe = check_outputs(redirected, {&options_.depfile, 1}); !safe)
                return fail(safe.error());
        }
        const Conversion conversion = plan_conversion(paths_, shapes_.projects(), options_);
        if (const Exit exit = tell(conversion); exit != Exit::done) return exit;
        if (const Result<void> written = write_conversion(conversion); !written)
            return fail(written.error());
        for (const auto& [path, content] : conversion.files) {
            if (path == "-") print(content);
        }
        return Exit::done;
    }

private:
    std::vector<std::string> paths_;
    ConvertOptions options_;
    bool fix_ = false;
    ShapeFlags shapes_;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<Convert>(); }

}  // namespace shapekit::tool
