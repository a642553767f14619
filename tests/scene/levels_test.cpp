#include <shapekit/convert.h>
#include <shapekit/scene.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "base/findings.h"
#include "formats/import/instances.h"
#include "formats/import/tiles.h"
#include "formats/load.h"
#include "formats/native/tree.h"
#include "geometry/piece.h"
#include "polygon/region.h"
#include "polygon/union.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"
#include "support/worlds.h"

namespace shapekit::test {
namespace {

/// Draws the same with every standard library.
struct LevelDice {
    std::mt19937 engine;

    std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>(engine() % count);
    }
    double between(double least, double most) {
        return least + (most - least) * below(10001) / 1e4;
    }
};

std::string messages_of(const Findings& findings) {
    std::string text;
    for (const Finding& finding : findings) text += finding.message + "; " + finding.help + '\n';
    return text;
}

Result<Scene> scene_from(const std::string& content, const std::string& name,
                         const std::vector<Override>& overrides = {}) {
    const Result<SceneFile> file = SceneFile::parse(content, name);
    return file ? file->build(overrides) : file.error();
}

World after(const Scene& scene, int steps) {
    World world = *scene.start();
    run(world, steps);
    return world;
}

BodySettings body_named(const Scene& scene, std::string_view name) {
    for (BodyId id = 0; id < scene.body_count(); ++id) {
        if (scene.body(id).name == name) return scene.body(id);
    }
    throw std::runtime_error("no body is named " + std::string(name));
}

struct Imported {
    Level level;
    Findings findings;
};

/// The level that a reader makes by these calls.
Imported import_level(const EngineRules& rules, const std::function<void(Importer&)>& read,
                      YAxis axis = YAxis::up) {
    const std::string name = "test";
    const CheckOptions options;
    LevelNotes notes;
    Reading reading({.name = name, .options = options, .level = &notes});
    Importer importer(reading, axis);
    importer.set_rules(rules);
    read(importer);
    importer.finish();
    return {make_level(std::move(reading.asset), notes), std::move(reading.findings)};
}

Cut unit_square(Importer& importer, const Material& material = {}) {
    const Figure figure{Rectangle{{}, {1, 1}}, {}, material};
    return importer.cut({&figure, 1});
}

std::string rube_vector(Vec2 v) { return fmt::format(R"({{"x": {}, "y": {}}})", v.x, v.y); }

std::string random_rube_body(LevelDice& dice, int index) {
    std::string fixtures;
    for (std::uint32_t i = 0, count = 1 + dice.below(3); i < count; ++i) {
        fixtures += fmt::format(
            R"({}{{"density": {}, "friction": {}, "sensor": {}, "filter-maskBits": {}, )"
            R"("filter-categoryBits": {}, "filter-groupIndex": {}, {}}})",
            i == 0 ? "" : ", ", dice.below(3), dice.below(3) / 2.0, dice.below(5) == 0,
            3 + index % 5, 1 + index % 3, index % 4 - 2,
            dice.below(2) == 0
                ? fmt::format(R"("circle": {{"center": {}, "radius": 0.3}})",
                              rube_vector({dice.between(-0.3, 0.3), 0.1 * i}))
                : fmt::format(R"("polygon": {{"vertices": {{"x": [0, {}, 0], "y": [0, 0, 0.4]}}}})",
                              dice.between(0.2, 0.6)));
    }
    return fmt::format(
        R"({{"name": "b", "type": 2, "position": {}, "angle": {}, "linearVelocity": {}, )"
        R"("angularVelocity": {}, "linearDamping": {}, "fixedRotation": {}, {}"fixture": [{}]}})",
        rube_vector({1.5 * index, 2}), dice.between(-1, 1), rube_vector({dice.between(-2, 2), 0}),
        dice.between(-2, 2), dice.below(2), dice.below(4) == 0,
        dice.below(2) == 0 ? R"("massData-mass": 2, "massData-I": 0.3, )" : "", fixtures);
}

/// A chain for a floor, and a row of bodies that are joined in pairs by every type of joint.
std::string random_rube(LevelDice& dice) {
    std::string bodies = R"({"name": "floor", "fixture": [{"friction": 0.4, "chain": )"
                         R"({"vertices": {"x": [-9, 4, 30], "y": [1, 0, 1]}}}]})";
    std::string joints;
    int index = 0;
    for (const char* type : {"revolute", "prismatic", "wheel", "weld", "distance", "rope"}) {
        for (int i = 0; i < 2; ++i) bodies += ", " + random_rube_body(dice, ++index);
        joints += fmt::format(
            R"({}{{"type": "{}", "name": "j", "bodyA": {}, "bodyB": {}, "anchorA": {}, )"
            R"("localAxisA": {}, "enableLimit": {}, "lowerLimit": -3, "upperLimit": 3, )"
            R"("enableMotor": {}, "motorSpeed": 1, "maxMotorTorque": 3, "maxMotorForce": 3, )"
            R"("frequency": {}, "springFrequency": 4, "length": 1.4, "maxLength": 2}})",
            joints.empty() ? "" : ", ", type, index - 1, index, rube_vector({0.4, 0}),
            rube_vector({1, dice.between(-1, 1)}), dice.below(2) == 0, dice.below(2) == 0,
            3 * dice.below(2));
    }
    return fmt::format(R"({{"gravity": {}, "stepsPerSecond": 50, "body": [{}], "joint": [{}]}})",
                       rube_vector({1, -7}), bodies, joints);
}

/// A pendulum whose hinge has already turned by 0.25, and a spinning toy with a low centre of mass.
const std::string yard = R"({"gravity": {"x": 0, "y": -20}, "stepsPerSecond": 120, "body": [
    {"name": "floor", "fixture": [{"filter-categoryBits": 2,
     "edge": {"vertex1": {"x": -50, "y": 0}, "vertex2": {"x": 50, "y": 0}}}]},
    {"name": "hook", "position": {"x": 9, "y": 5}},
    {"name": "bob", "type": 2, "position": {"x": 9, "y": 5}, "angle": 0.25,
     "fixture": [{"density": 1, "circle": {"center": {"x": 0, "y": -2}, "radius": 0.5}}]},
    {"name": "toy", "type": 2, "position": {"x": 0, "y": 3}, "linearVelocity": {"x": 1, "y": 2},
     "massData-mass": 50, "massData-center": {"x": 0, "y": -0.8}, "massData-I": 40,
     "fixture": [{"friction": 0.2, "filter-maskBits": 1, "circle": {"center": 0, "radius": 1}}]}],
    "joint": [{"type": "revolute", "name": "swing", "bodyA": 2, "bodyB": 1, "enableLimit": true,
               "lowerLimit": -1, "upperLimit": 0.5, "enableMotor": true, "motorSpeed": 2,
               "maxMotorTorque": 3},
              {"type": "pulley", "bodyA": 2, "bodyB": 3}]})";

