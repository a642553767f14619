// A program written against release 0.2, which must build and pass with every later one. It uses
// what 0.1 did not have, and writes only in the folder that it is given.

#include <shapekit/asset.h>
#include <shapekit/batch.h>
#include <shapekit/compare.h>
#include <shapekit/convert.h>
#include <shapekit/draw.h>
#include <shapekit/expectations.h>
#include <shapekit/files.h>
#include <shapekit/info.h>
#include <shapekit/inspect.h>
#include <shapekit/joint.h>
#include <shapekit/material.h>
#include <shapekit/plot.h>
#include <shapekit/project.h>
#include <shapekit/query_input.h>
#include <shapekit/reach.h>
#include <shapekit/run.h>
#include <shapekit/scene.h>
#include <shapekit/settings.h>
#include <shapekit/text.h>
#include <shapekit/trace.h>
#include <shapekit/validate.h>
#include <shapekit/world.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <stdexcept>

using namespace shapekit;

namespace {

using Strings = std::vector<std::string>;

void expect(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

void must(const Result<void>& result) {
    if (!result) throw std::runtime_error(result.error().message);
}

bool about(double a, double b, double within = 1e-6) { return std::abs(a - b) <= within; }

bool has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

Compound solid(const char* text) { return load_content(text, "a.shape")->bodies.at(0).compound; }

Compound crate() { return solid("box 1 1 0 0 1 1 0"); }

void step(World& world, int count) {
    for (int i = 0; i < count; ++i) must(world.step());
}

void use_files(const std::string& folder) {
    const std::string path = folder + "/note.txt";
    must(write_file(path, "hello"));
    expect(*read_file(path, max_file_bytes) == "hello" && !read_file(path, 2), "read_file");
    expect(view_of(read_file(path, max_scene_bytes))->bytes() == "hello", "view_of");
    std::FILE* stream = std::fopen(path.c_str(), "rb");
    expect(stream != nullptr, "fopen");
    const Result<std::string> streamed = read_stream(stream, "note");
    expect(std::fclose(stream) == 0 && *streamed == "hello", "read_stream");
    expect(input_name("-") == "<stdin>", "input_name");
    expect(!check_outputs(Strings{path}, Strings{folder + "/./note.txt"}), "check_outputs");
}

void escape_text() {
    expect(json_string("a\"") == R"("a\"")" && xml_text("<") == "&lt;", "json_string, xml_text");
    expect(!has(terminal_text("a\nb"), "\n") && csv_field("a,b") == "\"a,b\"", "csv_field");
    expect(to_string(Location{"a.shape", 2, 3}) == "a.shape:2:3", "to_string");
    expect(parse_number("1.5f") == 1.5 && parse_integer("1e3") == 1000, "parse_number");
    expect(number_text(0.1) == "0.1", "number_text");
}

void word_text() {
    const std::vector<std::string_view> words = split_at("ball,crate", ',');
    expect(listed(words) == "ball or crate" && counted(2, "file") == "2 files", "listed, counted");
    expect(nearest("bal", words) == "ball" && has(suggestion("bal", words), "ball"), "nearest");
    expect(quote(lower_case("Ball")) == "'ball'", "quote, lower_case");
}

void import_shapes() {
    const Asset asset = read_asset(*read_file("pack.shapeb"), "pack.shapeb")->asset;
    const Material& belt = asset.bodies.at(0).material;
    expect(asset.version == 2 && belt.one_way && belt.surface_velocity, "Material");
    const ImportOptions rock{.values = {"rock"}, .level = "Depths", .solid = true};
    expect(load_file("caves.ldtk", {.importing = rock})->bodies.size() == 2, "values");
    const ImportOptions frames{.grid = Vec2{32, 32}, .origin = "bottom"};
    expect(load_file("frames.png", {.importing = frames})->bodies.size() == 4, "grid");

    const Settings settings = *load_settings("settings.yaml");
    const Include& maps = settings.check.include->at(1);
    expect(maps.scale == 0.5 && !maps.folder.empty() && !settings.baseline.empty(), "Include");
    const Loaded whole = *load_file("map.tmx", {.check = settings.check, .has_scale = true});
    expect(whole.bodies.at(0).compound.bounds().max.x == 192, "has_scale");

    const char* cracked = "box 4 1 2 0 1 1 0  box 4 1 6.05 0 1 1 0";
    const Finding crack = validate_content(cracked, "a.shape", {.gap = 0.1, .lip = 0.1})->at(0);
    expect(crack.rule == Rule::gap && crack.point && !crack.subject.empty(), "gap");
    const std::string map = *read_file("map.tmx");
    expect(is_level(map, "map.tmx") && inspect(map, "map.tmx")->files.empty(), "is_level");
    const SceneFile walls = *SceneFile::parse(map, "map.tmx")->importing({.layers = {"walls"}}, 2);
    expect(walls.build()->body_count() == 6, "importing");
}

void check_project(const std::string& folder) {
    Projects projects({.config = "settings.yaml", .lip = 3});
    const Project& project = projects.of("map.tmx");
    expect(project.settings->check.lip == 3 && projects.options().lip == 3, "Projects");
    expect(projects.check_options("map.tmx")->gap == 4, "check_options");
    const Validation known = *validate_paths(Strings{"flawed.tscn"}, projects, {.threads = 2});
    expect(known.accepted == 2U && known.gone.empty(), "baseline");

    Projects plain;
    const Strings flawed{"flawed.shape"};
    const CheckedFile file = validate_paths(flawed, plain, {.fix = FixMode::diff})->files.at(0);
    expect(file.repaired == 1 && has(file.output, "+poly") && !file.error, "FixMode");
    const std::string baseline = folder + "/baseline.json";
    expect(static_cast<bool>(validate_paths(flawed, plain, {.write_baseline = baseline})), "write");
    const FileReader mended = [](const std::string& /*path*/) -> Result<FileView> {
        return FileView("circle 1 0 0", nullptr);
    };
    const Validation now = *validate_paths(flawed, plain, {.reader = mended, .baseline = baseline});
    expect(now.gone.size() == 1 && now.gone[0].rule == "winding", "RecordedFinding");

    const MeasuredBody wedge = measure_file("flawed.shape", plain)->bodies.at(0);
    expect(about(wedge.mass.area, 0.5) && wedge.bounds.max == Vec2{1, 1}, "measure_file");
}

void convert_and_compare(const std::string& folder) {
    Projects projects;
    const std::string doubled = folder + "/doubled.shapeb";
    const Conversion conversion = plan_conversion(Strings{"flawed.shape"}, projects,
                                                  {.output = doubled,
                                                   .load = {.scale = 2},
                                                   .repair = Repair::fixable,
                                                   .depfile = doubled + ".d",
                                                   .asset_version = 2,
                                                   .max_pieces = 1});
    expect(conversion.errors.empty() && conversion.files.size() == 2, "plan_conversion");
    must(write_conversion(conversion));
    const Conversion listing = plan_conversion(
        Strings{"rig.scene.yaml"}, projects, {.output = "-", .template_file = "list.txt.mustache"});
    expect(has(listing.files.at(0).content, "joint axle"), "template_file");
    const Conversion chains = plan_conversion(Strings{"map.tmx"}, projects,
                                              {.output = "-", .format = "love", .outlines = true});
    expect(has(chains.files.at(0).content, "newChainShape"), "outlines");

    const Comparison comparison =
        *compare_files("flawed.shape", doubled, projects, {.within = 0.1});
    const BodyChange& change = comparison.bodies.at(0);
    expect(change.status == BodyStatus::changed && name(change.status) == "changed", "BodyStatus");
    expect(about(change.area_added, 1.5) && about(change.shift, 1, 0.01), "compare_files");
    expect(has(draw_comparison(comparison)->content, "<svg"), "draw_comparison");
}

void ask_files() {
    const FileColliders file = *read_colliders("circle 1 0 0", "a.shape", {.at = {{5, 0}}});
    const std::optional<ColliderHit> hit = first_hit(file.bodies.colliders, {0, 0}, {8, 0});
    expect(!file.is_scene && hit && about(hit->hit.fraction, 0.5), "read_colliders");
    int lines = 0;
    const QueryTaker count = [&](const Result<Query>& query, const Location& /*place*/) {
        lines += query ? 1 : 0;
        return true;
    };
    must(read_queries(R"({"a": "circle 1 0 0", "b": "circle 1 3 0"})", "a.jsonl", {}, count));
    expect(lines == 1, "read_queries");
}

void change_bodies() {
    World world = *World::create({.gravity = Vec2{}, .simd = Simd::avx512});
    const BodyId box =
        *world.add({.shape = crate(), .center_of_mass = Vec2{0.25, 0}, .inertia = 1});
    expect(about(world.center_of_mass(box).x, 0.25), "center_of_mass");
    must(world.set_mass(box, 2));
    expect(about(world.mass(box), 2) && about(world.inertia(box), 2), "set_mass");
    must(world.apply_impulse(box, {2, 0}));
    must(world.apply_force(box, {120, 0}, world.center_of_mass(box)));
    must(world.apply_torque(box, 120));
    step(world, 1);
    expect(about(world.state(box).velocity.x, 2, 1e-3), "apply_impulse, apply_force");
    expect(about(world.state(box).angular_velocity, 1, 1e-3), "apply_torque");

    const Snapshot saved = world.snapshot();
    must(world.set_velocity(box, {}, 0));
    must(world.set_pose(box, {{9, 0}}));
    must(world.set_shape(box, solid("circle 1 0 0"), {{.friction = 0}}));
    must(world.set_filter(box, {.belongs_to = group_mask(2)}));
    step(world, 1);
    expect(about(world.state(box).pose.position.x, 9), "set_pose, set_velocity");
    expect(world.shape(box).pieces()[0].is_circle(), "set_shape");
    expect(world.filter(box).belongs_to == group_mask(2), "set_filter");
    world.remove(box);
    expect(world.alive_count() == 0, "alive_count");
    must(world.restore(saved));
    expect(world.alive_count() == 1 && world.step_count() == saved.step_count(), "restore");
}

void search_world() {
    World world = *World::create();
    const BodyId wall = *world.add({.shape = crate(), .type = BodyType::fixed, .pose = {{4, 0}}});
    const std::optional<BodyHit> ray = world.cast_ray({0, 0}, {7, 0}, {.as = Filter{}});
    expect(ray && ray->body == wall && about(ray->fraction, 0.5), "cast_ray");
    const std::optional<BodyHit> slide = world.cast_shape(crate(), {}, {6, 0}, {.sensors = false});
    expect(slide && about(slide->fraction, 0.5) && about(slide->normal.x, -1), "cast_shape");
    expect(world.bodies_at({4, 0}) == std::vector{wall}, "bodies_at");
    expect(world.bodies_in(crate(), {{4, 0}}, {.except = wall}).empty(), "except");
    expect(world.bodies_in(Bounds{{0, 0}, {9, 9}}, {.groups = group_mask(1)}).size() == 1,
           "groups");
}

void ride_a_lift() {
    World world = *World::create();
    const BodyPath up{.points = {{0, 0}, {0, 1}}, .speed = 1, .wait = 1, .loop = PathLoop::bounce};
    *world.add({.shape = solid("box 1 1 -5 0 1 1 0  box 1 1 0 0 1 1 0"),
                .type = BodyType::kinematic,
                .one_way = {0, 1},
                .surface_velocity = {1, 0},
                .shape_materials = {{}, {.friction = 0}},
                .path = up});
    const BodyId hero = *world.add({.shape = crate(),
                                    .pose = {{0, 1}},
                                    .kind = Kind::player,
                                    .step_height = 0.2,
                                    .max_slope = 0.8});
    while (world.events().empty() && world.step_count() < 9) step(world, 1);
    expect(!world.events().empty() && world.events()[0].shape_a == 1, "shape_a");
    step(world, 100);
    expect(world.state(hero).standing && about(world.state(hero).pose.position.y, 2, 0.05), "path");
}

struct Switch : GameObject {
    void update(const Tick& /*tick*/) override {
        set_motor(0, JointMotor{.speed = 2, .max_force = 99});
        remove_joint(1);
    }
};

void join_bodies() {
    World world = *World::create();
    const BodyId sail = *world.add({.shape = crate(), .object = std::make_shared<Switch>()});
    const BodyId lamp = *world.add({.shape = crate(), .pose = {{3, 0}}});
    const JointId hub = *world.add_joint({.name = "hub", .type = JointType::revolute, .b = sail});
    const JointSettings coil{.type = JointType::distance,
                             .a = sail,
                             .b = lamp,
                             .anchor_b = {3, 0},
                             .limits = JointLimits{.lower = 0, .upper = 4},
                             .spring = JointSpring{.hertz = 2, .damping_ratio = 1, .target = 3},
                             .break_force = 999};
    const JointId cut = *world.add_joint(coil);
    must(world.set_motor(hub, std::nullopt));
    expect(world.joint_count() == 2 && world.joint(cut) == coil, "add_joint");
    step(world, 1);
    const std::span<const JointBreak> breaks = world.breaks();
    expect(breaks.size() == 1 && breaks[0].joint == cut, "breaks");
    step(world, 59);
    const JointState state = world.joint_state(hub);
    expect(about(state.position, 2, 0.1) && about(state.force.y, 10, 0.1), "joint_state");
    world.remove_joint(hub);
    expect(world.joint_state(hub).broken, "remove_joint");
}

void run_scene(const std::string& folder) {
    const Scene scene = *load_scene("level.scene.yaml");
    expect(scene.joint_count() == 6 && scene.joint(1).name == "rope", "joint");
    SceneRun run = *SceneRun::start(scene, {.threads = 2});
    expect(run.select({.end = false, .names = {"rope", "anvil"}}).empty(), "select");
    const ExpectationResult unmet = run.expectations().at(0);
    expect(has(complaint_line(unmet), "[touch]") && has(to_json(unmet, 60), "false"), "to_json");

    Trace trace = *Trace::start(scene, {.bodies = {"lift"}, .every = 60});
    trace.watch(run.world());
    std::size_t events = 0;
    std::size_t breaks = 0;
    must(run.advance_to(scene.steps(), [&](const SceneRun& now) {
        trace.watch(now.world());
        events += now.events().size();
        breaks += now.breaks().size();
        return true;
    }));
    const RunTally& tally = run.tally();
    expect(events > 0 && tally.begins > events && tally.hardest.at(0).step > 0, "tally");
    expect(breaks == 1 && tally.breaks == 1 && run.warnings().empty(), "advance_to");
    expect(is_at_rest(run.world().state(scene.joint(5).b), 1), "is_at_rest");
    must(trace.save(folder + "/lift.csv"));
    expect(std::ranges::count(*read_file(folder + "/lift.csv"), '\n') == 5, "Trace");
}

void draw_files() {
    const Inspection wedge = *inspect(*read_file("flawed.shape"), "flawed.shape");
    const Drawing sheet = *draw_shapes(wedge, {.title = "wedge", .layout = BodyLayout::sheet});
    expect(has(sheet.content, "winding"), "draw_shapes");
    const Artwork art{.png = *read_file("frames.png"), .name = "frames.png", .scale = 0.01};
    expect(has(draw_shapes(wedge, {.format = PictureFormat::png, .art = art})->content, "PNG"),
           "Artwork");
    const Scene scene = *load_scene("way.scene.yaml");
    expect(has(draw_scene(scene, {.step = 9, .trails = {"hero"}})->content, "<svg"), "draw_scene");
    const Drawing page = *draw_playback(scene, {.steps = 9, .only = {"hero"}});
    expect(has(page.content, "<script") && !page.stopped, "draw_playback");
}

void sweep_scene(const std::string& folder) {
    BatchOptions options{.jobs = 2};
    options.shard = *parse_shard("0/1");
    options.records = {"hero.position.x"};
    must(add_axis(options.sweep, "duration=0.5:1:3"));
    options.sweep.push_back(SweepAxis{"rate", "60"});
    SceneBatch batch = *SceneBatch::read({"search.scene.yaml"}, options);
    expect(batch.findings().empty() && batch.files().size() == 2, "SceneBatch");
    expect(static_cast<bool>(batch.keep_in(folder + "/results")), "keep_in");
    const BatchPlan& plan = batch.plan();
    expect(plan.runs() == 3 && plan.scene_of(2).name == "search.scene.yaml", "BatchPlan");

    BatchResults results(plan);
    SweepPlot plot = *SweepPlot::start(plan);
    must(batch.run([&](std::span<const BatchRow> rows) {
        for (const BatchRow& row : rows) {
            must(results.add(row));
            plot.add(row);
        }
        return true;
    }));
    batch.wait_for_other_shards([] { return false; });
    const BatchProgress progress = batch.progress();
    expect(progress.finished == 3 && progress.kept == 0, "progress");
    const BatchRow row = results.find(1)->value_or(BatchRow{});
    expect(name(row.status) == "passed" && value_json(row.values.at(0)) == "0.75", "BatchRow");
    expect(has(plot.draw(PictureFormat::svg)->content, "<svg"), "SweepPlot");
}

void rank_results() {
    const BatchResults results = *BatchResults::read("results");
    const Ranking ranking = *parse_ranking("max:shot.position.x");
    BestRows best(*find_record(results.plan().records, ranking.expression), ranking.greatest, 3);
    for (std::uint64_t run = 0; run < results.plan().runs(); ++run)
        best.add(results.find(run)->value_or(BatchRow{}));
    const BatchRow first = best.rows().at(0);
    expect(first.status == RunStatus::passed && first.breaks == 1U, "BestRows");
    expect(about(first.records.at(0).value_or(0), 79, 1e-3), "records");
}

void find_a_way() {
    const SceneFile file = *SceneFile::parse(*read_file("search.scene.yaml"), "search.scene.yaml");
    const Scene scene = *file.build();
    std::size_t targets = 0;
    const Reachability reach =
        *find_ways(scene, {.player = "hero",
                           .speed = 6,
                           .jump = 6,
                           .to = {"exit"},
                           .avoid = {"boulder"},
                           .progress = [&](const ReachProgress& now) { targets = now.targets; }});
    const ReachTarget& target = reach.targets.at(0);
    expect(targets == 1 && target.reached && target.way.end.x > 14, "find_ways");
    expect(std::ranges::any_of(target.way.actions, &WayAction::is_jump), "WayAction");
    expect(has(to_json(target.way.actions), "grounded"), "to_json");
    const LevelFall& fall = reach.falls.at(0);
    expect(fall.path.back().y < -8 && !reach.ground.empty(), "LevelFall");
    expect(has(draw_reach(scene, reach)->content, "exit"), "draw_reach");
    expect(has(*replay_scene(file, {}, reach, "replay.scene.yaml"), "expect"), "replay_scene");
}

}  // namespace

int main(int argc, char** argv) {
    try {
        expect(argc == 2, "give a folder to write in");
        const std::string folder = std::string(argv[1]) + "/written";
        std::filesystem::remove_all(folder);
        std::filesystem::create_directories(folder);
        for (const auto part :
             {use_files, check_project, convert_and_compare, run_scene, sweep_scene})
            part(folder);
        for (const auto part :
             {escape_text, word_text, import_shapes, ask_files, change_bodies, search_world,
              ride_a_lift, join_bodies, draw_files, rank_results, find_a_way})
            part();
    } catch (const std::exception& error) {
        std::cerr << "broken: " << error.what() << '\n';
        return 1;
    }
}
