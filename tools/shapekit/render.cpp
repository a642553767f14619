#include <fmt/core.h>
#include <shapekit/asset.h>
#include <shapekit/draw.h>
#include <shapekit/files.h>
#include <shapekit/inspect.h>
#include <shapekit/scene.h>
#include <shapekit/text.h>

#include <algorithm>
#include <limits>

#include "command.h"
#include "inputs.h"
#include "output.h"
#include "pictures.h"

namespace shapekit::tool {
namespace {

/// Whether an error may have cost the picture a shape.
bool hides_a_shape(const SitedFinding& flaw) {
    return flaw.finding.severity == Severity::error &&
           (!flaw.site || flaw.finding.rule == Rule::non_finite);
}

class Render final : public Command {
public:
    About about() const override {
        return {"render",
                "Draw shapes or a scene, or make a page that plays its run",
                {"shapekit render hero.shape -o hero.svg",
                 "shapekit render hero.shape --over hero.png -o check.png",
                 "shapekit render level.scene.yaml --step 90 -o level.png",
                 "shapekit render level.scene.yaml --trails ball -o path.png",
                 "shapekit render level.scene.yaml --set bodies.ball.velocity.x=20 -o run.html"}};
    }

    void describe(Options& options) override {
        options.argument("FILE", path_, "Shapes in any format, or a scene; - for stdin");
        options.text("-o,--output", "OUT", output_, "A .svg, .png or .html file; - for stdout")
            .required = true;
        options.choice("--to", to_,
                       {{"svg", PictureFormat::svg},
                        {"png", PictureFormat::png},
                        {"html", PictureFormat::html}},
                       "What to write, whatever the output is called");
        describe_region(options, drawing_.region);
        options.text("--over", "IMAGE", art_path_, "Draw over this PNG, placed as convert does");
        options.positive("--scale", "S", scale_,
                         "Units to a pixel of the image, or to a unit of another tool's file");
        describe_for_scenes(options);
        options.text("--body", "NAME", load_.body, "Draw only this body of a file of shapes");
        options.choice("--layout", drawing_.layout,
                       {{"sheet", BodyLayout::sheet}, {"placed", BodyLayout::placed}},
                       "Draw bodies side by side, or where they are (default: by their positions)");
        options.text("--from", "FORMAT", load_.format,
                     "The shapes' format, if the content misleads");
        describe_imports(options, load_.importing);
        options.threads(load_.threads);
        shape_flags_.describe(options);
        shape_flags_.describe_snags(options);
        shape_flags_.describe_all(options,
                                  "Mark what the rules that 'validate --all' turns on find");
    }

    Exit run() override {
        if (const std::string misuse = choose_format(); !misuse.empty()) return usage_error(misuse);
        const Result<CheckOptions> check = shape_flags_.projects().check_options(path_);
        if (!check) return fail(check.error());
        const Result<FileView> content = view_input(path_);
        if (!content) return fail(content.error());
        const bool is_written_scene = load_.format.empty() && is_scene(content->bytes(), path_);
        const bool is_a_scene = is_written_scene || runs_level(content->bytes());
        if (is_a_scene && !is_written_scene) load_.scale = scale_.value_or(1);
        if (const std::string misuse = misplaced_flag(is_a_scene); !misuse.empty())
            return usage_error(misuse);
        return is_a_scene ? render_scene(content->bytes(), *check)
                          : render_shapes(content->bytes(), *check);
    }

private:
    void describe_for_scenes(Options& options) {
        constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
        options.integer("--step", step_, 0, most,
                        "The step of a scene to draw, or to open the page at (default: 0)");
        options.integer("--steps", drawing_.steps, 0, most,
                        "How many steps the page plays, in place of the scene's");
        scene_flags_.describe(options);
        options.texts("--trails", "GLOB", drawing_.trails,
                      "Draw the paths of these bodies, to --step or the end; may be repeated");
        options.texts("--only", "GLOB", drawing_.only,
                      "List only the events of these names on the page; may be repeated");
    }

    /// Whether the flags ask to see another tool's level run, and not its shapes as they are.
    bool runs_level(std::string_view content) const {
        const bool asks_for_shapes =
            !load_.body.empty() || !art_path_.empty() || drawing_.layout != BodyLayout::automatic;
        const bool asks_for_run = step_ || !drawing_.trails.empty() || scene_flags_.sets_values() ||
                                  (to_ == PictureFormat::html && !asks_for_shapes);
        return asks_for_run && load_.format.empty() && is_level(content, path_);
    }

    /// These give what is wrong with the command line, or nothing.
    std::string choose_format() {
        if (!to_) to_ = picture_format_of(output_);
        if (to_ || output_ == "-") return {};
        return fmt::format("{} does not end in .svg, .png or .html; rename it, or give --to",
                           quote(output_));
    }

