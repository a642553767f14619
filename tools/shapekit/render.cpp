#include <fmt/core.h>
#include <shapekit/asset.h>
#include <shapekit/inspect.h>
#include <shapekit/scene.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/findings.h"
#include "base/numbers.h"
#include "base/words.h"
#include "commands.h"
#include "draw/page.h"
#include "draw/recording.h"
#include "draw/shapes.h"
#include "draw/still.h"
#include "inputs.h"
#include "output.h"
#include "scene_flags.h"
#include "simulation/selection.h"

namespace shapekit::tool {
namespace {

enum class Medium : std::uint8_t { svg, png, html };

constexpr std::array<std::string_view, 3> medium_endings{".svg", ".png", ".html"};

std::optional<Bounds> parse_region(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view word : split_at(text, ',')) {
        const std::optional<double> number = parse_number(word);
        if (!number || !(std::abs(*number) <= limits::coordinate)) return std::nullopt;
        numbers.push_back(*number);
    }
    if (numbers.size() != 4 || numbers[0] >= numbers[2] || numbers[1] >= numbers[3])
        return std::nullopt;
    return Bounds{{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

void warn_if_out_of_line(const Bounds& shapes, const Bounds& art) {
    const double shared = draw::span_of(draw::common_part(shapes, art));
    if (shared > 0.1 * std::max(draw::span_of(shapes), draw::span_of(art))) return;
    warn(
        "the shapes and the image hardly meet; give the --scale and --y-axis that convert was "
        "given");
}

class Render final : public Command {
public:
    About about() const override {
        return {"render",
                "Draw shapes or a scene, or make a page that plays its run",
                {"shapekit render hero.shape -o hero.svg",
                 "shapekit render hero.shape --over hero.png -o check.png",
                 "shapekit render level.scene.yaml --step 90 -o level.png",
                 "shapekit render level.scene.yaml --set bodies.ball.velocity.x=20 -o run.html"}};
    }

    void describe(Options& options) override {
        options.argument("FILE", path_, "Shapes in any format, or a scene; - for stdin");
        options.text("-o,--output", "OUT", output_, "A .svg, .png or .html file; - for stdout")
            .required = true;
        options.choice("--to", medium_,
                       {{"svg", Medium::svg}, {"png", Medium::png}, {"html", Medium::html}},
                       "What to write, whatever the output is called");
        options.add({"--region", "X0,Y0,X1,Y1", "Show this part of the world",
                     [this](const std::string& text) {
                         region_ = parse_region(text);
                         return region_
                                    ? ""
                                    : quote(text) + " is not the least x and y, then the greatest";
                     }});
        options.text("--over", "IMAGE", art_path_, "Draw over this PNG, placed as convert does");
        options.positive("--scale", "S", scale_,
                         "Units to a pixel of the image, or to a unit of another tool's file");
        describe_for_scenes(options);
        options.text("--body", "NAME", body_, "Draw only this body of a file of shapes");
        options.choice("--layout", arrangement_,
                       {{"sheet", draw::Arrangement::sheet}, {"placed", draw::Arrangement::placed}},
                       "Draw bodies side by side, or where they are (default: by their positions)");
        options.text("--from", "FORMAT", format_, "The shapes' format, if the content misleads");
        shape_flags_.describe_imports(options);
        options.threads(threads_);
        shape_flags_.describe(options);
    }

    Exit run() override {
        if (const std::string misuse = settle_output(); !misuse.empty()) return usage_error(misuse);
        const Result<CheckOptions> check = shape_flags_.check_options(path_);
        if (!check) return fail(check.error());
        const Result<FileView> content = view_input(path_);
        if (!content) return fail(content.error());
        const bool is_a_scene = format_.empty() && is_scene(content->bytes(), path_);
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
        options.integer("--steps", steps_, 0, most,
                        "How many steps the page plays, in place of the scene's");
        scene_flags_.describe(options);
        options.texts("--only", "GLOB", only_,
                      "List only the events of these names on the page; may be repeated");
    }

    /// These give what is wrong with the command line, or nothing.
    std::string settle_output() {
        for (std::size_t i = 0; i < medium_endings.size() && !medium_; ++i) {
            if (lower_case(output_).ends_with(medium_endings.at(i)))
                medium_ = static_cast<Medium>(i);
        }
        if (output_ == "-") {
            medium_ = medium_.value_or(Medium::svg);
            return {};
        }
        if (!medium_) {
            return fmt::format("{} does not end in {}; rename it, or give --to", quote(output_),
                               listed(medium_endings));
        }
        for (const std::string& input : {path_, art_path_}) {
            if (const Result<void> safe = refuse_to_replace(input, output_); !safe)
                return safe.error().message;
        }
        return {};
    }

    std::string misplaced_flag(bool is_a_scene) const {
        const bool is_played = is_a_scene && medium_ == Medium::html;
        if (!is_a_scene && (step_ || scene_flags_.sets_values()))
            return "--step and --set are for scenes, and this is a file of shapes";
        if (is_a_scene && (!body_.empty() || arrangement_ != draw::Arrangement::automatic))
            return "--body and --layout are for files of shapes, and this is a scene";
        if (!is_played && (steps_ || !only_.empty()))
            return "--steps and --only are for a scene's .html page; a picture takes --step";
        if (is_played && !art_path_.empty()) return "--over is for pictures, not a scene's page";
        if (arrangement_ == draw::Arrangement::sheet && (region_ || !art_path_.empty()))
            return "a sheet takes neither --region nor --over; choose one body with --body";
        return {};
    }

    Result<draw::Brief> make_brief(YAxis y_axis) const {
        draw::Brief brief{input_name(path_), region_, {}, arrangement_};
        if (art_path_.empty()) return brief;
        const Result<FileView> bytes = view_input(art_path_);
        if (!bytes) return bytes.error();
        Result<ColorImage> image = decode_color_png(bytes->bytes(), input_name(art_path_));
        if (!image) return image.error();
        const Vec2 size = scale_.value_or(1) * Vec2{static_cast<double>(image->width),
                                                    static_cast<double>(image->height)};
        if (std::max(size.x, size.y) > limits::coordinate)
            return Error{Errc::invalid_argument, "at this --scale the image reaches beyond 1e9"};
        const Vec2 least{0, y_axis == YAxis::up ? -size.y : 0};
        brief.art = {*std::move(image), {least, least + size}};
        return brief;
    }

    Exit save(const Result<std::string>& bytes) const {
        const Result<void> written = bytes ? write_output(output_, *bytes) : bytes.error();
        return written ? Exit::done : fail(written.error());
    }

    Exit save_picture(const draw::Picture& picture) const {
        if (medium_ == Medium::png) return save(draw::to_png(picture));
        const Result<std::string> svg = draw::to_svg(picture);
        return save(svg && medium_ == Medium::html ? draw::still_page(picture.title, *svg) : svg);
    }

    /// A native file is in the user's units already, so only another tool's is scaled.
    Result<Inspection> read_shapes(std::string_view content, const CheckOptions& check) const {
        const std::string_view format = format_.empty() ? format_of(content, path_).name : format_;
        const bool is_native = std::ranges::any_of(
            formats(), [&](const FormatInfo& info) { return info.native && info.name == format; });
        if (is_native && scale_ && art_path_.empty())
            warn("shapes in shapekit's own formats are drawn without --scale");
        return inspect(content, input_name(path_),
                       {check, body_, is_native ? 1 : scale_.value_or(1), format_, threads_,
                        shape_flags_.importing()});
    }

    Exit render_shapes(std::string_view content, const CheckOptions& check) const {
        const Result<Inspection> file = read_shapes(content, check);
        if (!file) return fail(file.error());
        for (const SitedFinding& flaw : file->flaws) report({flaw.finding});
        const Bounds extent = draw::extent_of(file->asset);
        if (draw::is_empty(extent))
            return fail(
                {Errc::invalid_input, input_name(path_) + " has no shape that can be drawn"});

        Result<draw::Brief> brief = make_brief(file->asset.y_axis);
        if (!brief) return fail(brief.error());
        if (const auto& art = brief->art) warn_if_out_of_line(extent, art->box);
        const Exit saved = save_picture(draw::shapes_picture(*file, *std::move(brief)));
        // Such an error may have cost the picture a shape.
        const bool is_doubtful = std::ranges::any_of(file->flaws, [](const SitedFinding& flaw) {
            return flaw.finding.severity == Severity::error &&
                   (!flaw.site || flaw.finding.rule == Rule::non_finite);
        });
        return saved == Exit::done && is_doubtful ? Exit::at_fault : saved;
    }

    Exit render_scene(std::string_view content, const CheckOptions& check) const {
        const Result<Scene> scene = scene_flags_.build(std::string(content), path_, check, output_);
        if (!scene) return fail(scene.error());
        const Result<Simd> simd = simd_from_environment();
        if (!simd) return fail(simd.error());
        Result<World> world = scene->start({threads_, *simd, true});
        if (!world) return fail(world.error());
        const YAxis y_axis = check.y_axis.value_or(YAxis::up);
        if (medium_ == Medium::html) return play(*scene, *world, y_axis);

        Result<draw::Brief> brief = make_brief(y_axis);
        if (!brief) return fail(brief.error());
        const Result<draw::Picture> picture =
            draw::scene_picture(*scene, *world, step_.value_or(0), y_axis, *std::move(brief));
        return picture ? save_picture(*picture) : fail(picture.error());
    }

    /// A run that fails is still written, as far as it came.
    Exit play(const Scene& scene, World& world, YAxis y_axis) const {
        const WorldSettings& settings = scene.settings();
        Selection selection;
        selection.set_patterns(
            only_, world,
            {.emitter_count = scene.emitter_count(),
             .has_terrain = settings.view == View::map || !settings.terrain.points.empty()});
        Expectations expectations(scene);
        draw::Recording recording(scene, world);
        Result<void> stepped;
        const auto play_to = [&](std::uint64_t last) {
            while (stepped && world.step_count() < last) {
                stepped = world.step();
                if (!stepped) return;
                expectations.watch(world);
                recording.watch(selection.of(world.events()));
            }
        };
        draw::Recording::Ending ending{y_axis, region_, step_.value_or(0)};
        play_to(steps_.value_or(scene.steps()));
        if (stepped) ending.expectations = expectations.results(world);
        if (!steps_) play_to(step_.value_or(0));  // Opening at a later step changes no verdict.
        if (!stepped) ending.failure = stepped.error().message;
        const Result<std::string> run = recording.finish(ending);
        for (const std::string& omission : recording.notes()) note(omission);
        const Exit saved = save(run ? draw::playback_page(input_name(path_), *run) : run);
        return saved == Exit::done && !stepped ? fail(stepped.error()) : saved;
    }

    std::string path_;
    std::string output_;
    std::optional<Medium> medium_;
    std::optional<Bounds> region_;
    std::string art_path_;
    std::optional<double> scale_;
    std::optional<std::uint64_t> step_;
    std::optional<std::uint64_t> steps_;
    SceneFlags scene_flags_;
    std::vector<std::string> only_;
    std::string body_;
    draw::Arrangement arrangement_ = draw::Arrangement::automatic;
    std::string format_;
    int threads_ = 0;
    ShapeFlags shape_flags_;
};

}  // namespace

std::unique_ptr<Command> render_command() { return std::make_unique<Render>(); }

}  // namespace shapekit::tool
