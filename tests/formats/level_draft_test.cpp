#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/import/instances.h"
#include "formats/import/tiles.h"
#include "formats/level.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/levels.h"

// What an importer makes of any reader's calls when a level is wanted.

namespace shapekit::test {
namespace {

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

}  // namespace shapekit::test