    std::string misplaced_flag(bool is_a_scene) const {
        const bool is_played = is_a_scene && to_ == PictureFormat::html;
        if (!is_a_scene && (step_ || scene_flags_.sets_values()))
            return "--step and --set are for scenes, and this is a file of shapes";
        if ((!is_a_scene || is_played) && !drawing_.trails.empty())
            return "--trails is for a .svg or .png picture of a scene";
        if (is_a_scene && (!load_.body.empty() || drawing_.layout != BodyLayout::automatic))
            return "--body and --layout are for files of shapes, and this is a scene";
        if (!is_played && (drawing_.steps || !drawing_.only.empty()))
            return "--steps and --only are for a scene's .html page; a picture takes --step";
        const ProjectOptions& given = shape_flags_.project_options();
        if (is_played && (given.gap || given.lip))
            return "--gap and --lip are for pictures, not a scene's page";
        if (is_played && !art_path_.empty()) return "--over is for pictures, not a scene's page";
        if (drawing_.layout == BodyLayout::sheet && (drawing_.region || !art_path_.empty()))
            return "a sheet takes neither --region nor --over; choose one body with --body";
        return {};
    }

    /// Reads the art. Fails if the output is an input; `named` are those that the file names.
    Result<DrawOptions> prepare(std::vector<std::string> named) {
        named.push_back(art_path_);
        if (const Result<void> safe =
                shape_flags_.check_outputs(path_, std::move(named), {output_});
            !safe)
            return safe.error();
        DrawOptions options = drawing_;
        options.title = input_name(path_);
        options.format = to_.value_or(PictureFormat::svg);
        options.step = step_.value_or(0);
        if (art_path_.empty()) return options;
        Result<std::string> png = read_input(art_path_);
        if (!png) return png.error();
        options.art = {*std::move(png), input_name(art_path_), scale_.value_or(1)};
        return options;
    }

    /// A page whose run failed is still written, as far as it came.
    Exit save(const Result<Drawing>& drawing) const {
        if (!drawing) return fail(drawing.error());
        for (const std::string& warning : drawing->warnings) warn(warning);
        for (const std::string& omission : drawing->notes) note(omission);
        if (output_ == "-") {
            print(drawing->content);
        } else if (const Result<void> written = write_file(output_, drawing->content); !written) {
            return fail(written.error());
        }
        const std::optional<Error>& stopped = drawing->stopped;
        return stopped ? fail(*stopped) : Exit::done;
    }

    /// A native file is in the user's units already, so only another tool's is scaled.
    Result<Inspection> read_shapes(std::string_view content, const CheckOptions& check) {
        const std::string_view format =
            load_.format.empty() ? format_of(content, path_).name : load_.format;
        const bool is_native = std::ranges::any_of(
            formats(), [&](const FormatInfo& info) { return info.native && info.name == format; });
        if (is_native && scale_ && art_path_.empty())
            warn("shapes in shapekit's own formats are drawn without --scale");
        load_.check = check;
        load_.scale = is_native ? 1 : scale_.value_or(1);
        load_.has_scale = scale_.has_value();
        return inspect(content, input_name(path_), load_);
    }

    Exit render_shapes(std::string_view content, const CheckOptions& check) {
        const Result<Inspection> file = read_shapes(content, check);
        if (!file) return fail(file.error());
        for (const SitedFinding& flaw : file->flaws) report({flaw.finding});
        const Result<DrawOptions> options = prepare(file->files);
        if (!options) return fail(options.error());
        const Exit saved = save(draw_shapes(*file, *options));
        return saved == Exit::done && std::ranges::any_of(file->flaws, hides_a_shape)
                   ? Exit::at_fault
                   : saved;
    }

    Exit render_scene(std::string_view content, const CheckOptions& check) {
        load_.check = check;
        const Result<Scene> scene = scene_flags_.build(std::string(content), path_, load_);
        if (!scene) return fail(scene.error());
        Result<DrawOptions> options = prepare(scene->files());
        if (!options) return fail(options.error());
        if (!step_ && !drawing_.trails.empty()) options->step = scene->steps();
        options->check = check;
        options->y_axis = check.y_axis.value_or(YAxis::up);
        options->run = {load_.threads, *simd_from_environment()};
        return save(to_ == PictureFormat::html ? draw_playback(*scene, *options)
                                               : draw_scene(*scene, *options));
    }

    std::string path_;
    std::string output_;
    std::optional<PictureFormat> to_;
    DrawOptions drawing_;  ///< As far as flags give it directly.
    std::string art_path_;
    std::optional<double> scale_;
    std::optional<std::uint64_t> step_;
    SceneFlags scene_flags_;
    LoadOptions load_;  ///< Its `threads` are for a scene too.
    ShapeFlags shape_flags_;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<Render>(); }

}  // namespace shapekit::tool