struct Figures {
    double area = 0;
    double perimeter = 0;
    Bounds bounds = no_bounds;
};

Ring outline_of(const Piece& piece) {
    Ring ring = piece.vertices;
    for (int i = 0; piece.is_circle() && i < 1024; ++i)
        ring.push_back(piece.center + Rotation::of(std::numbers::pi * i / 512)({piece.radius, 0}));
    return ring;
}

/// Of the union, by GEOS.
Figures figures_of(std::span<const LoadedBody> bodies) {
    std::vector<Ring> outlines;
    for (const LoadedBody& body : bodies) {
        for (const Piece& piece : body.compound.pieces())
            outlines.push_back(
                placed(outline_of(piece), {body.pose.position, {1, 1}, body.pose.angle}));
    }
    const Region region = unite(outlines);
    Figures figures{.area = shapekit::area_of(region), .bounds = bounds_of(region)};
    for (const Ring& ring : region) {
        for (std::size_t i = 0; i < ring.size(); ++i)
            figures.perimeter += length(ring[(i + 1) % ring.size()] - ring[i]);
    }
    return figures;
}

Figures figures_of(const Asset& asset) {
    return figures_of(load_content(write_asset(asset, "shapeb")->content, "a.shapeb")->bodies);
}

LoadOptions options_of_row(const std::vector<std::string_view>& fields) {
    LoadOptions options{.check = {.y_axis = fields[1] == "up" ? YAxis::up : YAxis::down},
                        .importing = {.solid = true}};
    ImportOptions& importing = options.importing;
    if (fields[0].starts_with("atlas")) importing.tolerance = 0;
    for (const std::string_view choice : split_at(fields[2], ';')) {
        const std::string value(choice.substr(choice.find('=') + 1));
        if (choice.starts_with("layer=")) importing.layers = {value};
        if (choice.starts_with("entity=")) importing.classes = {value};
        if (choice.starts_with("level=")) importing.level = value;
        if (!choice.starts_with("values=")) continue;
        for (const std::string_view each : split_at(value, ','))
            importing.values.emplace_back(each);
    }
    return options;
}

