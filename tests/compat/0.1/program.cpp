// A program written against release 0.1, which must build and pass with every later one.

#include <shapekit/asset.h>
#include <shapekit/check.h>
#include <shapekit/decompose.h>
#include <shapekit/expectations.h>
#include <shapekit/filter.h>
#include <shapekit/inspect.h>
#include <shapekit/physics_shape.h>
#include <shapekit/query.h>
#include <shapekit/query_input.h>
#include <shapekit/scene.h>
#include <shapekit/settings.h>
#include <shapekit/world.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <stdexcept>

using namespace shapekit;

namespace {

void expect(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

bool near(double a, double b, double within = 1e-9) { return std::abs(a - b) <= within; }

Compound solid(const char* text) { return load_content(text, "a.shape")->bodies.at(0).compound; }

Compound crate() { return solid("box 1 1 0 0 1 1 0"); }

void check_shapes() {
    const char* clockwise = "poly 3 0 0 1 1 0  0 0  0 1  1 0";
    const Finding finding = validate_content(clockwise, "a.shape")->at(0);
    expect(finding.rule == Rule::winding && name(finding.rule) == "winding", "validate_content");
    expect(finding.fixable && finding.location.line == 1, "Finding");
    expect(validate_content(clockwise, "a.shape", {.y_axis = YAxis::down})->empty(), "y_axis");
    expect(fix_content(clockwise, "a.shape")->repaired == 1, "fix_content");
    expect(inspect(clockwise, "a.shape")->flaws.at(0).site.has_value(), "inspect");
    expect(read_asset(clockwise, "a.shape").error().code == Errc::invalid_input, "read_asset");
    expect(validate_file("pack.shapeb")->empty(), "validate_file");
    expect(rules().front().name == "syntax", "rules");
    expect(load_settings("settings.yaml")->check.max_vertices == 12, "load_settings");
}

void convert_shapes() {
    const Asset asset{.bodies = {{.name = "a", .shapes = {Box{.size = {2, 1}}}},
                                 {.name = "b", .shapes = {Box{.size = {2, 1}}}, .pose = {{2, 0}}}}};
    const std::string bytes = write_asset(asset, "shapeb")->content;
    expect(format_of(bytes).name == "shapeb" && !formats().empty(), "format_of");
    expect(read_asset(bytes, "a")->asset == asset, "write_asset");
    expect(merge_bodies(asset, "both")->asset.bodies.at(0).shapes.size() == 1, "merge_bodies");
    expect(near(measure(load_content(bytes, "a", {.body = "b"})->bodies.at(0).compound).area, 2),
           "measure");
    expect(load_file("absent.shape").error().code == Errc::io, "load_file");
    expect(decompose(Ring{{0, 0}, {2, 1}, {0, 2}, {1, 1}})->size() == 2, "decompose");

    classic::PhysicsCompoundShape shape;
    expect(classic::LoadShapeFromFile("pack.shapeb", shape) && shape.size() == 4, "classic");
    expect(classic::to_compound(shape)->pieces().size() == 4, "to_compound");
}

void ask_queries() {
    const Compound box = crate();
    expect(near(collide(box, {}, box, {.position = {0.75, 0}}).depth, 0.25), "collide");
    const auto impact = first_impact(box, {}, {4, 0}, box, {.position = {3, 0}});
    expect(impact && near(impact->fraction, 0.5), "first_impact");
    const auto hit = cast_ray(box, {}, {0, 1.5}, {0, -4});
    expect(hit && near(hit->fraction, 0.25), "cast_ray");
    const std::vector<Collider> colliders{{box}, {box, {{5, 0}}}, {box, {{5, 0.5}}}};
    expect(colliding_pairs(colliders).pairs.at(0).a == 1, "colliding_pairs");

    auto table = std::make_shared<GroupFilterTable>(*GroupFilterTable::create(3));
    expect(static_cast<bool>(table->disable(0, 1)), "disable");
    const Filter head{.table = table, .group_id = 1, .sub_group = 0};
    expect(!can_collide(head, {.table = table, .group_id = 1, .sub_group = 1}), "can_collide");
    expect(!can_collide(head, {.belongs_to = group_mask(16)}), "group_mask");
    expect(GroupFilterTable::restore(table->save())->sub_groups() == 3, "restore");
}

struct Walker : GameObject {
    void update(const Tick& /*tick*/) override { walk(2); }
    void on_hit(const Hit& hit) override { met = hit.name; }

    std::string met;
};

void run_world() {
    World world = *World::create({.view = View::map});
    const auto walker = std::make_shared<Walker>();
    const BodyId hero = *world.add({.shape = crate(), .kind = Kind::player, .object = walker});
    *world.add({.name = "wall", .shape = crate(), .type = BodyType::fixed, .pose = {{2, 0}}});
    world.fire(*world.add_emitter({.name = "dust", .position = {0, 5}, .count = 3}));
    while (world.step_count() < 60) expect(static_cast<bool>(world.step()), "step");
    expect(walker->met == "wall" && world.emitted_count() == 3, "GameObject");
    expect(near(world.state(hero).pose.position.x, 1, 0.05), "state");
    expect(near(world.orientation(hero).up().y, 1), "orientation");
}

void run_scene() {
    const Scene scene = *load_scene("level.scene.yaml");
    expect(scene.body_count() == 11 && colliders_of(scene)->names.size() == 12, "load_scene");
    World world = *scene.start({.threads = 2});
    Expectations expectations(scene);
    while (world.step_count() < scene.steps() && world.step()) expectations.watch(world);
    const std::vector<ExpectationResult> results = expectations.results(world);
    expect(results.size() == 7 && std::ranges::all_of(results, &ExpectationResult::met), "met");

    const char* text = "shapes: {a: {text: circle 1 0 0}}\nbodies: [{shape: a}]";
    expect(is_scene(text) && validate_scene(text, "a")->empty(), "validate_scene");
    const std::vector<Override> overrides{{"steps", "5"}};
    expect(SceneFile::parse(text, "a")->build(overrides)->steps() == 5, "SceneFile");
}

}  // namespace

int main() {
    try {
        for (const auto part : {check_shapes, convert_shapes, ask_queries, run_world, run_scene})
            part();
    } catch (const std::exception& error) {
        std::cerr << "broken: " << error.what() << '\n';
        return 1;
    }
}
