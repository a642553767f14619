// The folders beside this file hold what each release stored. They are never made again or edited:
// a change that fails here breaks users' files.

#include <shapekit/asset.h>
#include <shapekit/filter.h>
#include <shapekit/settings.h>

#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/command.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

std::string stored(const std::string& name) { return source_path("tests/compat/0.1/" + name); }

}  // namespace

TEST_CASE("the assets of release 0.1 open whole", "[compat]") {
    const AssetBody lamp{.name = "lamp",
                         .shapes = {Box{{0.5, 2}, {{0, 1}, {-1, 2}, 0.125}},
                                    Polygon{{{0, 0}, {0, 1}, {1.5, 0}}, {{1e-3, 2}, {3, 4}, -1}},
                                    Circle{1.5, {0, 2}}},
                         .pose = {{3, -0.1}, 0.25},
                         .type = BodyType::kinematic,
                         .material = {2, 0.4, 0.5, false},
                         .shape_materials = {{.friction = 0.75}, {}, {.sensor = true}}};
    const Asset expected{{lamp, {.name = "bälle", .shapes = {Circle{0.5}}}}, YAxis::down, 12};
    const std::string name = GENERATE("pack.shapeb", "pack.shape.json", "pack.shape.yaml");
    CHECK(read_asset(file_bytes(stored(name)), name)->asset == expected);
}

TEST_CASE("the filter table and the settings of release 0.1 open whole", "[compat]") {
    const GroupFilterTable table = *GroupFilterTable::restore(file_bytes(stored("doll.filter")));
    REQUIRE(table.sub_groups() == 4);
    for (std::uint32_t j = 1; j < 4; ++j) {
        for (std::uint32_t i = 0; i < j; ++i)
            CHECK(*table.is_enabled(i, j) != ((i == 0 && j == 1) || (i == 1 && j == 3)));
    }
    const Settings settings = *load_settings(stored("settings.yaml"));
    CHECK(settings.check.y_axis == YAxis::down);
    CHECK(settings.check.max_vertices == 12);
    CHECK(settings.check.target == Target::box2d);
    CHECK(settings.check.target_scale == 0.5);
    CHECK(settings.check.severities.at(Rule::sliver) == Severity::off);
    CHECK(settings.exclude == Lines{"old/"});
}

TEST_CASE("the scene of release 0.1 meets its expectations", "[compat]") {
    const Outcome run = run_tool({"simulate", stored("level.scene.yaml"), "--format", "json"});
    CHECK(run.code == 0);
    const auto report = nlohmann::json::parse(run.out);
    CHECK(report["steps"] == 360);
    CHECK(report["bodies"].size() == 11);
    CHECK(report["expectations"].size() == 7);
}

TEST_CASE("the batch folder of each release gives every key of its rows", "[compat]") {
    const std::string release = GENERATE("0.1", "0.2");
    const std::string folder = source_path("tests/compat/" + release + "/results").string();
    const Lines rows = lines_in(run_tool({"report", folder, "--format", "jsonl"}).out);
    const Lines kept = lines_in(file_bytes(folder + ".jsonl"));
    REQUIRE(rows.size() == 4);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto now = nlohmann::json::parse(rows[i]).flatten();
        const auto then = nlohmann::json::parse(kept.at(i)).flatten();
        for (const auto& item : then.items()) CHECK(now.at(item.key()) == item.value());
    }
}

}  // namespace shapekit::test