void check_row(const std::string& path, const std::vector<std::string_view>& fields) {
    const auto number = [&](std::size_t column) { return std::stod(std::string(fields[column])); };
    const LoadOptions options = options_of_row(fields);
    const Result<Loaded> loaded = load_file(path, options);
    REQUIRE(loaded);
    const double tolerance = std::max(number(10), 1e-9);
    if (!fields[9].empty()) {
        double area = 0;
        for (const LoadedBody& frame : loaded->bodies) area += measure(frame.compound).area;
        CHECK(static_cast<double>(loaded->bodies.size()) == number(9));
        CHECK_THAT(area, WithinRel(number(3), tolerance));
        return;
    }
    const auto [area, perimeter, bounds] = figures_of(loaded->bodies);
    CHECK_THAT(area, WithinRel(number(3), tolerance));
    const std::array sides{bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y};
    for (std::size_t i = 0; i < sides.size(); ++i)
        CHECK_THAT(sides.at(i), WithinAbs(number(4 + i), 1e-4 * length(bounds.max - bounds.min)));
    if (const std::size_t at = fields[11].find("; perimeter "); at != std::string_view::npos)
        CHECK_THAT(perimeter,
                   WithinRel(std::stod(std::string(fields[11].substr(at + 12))), tolerance));
    CHECK(static_cast<double>(load_level(file_bytes(path), path, options)->level.joints.size()) ==
          number(8));
}

std::vector<BodyHead> heads_on_random_layers(LevelDice& dice, std::uint32_t count) {
    std::vector<BodyHead> heads;
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto bit = [&] { return std::uint64_t{1} << (25 + dice.below(7)); };
        std::uint64_t mask = 0;
        for (int n = 0; n < 3; ++n) mask |= bit();
        heads.push_back(
            {.name = fmt::format("b{}", i),
             .type = dice.below(3) == 0 ? BodyType::fixed : BodyType::dynamic,
             .layers = Layers{bit(), mask, static_cast<std::int32_t>(dice.below(5)) - 2}});
    }
    return heads;
}

/// Of bodies that are alike, a warning names the first.
std::string first_like(const std::vector<BodyHead>& heads, std::size_t body) {
    const auto kind_of = [](const BodyHead& head) {
        Layers layers = head.layers.value_or(Layers{});
        layers.group = std::max(layers.group, 0);
        return std::pair(head.type, layers);
    };
    return fmt::format("'{}'", std::ranges::find(heads, kind_of(heads[body]), kind_of)->name);
}

}  // namespace

