#include <shapekit/scene.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <sstream>

#include "dynamics/mass.h"
#include "geometry/vector.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"
#include "support/skip.h"

// Scenes are run here and, exported, in real engines, by the programs in engines/.

namespace shapekit::test {
namespace {

/// Of a dynamic body. The points are its centre of mass.
struct Fate {
    double mass = 0;
    Vec2 start;
    Vec2 end;
    double size = 0;  ///< Its radius of gyration.
};
using Fates = std::map<std::string, Fate>;

std::string engine_file(std::string_view name) {
    return source_path("tests/formats/engines") / name;
}

/// Lopsided bodies of overlapping shapes and several densities, each on a foot that it lands on.
std::string seeded_bodies(unsigned seed) {
    std::mt19937 random(seed);
    const auto draw = [&](double least, double most) {
        return least + (most - least) * static_cast<double>(random() % 1000) / 1000;
    };
    std::string shapes = "  floor: {text: box 200 4 60 -2 1 1 0}\n";
    std::string bodies = "  - {name: floor, shape: floor, type: static}\n";
    for (int i = 0; i < 12; ++i) {
        const double x = draw(-2, 2);
        shapes +=
            fmt::format("  s{}:\n    parts:\n      - {{text: box 3 0.4 {} 0.2 1 1 0}}\n", i, x);
        for (int part = 0; part <= i % 4; ++part) {
            const double u = x + draw(-0.7, 0.7);
            const double v = draw(0.55, 0.9);
            const double r = draw(0.2, 0.35);
            const std::array texts{
                fmt::format("circle {} {} {}", r, u, v),
                fmt::format("box 0.7 {} {} {} 1 1 {}", r, u, v, draw(-1.5, 1.5)),
                fmt::format("poly 3 {} {} 1 1 0 -0.4 -0.3 0.5 -0.3 {} 0.6", u, v, r),
                fmt::format("box 0.5 {} {} {} 1 1 0 circle {} {} {} circle {} {} {}", 2 * r, u, v,
                            r, u - 0.25, v, r, u + 0.25, v)};
            shapes += fmt::format("      - {{text: {}, density: {}, sensor: {}}}\n",
                                  texts.at(random() % 4), 1 + random() % 3, random() % 6 == 0);
        }
        bodies +=
            fmt::format("  - {{name: b{0}, shape: s{0}, position: [{1}, 0.4], angle: {2}{3}}}\n", i,
                        10 * i, draw(-0.04, 0.04), i % 5 == 4 ? ", mass: 7" : "");
    }
    return "duration: 3\nshapes:\n" + shapes + "bodies:\n" + bodies;
}

Fates fates_here(const std::string& path, std::uint64_t steps) {
    const Scene scene = *load_scene(path);
    World world = *scene.start();
    while (world.step_count() < steps) REQUIRE(world.step());
    Fates fates;
    for (BodyId id = 0; id < scene.body_count(); ++id) {
        const BodySettings body = scene.body(id);
        if (body.type != BodyType::dynamic) continue;
        const BodyMass mass = Weigher().weigh({.shape = body.shape,
                                               .density = body.density,
                                               .mass = body.mass,
                                               .sensor = body.sensor,
                                               .shape_materials = body.shape_materials,
                                               .center_of_mass = body.center_of_mass});
        const auto center = [&](const Pose& pose) {
            return pose.position + Rotation::of(pose.angle)(mass.center);
        };
        fates[body.name] = {mass.mass, center(body.pose), center(world.state(id).pose),
                            std::sqrt(1 / mass.inverse_inertia / mass.mass)};
    }
    return fates;
}

/// Exports a scene and runs it elsewhere.
class EngineTrial {
public:
    EngineTrial(const std::string& scene, std::string_view output, double scale,
                const std::vector<std::string>& flags = {})
        : scale_(scale) {
        const std::string path = folder.write("a.scene.yaml", scene);
        steps = load_scene(path)->steps();
        here = fates_here(path, steps);
        std::vector<std::string> words{"convert",           path,      "-o",
                                       folder.path(output), "--scale", fmt::format("{}", scale)};
        words.insert(words.end(), flags.begin(), flags.end());
        const Outcome converted = run_tool(words);
        warnings = converted.err;
        INFO(warnings);
        REQUIRE(converted.code == 0);
    }

