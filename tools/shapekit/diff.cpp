#include <shapekit/compare.h>
#include <shapekit/draw.h>
#include <shapekit/text.h>

#include <fmt/core.h>

#include <algorithm>

#include "command.h"
#include "inputs.h"
#include "output.h"
#include "pictures.h"

namespace shapekit::tool {
namespace {

std::string json_change(const BodyChange& body) {
    std::string details;
    for (const std::string& detail : body.details)
        details += (details.empty() ? "" : ", ") + json_string(detail);
    return fmt::format(
        R"({{"name": {}, "status": "{}", "area_added": {}, "area_removed": {}, "shift": {}, )"
        R"("details": [{}]}})",
        json_string(body.name), name(body.status), body.area_added, body.area_removed, body.shift,
        details);
}

std::string text_change(const BodyChange& body) {
    std::string areas;
    if (body.area_added > 0) areas += fmt::format(" +{:.6g}", body.area_added);
    if (body.area_removed > 0) areas += fmt::format(" -{:.6g}", body.area_removed);
    std::string figures = areas.empty() ? "" : "  area" + areas;
    if (body.shift > 0) figures += fmt::format("  shift {:.4g}", body.shift);
    TextStyle style = body.status == BodyStatus::added ? TextStyle::green : TextStyle::red;
    if (body.status == BodyStatus::changed) style = TextStyle::yellow;
    std::string text =
        fmt::format("{} {}{}\n", styled(fmt::format("{:<8}", name(body.status)), style),
                    terminal_text(body.name), figures);
    for (const std::string& detail : body.details) text += fmt::format("           {}\n", detail);
    return text;
}

class Diff final : public Command {
public:
    About about() const override {
        return {"diff",
                "Show how collision changed between two files",
                {"shapekit diff old.tscn level.tscn -o change.png",
                 "shapekit diff hero.svg hero.shape --within 0.5",
                 "git show HEAD:level.tmx | shapekit diff - level.tmx --as level.tmx"}};
    }

    void describe(Options& options) override {
        options.argument("OLD", old_, "Shapes in any format, or a scene; - for stdin");
        options.argument("NEW", new_, "The same, as it is now");
        options.add({"--within", "D", "Call a body the same if nothing moved further than D",
                     [this](const std::string& given) {
                         options_.within = parse_number(given);
                         return options_.within.value_or(-1) >= 0
                                    ? ""
                                    : quote(given) + " is not a number of 0 or more";
                     }});
        options.flag("--merge", options_.merge, "Compare all of each file's bodies as one");
        options.text("--as", "PATH", options_.as, "Read both files as if they were at PATH");
        options.text("-o,--output", "OUT", output_, "Also draw the change, as .png or .svg");
        describe_region(options, drawing_.region);
        options.choice("--format", json_, {{"text", false}, {"json", true}}, "How to print it");
        options.text("--body", "NAME", options_.load.body, "Compare this body only");
        describe_scale(options, options_.load);
        describe_imports(options, options_.load.importing);
        shapes_.describe(options);
        options.threads(options_.load.threads);
    }

    Exit run() override {
        if (old_ == "-" && new_ == "-")
            return usage_error("only one file can be -, which is stdin");
        const std::optional<PictureFormat> format = picture_format_of(output_);
        if (!output_.empty() && !format)
            return usage_error(quote(output_) + " does not end in .png, .svg or .html");
        if (drawing_.region && !format) return usage_error("--region is for the picture; give -o");
        options_.reader = view_input;
        const Result<Comparison> comparison =
            compare_files(old_, new_, shapes_.projects(), options_);
        if (!comparison) return fail(comparison.error());
        report(comparison->findings);
        if (const Result<void> drawn = format ? draw(*comparison, *format) : Result<void>{}; !drawn)
            return fail(drawn.error());
        Listener().tell([&] { print_changes(comparison->bodies); });
        return count(comparison->bodies, BodyStatus::same) == comparison->bodies.size()
                   ? Exit::done
                   : Exit::at_fault;
    }

private:
    static std::size_t count(std::span<const BodyChange> bodies, BodyStatus status) {
        return static_cast<std::size_t>(std::ranges::count(bodies, status, &BodyChange::status));
    }

    Result<void> draw(const Comparison& comparison, PictureFormat format) {
        if (Result<void> safe =
                shapes_.check_outputs(old_ == "-" ? old_ : new_, comparison.files, {output_});
            !safe)
            return safe;
        drawing_.format = format;
        drawing_.title =
            options_.as.empty() ? input_name(old_) + " to " + input_name(new_) : options_.as;
        const Result<Drawing> drawing = draw_comparison(comparison, drawing_);
        return drawing ? write_file(output_, drawing->content) : drawing.error();
    }

    void print_changes(std::span<const BodyChange> bodies) const {
        if (json_) {
            print("{\"bodies\": [");
            for (std::size_t i = 0; i < bodies.size(); ++i)
                print((i == 0 ? "\n  " : ",\n  ") + json_change(bodies[i]));
            print("]}\n");
        } else {
            for (const BodyChange& body : bodies) {
                if (body.status != BodyStatus::same) print(text_change(body));
            }
            print(fmt::format("{}: {} changed, {} added, {} removed, {} the same.\n",
                              terminal_text(options_.as.empty() ? input_name(new_) : options_.as),
                              count(bodies, BodyStatus::changed), count(bodies, BodyStatus::added),
                              count(bodies, BodyStatus::removed), count(bodies, BodyStatus::same)));
        }
        flush_output();
    }

    std::string old_;
    std::string new_;
    std::string output_;
    CompareOptions options_;
    DrawOptions drawing_;
    ShapeFlags shapes_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<Diff>(); }

}  // namespace shapekit::tool