TEST_CASE("layers are renumbered so that pairs collide as they did, or are named", "[levels]") {
    const auto seed = GENERATE(range(0U, 60U));
    LevelDice dice{std::mt19937(seed)};
    const LayerRule rule = seed % 2 == 0 ? each_sees_the_other : either_sees_the_other;
    const std::uint32_t count = seed < 50 ? 2 + dice.below(14) : 30;
    const std::vector<BodyHead> heads = heads_on_random_layers(dice, count);
    const auto [level, findings] = import_level({.collide = rule}, [&](Importer& importer) {
        for (const BodyHead& head : heads) importer.add_body(head, unit_square(importer));
    });
    CAPTURE(seed, messages_of(findings));
    if (count < 16) CHECK(findings.empty());
    for (std::size_t a = 0; a < count; ++a) {
        const Filter& filter = level.bodies[a].settings.filter;
        if (heads[a].type == BodyType::fixed) CHECK(can_collide(filter, {}));
        for (std::size_t b = 0; b < a; ++b) {
            if (heads[a].type == BodyType::fixed && heads[b].type == BodyType::fixed) continue;
            const Layers one = heads[a].layers.value_or(Layers{});
            const Layers other = heads[b].layers.value_or(Layers{});
            const bool there =
                one.group != 0 && one.group == other.group ? one.group > 0 : rule(one, other);
            const auto names_both = [&](const Finding& finding) {
                const std::string first = first_like(heads, a);
                const std::string second = first_like(heads, b);
                const std::string rest = finding.message.substr(1);
                return (finding.message.starts_with(first) && contains(rest, second)) ||
                       (finding.message.starts_with(second) && contains(rest, first));
            };
            CAPTURE(a, b);
            CHECK((can_collide(filter, level.bodies[b].settings.filter) == there) !=
                  std::ranges::any_of(findings, names_both));
        }
    }
}

TEST_CASE("shapes on different layers split a static body, and are named in one that moves",
          "[levels]") {
    const BodyType type = GENERATE(BodyType::fixed, BodyType::kinematic);
    const auto [level, findings] = import_level({}, [&](Importer& importer) {
        const std::array figures{Figure{Rectangle{{}, {1, 1}}},
                                 Figure{.form = Rectangle{{2, 0}, {1, 1}}, .layers = Layers{2, 2}}};
        importer.add_body({.name = "wall", .type = type}, importer.cut(figures));
        importer.add_body({.name = "ball", .type = BodyType::dynamic}, unit_square(importer));
    });
    CHECK(can_collide(level.bodies[0].settings.filter, level.bodies[1].settings.filter));
    if (type == BodyType::fixed) {
        CHECK(level.bodies.at(2).settings.name == "wall_2");
        CHECK(!can_collide(level.bodies[2].settings.filter, level.bodies[1].settings.filter));
    }
    CHECK(contains(messages_of(findings), "only some shapes of 'wall' collide with 'ball'") ==
          (type == BodyType::kinematic));
}

TEST_CASE("ballast collides with nothing, and its body keeps its mass", "[levels]") {
    const Scene scene = *scene_from(R"({"gravity": {"x": 0, "y": -10}, "body": [
        {"fixture": [{"edge": {"vertex1": {"x": -9}, "vertex2": {"x": 9}}}]},
        {"type": 2, "position": {"y": 2}, "massData-mass": 9, "massData-center": {"y": -1},
         "massData-I": 10, "fixture": [{"circle": {"radius": 1}},
            {"filter-maskBits": 0, "circle": {"center": {"y": -1}, "radius": 0.5}}]}]})",
                                    "a.json");
    CHECK(messages_of(scene.findings()).empty());
    CHECK(scene.body(1).mass == 9);
    CHECK_THAT(after(scene, 90).state(1).pose.position.y, WithinAbs(1, 0.01));
}

TEST_CASE("frictions are fitted to an engine that takes the lesser", "[levels]") {
    const auto [crates, floors, is_exact] = GENERATE(
        table<std::vector<double>, std::vector<double>, bool>({{{1}, {0.1, 1, 3}, true},
                                                               {{0.3, 0.3}, {0, 0.1, 1}, true},
                                                               {{0, 0.2, 1, 2}, {1}, true},
                                                               {{0.2, 0.2, 1}, {1}, false},
                                                               {{0.2, 1}, {0.1, 1}, false}}));
    const auto [level, findings] =
        import_level({.friction_mixing = FrictionMixing::minimum}, [&](Importer& importer) {
            for (const double friction : crates)
                importer.add_body({.type = BodyType::dynamic},
                                  unit_square(importer, {.friction = friction}));
            for (const double friction : floors)
                importer.add_body({}, unit_square(importer, {.friction = friction}));
        });
    CHECK(findings.empty() == is_exact);
    for (std::size_t a = 0; is_exact && a < crates.size(); ++a) {
        for (std::size_t b = 0; b < floors.size(); ++b) {
            CHECK_THAT(std::sqrt(level.bodies[a].settings.friction *
                                 level.bodies[crates.size() + b].settings.friction),
                       WithinAbs(std::min(crates[a], floors[b]), 1e-12));
        }
    }
}

