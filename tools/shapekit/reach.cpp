#include <fmt/core.h>
#include <shapekit/reach.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>

#include "command.h"
#include "inputs.h"
#include "output.h"
#include "pictures.h"
#include "progress_bar.h"

namespace shapekit::tool {
namespace {

/// To a thousandth, which hides how far a body rests in its floor.
std::string position_text(Vec2 at) {
    const auto rounded = [](double x) { return std::round(1000 * x) / 1000 + 0.0; };
    return fmt::format("({:.6g}, {:.6g})", rounded(at.x), rounded(at.y));
}

std::string position_json(Vec2 at) { return fmt::format("[{}, {}]", at.x + 0.0, at.y + 0.0); }

std::string way_text(const Way& way) {
    const auto jumps = std::ranges::count(way.actions, true, &WayAction::is_jump);
    return fmt::format("{:.2f} s, {}", way.time, counted(static_cast<std::size_t>(jumps), "jump"));
}

std::string way_json(const Way& way) {
    return fmt::format(R"("time": {}, "actions": {})", way.time, to_json(way.actions));
}

std::string target_json(const ReachTarget& target) {
    const std::string head =
        fmt::format(R"({{"name": {}, "reached": {}, )", json_string(target.name), target.reached);
    if (target.reached) return head + way_json(target.way) + '}';
    return head +
           fmt::format(
               R"("time": null, "actions": [], "nearest": {{"distance": {}, "position": {}, {}}}}})",
               target.distance, position_json(target.way.end), way_json(target.way));
}

std::string fall_json(const LevelFall& fall) {
    return fmt::format(R"({{"from": {}, {}}})", position_json(fall.path.front()),
                       way_json(fall.way));
}

void print_reach_json(const Reachability& reach) {
    const auto print_list = [](std::string_view head, const auto& items, const auto& item_json) {
        print(head);
        for (std::size_t i = 0; i < items.size(); ++i)
            print((i == 0 ? "\n  " : ",\n  ") + item_json(items[i]));
    };
    print_list(R"({"targets": [)", reach.targets, target_json);
    print_list("],\n \"falls\": [", reach.falls, fall_json);
    print_list("],\n \"notes\": [", reach.notes, json_string);
    print("]}\n");
}

void print_reach_text(const Reachability& reach, const std::string& file, bool falls_fail) {
    const auto print_row = [](std::string_view word, TextStyle style, const std::string& rest) {
        print(fmt::format("{} {}\n", styled(fmt::format("{:<8}", word), style), rest));
    };
    std::size_t width = 0;
    for (const ReachTarget& target : reach.targets) width = std::max(width, target.name.size());
    for (const ReachTarget& target : reach.targets) {
        const std::string name =
            fmt::format("{:<{}}  ", terminal_text(target.name), std::min<std::size_t>(width, 32));
        if (target.reached) {
            print_row("reached", TextStyle::green, name + way_text(target.way));
        } else {
            print_row("missed", TextStyle::red,
                      name + fmt::format("no way found; nearest {:.3g} away, at {}",
                                         target.distance, position_text(target.way.end)));
        }
    }
    for (const LevelFall& fall : reach.falls) {
        print_row("fall", falls_fail ? TextStyle::red : TextStyle::yellow,
                  "out of the level from " + position_text(fall.path.front()));
    }
    print(fmt::format("{}: {} of {} reached, {}.\n", terminal_text(file),
                      std::ranges::count(reach.targets, true, &ReachTarget::reached),
                      counted(reach.targets.size(), "target"),
                      counted(reach.falls.size(), "fall")));
}

class ReachCommand final : public Command {
public:
    About about() const override {
        return {
            "reach",
            "Find whether the player can walk and jump to each target",
            {"shapekit reach level.tscn --player Player --speed 300 --jump 700 -o ways.png",
             "shapekit reach level.scene.yaml --player hero --speed 5 --jump 8 --expect no-falls",
             "shapekit reach level.scene.yaml --player hero --speed 5 --jump 8 --to flag \\\n"
             "      --avoid 'spike*' --replay way.scene.yaml"}};
    }