    /// `flip` is -1 if y points down there.
    void run(const std::vector<std::string>& words, double flip,
             const std::string& variable = "A=") {
        const Outcome ran = run_program(
            words, {.environment = {variable, "HOME=" + folder.path()}, .cpu_seconds = 60});
        INFO(ran.out << ran.err);
        for (const std::string& line : lines_in(ran.out)) {
            std::string mark;
            std::string name;
            Fate fate;
            std::istringstream(line) >> mark >> name >> fate.mass >> fate.start.x >> fate.start.y >>
                fate.end.x >> fate.end.y;
            if (mark == "@") take(name, fate, flip);
        }
        REQUIRE(there.size() == here.size());
    }

    void take(const std::string& name, Fate fate, double flip) {
        for (Vec2* point : {&fate.start, &fate.end})
            *point = Vec2{point->x, flip * point->y} / scale_;
        there[name] = fate;
    }

    /// Bodies whose names start with one of `unplaced` may end elsewhere.
    void check(double distance, const std::vector<std::string_view>& unplaced = {}) const {
        for (const auto& [name, own] : here) {
            const Fate& other = there.at(name);
            CAPTURE(name, own.end.x, own.end.y, other.end.x, other.end.y);
            CHECK_THAT(other.mass, WithinRel(own.mass, 1e-3));
            CHECK(length(other.start - own.start) <= 1e-3 * own.size);
            const auto names_it = [&key = name](std::string_view each) {
                return key.starts_with(each);
            };
            if (std::ranges::none_of(unplaced, names_it))
                CHECK(length(other.end - own.end) <= distance);
        }
    }

    TempFolder folder;
    std::uint64_t steps = 0;
    std::string warnings;
    Fates here;
    Fates there;

private:
    double scale_;
};

std::vector<std::string> trial_scenes() {
    return {seeded_bodies(1), seeded_bodies(2), file_bytes(engine_file("joints.scene.yaml")),
            file_bytes(engine_file("surfaces.scene.yaml"))};
}

bool has_program(const std::string& name) {
    if (run_program({"sh", "-c", "command -v " + name}).code == 0) return true;
    skip_without(name);
    return false;
}

/// What compiles a program with Box2D 3; nothing if it is absent.
Lines box2d_flags() {
    const std::filesystem::path file = tool_path().parent_path() / "box2d3_flags.txt";
    if (exists(file)) return lines_in(file_bytes(file));
    skip_without("Box2D 3");
    return {};
}

void run_in_box2d(EngineTrial& trial, bool as_cpp = false) {
    const std::string program = trial.folder.path("run");
    Lines words{
        as_cpp ? "c++" : "cc",      as_cpp ? "-xc++" : "-std=c11", "-Wall",  "-Wextra", "-Werror",
        "-I" + trial.folder.path(), engine_file("box2d.c"),        "-xnone", "-o",      program};
    std::ranges::copy(box2d_flags(), std::back_inserter(words));
    REQUIRE_THAT(run_program(words).err, Catch::Equals(""));
    trial.run({program, std::to_string(trial.steps)}, 1);
}

void run_in_love(EngineTrial& trial) {
    trial.folder.write("conf.lua", file_bytes(engine_file("love.lua")));
    trial.folder.write("main.lua", "");
    trial.run({"love", trial.folder.path(), std::to_string(trial.steps)}, -1);
}

/// Boxes that slide, at many speeds, over a floor of 160 tiles, each a body, of two surfaces.
std::string tiled_floor() {
    std::string text = R"(duration: 3
shapes:
  tile: {text: box 0.5 0.5 0 -0.25 1 1 0}
  crate: {text: box 0.8 0.8 0 0.4 1 1 0}
x-tiles: &tiles {shape: tile, type: static, belongs_to: all, collides_with: all}
bodies:
  - {<<: *tiles, name: stone, repeat: {count: 80, offset: [1, 0]}}
  - {<<: *tiles, name: ice, position: [0.5, 0], friction: 0.1, repeat: {count: 80, offset: [1, 0]}}
)";
    for (int i = 1; i <= 12; ++i)
        text += fmt::format(
            "  - {{name: c{0}, shape: crate, position: [1.{0}, 0], velocity: [{0}, 0], friction: "
            "0, "
            "gravity_scale: 10, fixed_rotation: true, belongs_to: [{0}], collides_with: [{0}]}}\n",
            i);
    return text;
}

}  // namespace