TEST_CASE("a level's tiles are joined, but one-way ones only in rows", "[levels]") {
    const bool is_one_way = GENERATE(false, true);
    const auto read = [&](Importer& importer) {
        const Cut square = unit_square(importer, {.one_way = Vec2{0, is_one_way ? -1.0 : 0}});
        std::vector<PlacedTile> tiles;
        for (int i = 0; i < 300; ++i) {
            const int row = i / 30;
            tiles.push_back({&square, i % 30, row, {1.0 * (i % 30), 1.0 * row}});
        }
        add_tiles(importer, {.name = "ground"}, tiles);
    };
    const Level level = import_level({}, read, YAxis::down).level;
    REQUIRE(level.bodies.size() == 1);
    const BodySettings& body = level.bodies[0].settings;
    CHECK(body.shape.pieces().size() == (is_one_way ? 10 : 1));
    CHECK(body.one_way == Vec2{0, is_one_way ? 1.0 : 0});
    CHECK(measure(body.shape).centroid == Vec2{14.5, -4.5});
    CHECK(measure(body.shape).area == 300);
}

TEST_CASE("a world boundary is solid however it is turned", "[levels]") {
    const double angle = GENERATE(0.0, 0.3, -2.0);
    const auto read = [&](Importer& importer) {
        const Figure plane{HalfPlane{{0, 3}, {0, -2}}, Affine::rotation(angle)};
        importer.add_body({}, importer.cut({&plane, 1}));
    };
    const Level level = import_level({}, read, YAxis::down).level;
    const Compound& shape = level.bodies.at(0).settings.shape;
    CHECK_THAT(shape.bounds({{}, angle}).max.y, WithinAbs(-3, 1e-9));
    CHECK(shape.bounds({{}, angle}).max.x > 9000);
}

TEST_CASE("instances that loop, nest too deep or unpack too far are refused", "[levels]") {
    const auto [files, copies, loops, fault] =
        GENERATE(table<std::uint32_t, std::size_t, bool, std::string>({
            {128, 1, false, ""},
            {129, 1, false, "deeper than the limit of 128"},
            {3, 1, true, "leads back to itself"},
            {100, 1000, false, "unpacks to more than the limit"},
        }));
    const TempFolder folder;
    std::uint32_t surveys = 0;
    const auto read = [&](Importer& importer) {
        const auto open = [&](std::uint32_t index) {
            return importer.open(folder.write(std::to_string(index), "x"), {}, "part").value();
        };
        const auto survey = [&](const ImportedFile& /*file*/) {
            FileSurvey held{{.bodies = 1}};
            if (++surveys < files || loops) held.instances = {{open(surveys % files), {}, copies}};
            return held;
        };
        if (may_unpack_instances(importer, open(0), survey))
            importer.add_body({}, unit_square(importer));
    };
    const std::string said = messages_of(import_level({}, read).findings);
    CHECK(contains(said, fault));
    CHECK(said.empty() == fault.empty());
    CHECK(surveys <= files);
}

TEST_CASE("a R.U.B.E. export runs with its world, masses, filters and joints", "[levels]") {
    const Scene scene = *scene_from(yard, "yard.json");
    CHECK(messages_of(scene.findings()) == "not carried over: 1 joint of the type 'pulley'; \n");
    CHECK(scene.settings().gravity == Vec2{0, -20});
    CHECK(scene.settings().rate == 120);
    const BodySettings toy = body_named(scene, "toy");
    CHECK(toy.mass == 50);
    CHECK(toy.center_of_mass == Vec2{0, -0.8});
    CHECK_THAT(toy.inertia.value_or(0), WithinRel(40 - 50 * 0.64, 1e-12));
    CHECK(!can_collide(toy.filter, body_named(scene, "floor").filter));
    // Box2D counts the hook's angle against the bob's, which starts at -0.25.
    const JointSettings& swing = scene.joint(0);
    CHECK(!swing.a);
    CHECK(swing.limits == JointLimits{-0.75, 0.75});
    CHECK(swing.motor == JointMotor{-2, 3});

    const std::string lost = messages_of(load_content(yard, "yard.json")->findings);
    for (const char* what :
         {"1 mass", "1 centre of mass", "1 velocity", "1 collision filter", "2 joints", "1 line"})
        CHECK(contains(lost, what));
}