    void describe(Options& options) override {
        options.argument("SCENE", path_, "A scene, or another tool's level; - for stdin");
        options.text("--player", "NAME", options_.player, "The body that walks and jumps")
            .required = true;
        options
            .positive("--speed", "V", options_.speed, "Its top speed, on the ground and in the air")
            .required = true;
        options.add({.names = "--jump",
                     .placeholder = "V",
                     .help = "Its upward speed as it jumps; 0 if it cannot",
                     .take =
                         [this](const std::string& given) {
                             options_.jump = parse_number(given).value_or(-1);
                             return options_.jump >= 0
                                        ? ""
                                        : quote(given) + " is not a number of 0 or more";
                         },
                     .required = true});
        options.texts("--to", "GLOB", options_.to,
                      "The targets (default: the sensors); may be repeated");
        options.texts("--avoid", "GLOB", options_.avoid, "What it must not touch; may be repeated");
        options.choice("--expect", no_falls_, {{"no-falls", true}},
                       "Also fail if it can fall out of the level");
        options.text("-o,--output", "OUT", picture_, "Also draw what was found, as .png or .svg");
        describe_region(options, drawing_.region);
        options.text("--replay", "OUT", replay_, "Save a scene in which it takes the longest way");
        options.choice("--format", json_, {{"text", false}, {"json", true}}, "How to print it");
        scene_flags_.describe(options);
        describe_imports(options, importing_);
        options.threads(options_.threads);
        shape_flags_.describe(options);
    }

    Exit run() override {
        const std::optional<PictureFormat> format = picture_format_of(picture_);
        if (!picture_.empty() && !format)
            return usage_error(quote(picture_) + " does not end in .png, .svg or .html");
        if (drawing_.region && !format) return usage_error("--region is for the picture; give -o");
        if (replay_ == "-") return usage_error("--replay needs a file: stdout has the report");
        drawing_.format = format.value_or(PictureFormat::svg);
        drawing_.title = input_name(path_);

        const Result<SceneFile> file = parse();
        const Result<Scene> scene = file ? scene_flags_.build(*file) : file.error();
        const Result<Reachability> reach = scene ? search(*scene) : scene.error();
        if (!reach) return fail(reach.error());
        for (const std::string& warning : reach->warnings) warn(warning);
        for (const std::string& each : reach->notes) note(each);
        Listener().tell([&] {
            json_ ? print_reach_json(*reach)
                  : print_reach_text(*reach, input_name(path_), no_falls_);
            flush_output();
        });
        if (const Result<void> saved = save(*file, *scene, *reach); !saved)
            return fail(saved.error());
        const bool is_met = std::ranges::all_of(reach->targets, &ReachTarget::reached) &&
                            (!no_falls_ || reach->falls.empty());
        return is_met ? Exit::done : Exit::at_fault;
    }

private:
    Result<SceneFile> parse() {
        Result<std::string> content = read_input(path_, max_scene_bytes);
        if (!content) return content.error();
        const Result<CheckOptions> check = shape_flags_.projects().check_options(path_);
        if (!check) return check.error();
        return SceneFlags::parse(*std::move(content), path_,
                                 {.check = *check, .importing = importing_});
    }

    Result<Reachability> search(const Scene& scene) {
        const Result<void> safe =
            shape_flags_.check_outputs(path_, scene.files(), {picture_, replay_});
        if (!safe) return safe.error();
        ProgressBar bar;
        ReachOptions options = options_;
        options.simd = *simd_from_environment();
        options.progress = [&](const ReachProgress& now) {
            bar.show(now.explored,
                     fmt::format("{} of {} reached", now.reached, counted(now.targets, "target")));
        };
        return find_ways(scene, options);
    }

    Result<void> save(const SceneFile& file, const Scene& scene, const Reachability& reach) const {
        if (!picture_.empty()) {
            const Result<Drawing> drawing = draw_reach(scene, reach, drawing_);
            Result<void> written =
                drawing ? write_file(picture_, drawing->content) : drawing.error();
            if (!written) return written;
        }
        if (replay_.empty()) return {};
        const Result<std::string> text =
            replay_scene(file, scene_flags_.overrides(), reach, replay_);
        return text ? write_file(replay_, *text) : text.error();
    }

    std::string path_;
    ReachOptions options_{.threads = 0};
    bool no_falls_ = false;
    bool json_ = false;
    std::string picture_;
    std::string replay_;
    DrawOptions drawing_;
    SceneFlags scene_flags_;
    ImportOptions importing_;
    ShapeFlags shape_flags_;
};

}  // namespace

std::unique_ptr<Command> reach_command() { return std::make_unique<ReachCommand>(); }

}  // namespace shapekit::tool