TEST_CASE("Godot's and Unity's exports read back, and run as they did", "[export]") {
    const bool is_godot = GENERATE(true, false);
    const std::string scene = GENERATE(from_range(trial_scenes()));
    const char* output = is_godot ? "level.tscn" : "level.prefab";
    EngineTrial trial(scene, output, is_godot ? 100 : 1);
    const std::string back = trial.folder.write(
        "back.scene.yaml",
        fmt::format("gravity: [0, {}]\nrate: 60\nlevels: [{}]", is_godot ? -1000 : -10, output));
    CAPTURE(output, trial.warnings);
    for (const auto& [name, fate] : fates_here(back, trial.steps)) trial.take(name, fate, 1);
    REQUIRE(trial.there.size() == trial.here.size());
    if (is_godot) {
        trial.check(0.02, {"new_rope", "new_flap", "new_piston", "new_weak"});
    } else {
        trial.check(0.02, {"jumper"});
    }
}

TEST_CASE("exports behave in Box2D 3 as they do here", "[export][may-skip]") {
    if (box2d_flags().empty()) return;
    const auto scene = static_cast<std::size_t>(GENERATE(0, 1, 2, 3));
    EngineTrial trial(trial_scenes().at(scene), "level.box2d.h", scene == 1 ? 32 : 1);
    run_in_box2d(trial, scene == 0);
    trial.check(0.03);
    CHECK_THAT(trial.warnings, Catch::Equals(""));
}

TEST_CASE("with outlines, nothing snags on a tile floor in Box2D 3", "[export][may-skip]") {
    if (box2d_flags().empty()) return;
    EngineTrial trial(tiled_floor(), "level.box2d.h", 1, {"--outlines"});
    run_in_box2d(trial);
    trial.check(0.01);

    EngineTrial seamed(tiled_floor(), "level.box2d.h", 1);
    run_in_box2d(seamed);
    CHECK(std::ranges::any_of(seamed.here, [&](const auto& own) {
        return seamed.there.at(own.first).end.x < own.second.end.x - 1;
    }));
}

TEST_CASE("exports behave in LOVE as they do here", "[export][may-skip]") {
    if (!has_program("love")) return;
    const double scale = GENERATE(1, 32);
    for (const std::string& scene : trial_scenes()) {
        EngineTrial trial(scene, "level.lua", scale);
        run_in_love(trial);
        trial.check(0.04);
        CHECK_THAT(trial.warnings, Catch::Equals(""));
    }
    EngineTrial floor(tiled_floor(), "level.lua", scale, {"--outlines"});
    run_in_love(floor);
    floor.check(0.04);
}

TEST_CASE("exports behave in Phaser as they do here", "[export][may-skip]") {
    const auto modules = node_modules("phaser");
    if (!modules || !has_program("node")) return;
    EngineTrial trial(seeded_bodies(GENERATE(1U, 2U)), "level.matter.json", 100);
    trial.run({"node", engine_file("phaser.js"), trial.folder.path("level.matter.json"),
               std::to_string(trial.steps), "1000"},
              -1, "NODE_PATH=" + modules->string());
    trial.check(0.04);
}

TEST_CASE("exports behave in Godot 3 as they do here", "[export][may-skip]") {
    if (!has_program("godot3-server")) return;
    EngineTrial trial(GENERATE(from_range(trial_scenes())), "level.tscn", 100);
    trial.folder.write("project.godot", "[physics]\n2d/default_gravity=1000\n");
    trial.folder.write("run.gd", file_bytes(engine_file("godot.gd")));
    trial.run({"godot3-server", "--path", trial.folder.path(), "--fixed-fps", "60", "-s", "run.gd"},
              -1, fmt::format("STEPS={}", trial.steps));
    trial.check(0.04, {"new_"});
}

}  // namespace shapekit::test