TEST_CASE("PhysicsEditor's body settings and filters are carried, or counted", "[levels]") {
    const auto body = [](std::string_view name, std::string_view own, int category, int mask) {
        return fmt::format(
            "<body name='{}'><is_dynamic/>{}<fixture><density>2</density><filter_category_bits>{}"
            "</filter_category_bits><filter_mask_bits>{}</filter_mask_bits>"
            "<polygon>0, 0, 9, 0, 9, 9</polygon></fixture></body>",
            name, own, category, mask);
    };
    const std::string hero =
        body("hero", "<fixed_rotation/><linear_damping>2</linear_damping>", 1, 255);
    const Scene scene =
        *scene_from("<bodydef>" + hero + body("ghost", "", 256, 65535) + "</bodydef>", "a.xml");
    CHECK(scene.body(0).fixed_rotation);
    CHECK(scene.body(0).damping == 2);
    CHECK(!can_collide(scene.body(0).filter, scene.body(1).filter));
    const std::string lost =
        messages_of(load_content("<bodydef>" + hero + "</bodydef>", "a.xml")->findings);
    for (const char* what : {"1 fixed rotation", "1 damping value", "1 collision filter"})
        CHECK(contains(lost, what));
}

TEST_CASE("a level's scene runs as the level does, and so does one that names it", "[levels]") {
    LevelDice dice{std::mt19937(GENERATE(range(0U, 6U)))};
    const TempFolder folder;
    const std::string rube = random_rube(dice);
    const std::string path = folder.write("a.json", rube);
    Projects projects;
    const Conversion conversion =
        plan_conversion({&path, 1}, projects, {.output = folder.path("a.scene.yaml")});
    const Scene converted = *scene_from(conversion.files.at(0).content, "a.scene.yaml");
    CHECK(messages_of(converted.findings()).empty());
    CHECK(converted.joint_count() == 6);
    const std::uint64_t hash = after(*scene_from(rube, path), 30).state_hash();
    CHECK(after(converted, 30).state_hash() == hash);
    CHECK(after(*scene_from("levels: [a.json]", folder.path("b.yaml")), 30).state_hash() == hash);
}

TEST_CASE("a level that is scaled or mirrored moves in the same way", "[levels]") {
    const TempFolder folder;
    folder.write("yard.json", yard);
    const YAxis axis = GENERATE(YAxis::up, YAxis::down);
    const World plain = after(*scene_from(yard, "yard.json"), 100);
    const World changed = after(*SceneFile::parse("levels: [{file: yard.json, scale: 32}]",
                                                  folder.path("a.yaml"), {.y_axis = axis})
                                     ->build(),
                                100);
    const double hand = axis == YAxis::up ? 1 : -1;
    for (BodyId id = 0; id < plain.body_count(); ++id) {
        const Pose pose = changed.state(id).pose;
        CHECK(length(Vec2{pose.position.x, hand * pose.position.y} / 32 -
                     plain.state(id).pose.position) < 1e-3);
        CHECK_THAT(hand * pose.angle, WithinAbs(plain.state(id).pose.angle, 1e-3));
    }
    CHECK(plain.state(1).pose.angle < 0);
}

TEST_CASE("a scene changes a level's bodies, and adds its own at named points", "[levels]") {
    const TempFolder folder;
    folder.write("yard.json", yard);
    const std::string text = R"(
levels: [yard.json]
rate: 60
points: {spawn: [-5, 2]}
shapes: {ball: {text: circle 0.5 0 0}}
bodies:
  - {name: toy, mass: 100, velocity: {x: 7}}
  - {name: ghost, shape: ball, position: spawn}
)";
    const Scene scene = *scene_from(text, folder.path("a.yaml"), {{"bodies.bob.position.x", "12"}});
    CHECK(scene.settings().rate == 60);
    CHECK(scene.settings().gravity == Vec2{0, -20});
    const BodySettings toy = body_named(scene, "toy");
    CHECK(toy.velocity == Vec2{7, 2});
    CHECK(toy.friction == 0.2);
    CHECK_THAT(toy.inertia.value_or(0), WithinRel(16, 1e-12));
    CHECK(scene.joint(0).anchor_b == Vec2{12, 5});
    CHECK(can_collide(toy.filter, body_named(scene, "ghost").filter));
    CHECK(length(after(scene, 90).state(3).pose.position - Vec2{-5, 0.5}) < 0.01);
    CHECK(scene.files().size() == 1);
}

TEST_CASE("what is wrong with a scene's levels is said once, with its cause", "[levels]") {
    const auto [text, said] = GENERATE(table<std::string, std::string>({
        {"levels: [gone.json]\nbodies: [{name: toy, position: spawn}]", "gone.json"},
        {"levels: [a.json]\nbodies: [{name: tot}]",
         "no level has a body named 'tot'; did you mean 'toy'"},
        {"levels: [a.json]\nbodies: [{name: toy}, {name: toy}]", "already changed"},
        {"levels: [a.json]\nbodies: [{name: toy, repeat: {count: 2}}]", "cannot be repeated"},
        {"levels: [a.json]\nbodies: [{name: toy, position: spawn}]", "no point named 'spawn'"},
        {"levels: [a.json]\nbodies: [{name: bob, type: static}]", "a joint of 'bob' is left out"},
        {"levels: [{file: a.json, values: [1]}]", "'values' has no effect on this rube file"},
        {"levels: [{file: a.json, grid: 0x2}]", "a width and a height"},
        {"levels: [{file: a.json, origin: centre}]", "center, bottom, pivot"},
        {"levels: [{fil: a.json}]", "did you mean 'file'"},
    }));
    const TempFolder folder;
    folder.write("a.json", yard.substr(0, yard.rfind(",\n")) + "]}");
    const Findings findings = *validate_scene(text, folder.path("a.scene.yaml"));
    CAPTURE(text, messages_of(findings));
    CHECK(findings.size() == 1);
    CHECK(contains(messages_of(findings), said));
}

TEST_CASE("simulate, batch and render take a level, with the options that select", "[levels]") {
    const TempFolder folder;
    folder.write("a.json", R"({"gravity": {"x": 0, "y": -10}, "body": [
        {"name": "zone", "fixture": [{"sensor": true, "circle": {"center": 0, "radius": 2}}]},
        {"name": "ball", "type": 2, "fixture": [{"circle": {"center": 0, "radius": 1}}]}]})");
    const auto tool = [&](const Lines& words) {
        return run_tool(words, {.folder = folder.path()});
    };
    CHECK(contains(tool({"simulate", "a.json", "--steps", "2"}).out, "zone"));
    CHECK(!contains(tool({"simulate", "a.json", "--steps", "2", "--solid"}).out, "zone"));
    const Outcome batch = tool({"batch", "a.json", "--solid", "--set", "bodies.ball.mass=1,2"});
    CHECK((batch.code == 0 && contains(batch.out + batch.err, "2 runs")));
    CHECK(contains(tool({"render", "a.json", "--step", "9", "-o", "-"}).out, "step 9"));
    CHECK(contains(tool({"info", "a.json", "--grid", "8x8"}).err, "'grid' has no effect"));
    CHECK(tool({"info", "a.json", "--grid", "8"}).code == 2);
}

TEST_CASE("queries that are not one object a line are told so", "[levels]") {
    const std::string query = R"("a": "circle 1 0 0", "b": "circle 1 0 0")";
    for (const std::string& text :
         {"[\n{" + query + "}\n]", "{\n" + query + "\n}", "// all\n{" + query + "}"}) {
        const Outcome outcome = run_tool({"collide", "--queries", "-"}, {.input = text});
        CAPTURE(text, outcome.err);
        CHECK(contains(lines_in(outcome.err).at(0), "one object a line"));
    }
}

TEST_CASE("turned tiles merge without seams, whatever their sizes", "[levels]") {
    const auto seed = GENERATE(range(0U, 12U));
    LevelDice dice{std::mt19937(seed)};
    const double angle = seed % 3 == 0 ? 0 : dice.between(-3, 3);
    const double side = seed % 2 == 0 ? 16 : 0.1;
    const Vec2 origin{dice.between(-900, 900), dice.between(-900, 900)};
    Asset map;
    const auto add = [&](Vec2 cell, double size) {
        // NOLINTNEXTLINE(modernize-use-std-numbers): as an editor saves them.
        const std::array rounded{0.0, 1.5708, 3.14159, -1.5708};
        const double turn =
            seed < 6 ? std::numbers::pi / 2 * dice.below(4) : rounded.at(dice.below(4));
        map.bodies.push_back({.shapes = {Box{{size * side, size * side}}},
                              .pose = {origin + Rotation::of(angle)(side * cell), angle + turn}});
    };
    for (int x = 0; x < 9; ++x) {
        for (int y = 0; y < 7; ++y) {
            const Vec2 cell{1.0 * x, 1.0 * y};
            if (dice.below(3) > 0) {
                add(cell, 1);
                continue;
            }
            for (const Vec2 way : {Vec2{1, 1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{-1, -1}})
                add(cell + way / 4, 0.5);
        }
    }
    const Asset merged = merge_bodies(map, "map")->asset;
    CAPTURE(seed);
    CHECK(merged.bodies.at(0).shapes.size() == 1);
    CHECK_THAT(figures_of(merged).area, WithinRel(63 * side * side, 1e-5));
}

TEST_CASE("merging covers what GEOS finds the bodies to cover", "[levels]") {
    const auto seed = GENERATE(range(0U, 20U));
    LevelDice dice{std::mt19937(seed)};
    Asset asset;
    for (int i = 0; i < 40; ++i) {
        const Shape shape = dice.below(2) == 0 ? Shape(Box{{1.0 + dice.below(3), 1}})
                                               : Shape(Polygon{{{0, 0}, {1, 0}, {0, 1}}});
        asset.bodies.push_back({.name = std::to_string(i),
                                .shapes = {shape},
                                .pose = {{0.5 * dice.below(14), 0.5 * dice.below(14)},
                                         seed % 2 == 0 || i % 3 > 0 ? 0 : dice.between(0, 6)}});
    }
    const Asset merged = merge_bodies(asset, "all")->asset;
    double pieces = 0;
    std::vector<double> storage;
    for (const Shape& shape : merged.bodies.at(0).shapes)
        pieces += signed_area(to_piece(view_of(shape, storage)).vertices);
    CAPTURE(seed);
    CHECK_THAT(pieces, WithinRel(figures_of(asset).area, 1e-9));
    CHECK_THAT(figures_of(merged).area, WithinRel(pieces, 1e-9));
}

TEST_CASE("other people's levels have the area, bounds, joints and frames expected",
          "[levels][may-skip]") {
    const auto real = real_files();
    if (!real) return;
    const std::filesystem::path folder = *real / "../levels";
    const Lines rows = lines_in(file_bytes(folder / "expected.tsv"));
    for (const std::string& row : std::span(rows).subspan(1)) {
        CAPTURE(row);
        const std::vector<std::string_view> fields = split_at(row, '\t');
        check_row(folder / fields[0], fields);
    }
}

TEST_CASE("other people's R.U.B.E. machines run with every joint holding", "[levels][may-skip]") {
    const auto real = real_files();
    if (!real) return;
    for (const auto& [name, joints] : {std::pair{"bike", 26U}, {"walker", 28U}, {"rube", 21U}}) {
        CAPTURE(name);
        World world = *load_scene(*real / "rube" / fmt::format("{}.json", name))->start();
        run(world, 600);
        REQUIRE(world.joint_count() == joints);
        for (JointId id = 0; id < joints; ++id) CHECK(world.joint_state(id).error < 0.01);
    }
}

}  // namespace shapekit::test
