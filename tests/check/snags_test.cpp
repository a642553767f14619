#include <shapekit/check.h>
#include <shapekit/scene.h>

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/findings.h"

namespace shapekit::test {
namespace {

constexpr double snag_gap = 0.5;
constexpr double snag_lip = 0.1;
const CheckOptions snag_options{.gap = snag_gap, .lip = snag_lip};

/// A level of unit tiles, in stretches of six columns, with at most one flaw in each stretch.
class TileLevel {
public:
    struct Planted {
        Rule rule;
        Vec2 point;
    };

    /// Either the whole grid is turned, or each stretch slopes between upright sides.
    TileLevel(unsigned seed, bool has_flaws) : random_(seed), slopes_(seed % 2 == 0) {
        turn_ = Rotation::of(slopes_ ? 0 : walkable_angle());
        origin_ = {between(-50, 50), between(-50, 50)};
        for (int stretch = 0; stretch < 10; ++stretch) add_stretch(has_flaws);
    }

    std::string text;
    std::vector<Planted> planted;

private:
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
    }

    double walkable_angle() {
        constexpr std::array edges{0.0, 0.8, -0.8, std::numbers::pi / 4, -std::numbers::pi / 4};
        return random_() % 3 == 0 ? edges.at(random_() % edges.size()) : between(-0.8, 0.8);
    }

    Vec2 placed(Vec2 point) const { return origin_ + turn_(point); }

    /// As an engine would save it.
    void add_polygon(std::initializer_list<Vec2> points) {
        text += fmt::format("poly {} 0 0 1 1 0", points.size());
        for (const Vec2 point : points)
            text += fmt::format(" {} {}", static_cast<float>(placed(point).x),
                                static_cast<float>(placed(point).y));
        text += '\n';
    }

    /// The left side of its top tile may be cut back at the top and the foot; so may the others'.
    void add_column(Vec2 along, double top = 0, double foot = 0, double below = 0) {
        for (int row = 0; row < 4; ++row) {
            const Vec2 corner = at_ - Vec2{0, 1.0 * row};
            const Vec2 down{0, -1};
            add_polygon({corner + down + (row == 0 ? foot : below) * along, corner + down + along,
                         corner + along, corner + (row == 0 ? top : below) * along});
        }
        at_ += along;
    }

    void add_flawed_column(Vec2 along) {
        const auto kind = random_() % 6;
        if (kind < 3) {
            const double height = between(0.02, 0.98) * snag_lip * (kind == 0 ? -1 : 1);
            planted.push_back({Rule::lip, placed(at_ + Vec2{0, std::max(height, 0.0)})});
            at_.y += height;
            add_column(along);
            return;
        }
        // A notch is as wide as its mouth, which lies along the floor.
        const double width = between(0.02, 0.98) * snag_gap / (kind == 3 ? length(along) : 1);
        planted.push_back({Rule::gap, placed(at_ + width / 2 * along)});
        add_column(along, width, kind == 3 ? 0 : width, kind == 5 ? width : 0);
    }

    void add_stretch(bool has_flaws) {
        const Vec2 along{1, slopes_ ? std::tan(walkable_angle()) : 0};
        for (int column = 0; column < 6; ++column) {
            if (has_flaws && column == 3) {
                add_flawed_column(along);
            } else {
                add_column(along);
            }
        }
        // What is meant: a step, a low step, a pit, a narrow pit, a ramp or a platform.
        switch (random_() % 7) {
            case 0:
                at_.y += random_() % 2 == 0 ? 1 : -1;
                break;
            case 1:
                at_.y += between(1, 2) * snag_lip;
                break;
            case 2:
                at_.x += 2;
                break;
            case 3:
                at_.x += snag_gap;
                break;
            case 4:
                add_column({1, 1});
                break;
            case 5:
                add_polygon({at_ + Vec2{0, 4}, at_ + Vec2{1, 4}, at_ + Vec2{1, 5}});
                break;
            default:
                break;
        }
    }

    std::mt19937 random_;
    bool slopes_;
    Rotation turn_;
    Vec2 origin_;
    Vec2 at_;
};

Findings snags_in(std::string_view text, const CheckOptions& options = snag_options) {
    Findings findings = findings_in(text, options);
    std::erase_if(findings, [](const Finding& finding) { return !finding.point; });
    return findings;
}

std::string box(double left, double bottom, double right, double top) {
    return fmt::format("box {} {} {} {} 1 1 0\n", right - left, top - bottom, (left + right) / 2,
                       (bottom + top) / 2);
}

}  // namespace

TEST_CASE("a thousand planted cracks and lips are each found once, and nothing else", "[snags]") {
    std::size_t found = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        CHECK(rules_of(snags_in(TileLevel(seed, false).text)).empty());
        const TileLevel level(seed, true);
        const Findings findings = snags_in(level.text);
        CHECK(findings.size() == level.planted.size());
        for (const TileLevel::Planted& flaw : level.planted) {
            const double reach = flaw.rule == Rule::gap ? snag_gap : 0.01;
            const auto count = std::ranges::count_if(findings, [&](const Finding& finding) {
                return finding.rule == flaw.rule && length(*finding.point - flaw.point) < reach;
            });
            CAPTURE(name(flaw.rule), flaw.point.x, flaw.point.y);
            CHECK(count == 1);
            found += count == 1 ? 1 : 0;
        }
    }
    CHECK(found == 1000);
}

TEST_CASE("a crack counts wherever it opens, but not where it is buried", "[snags]") {
    const auto rules = [](const std::string& text) { return rules_of(snags_in(text)); };
    CHECK(rules(box(0, 0, 4, 1) + box(4.1, 0, 5, 9)) == "gap");
    CHECK(rules(box(0, 0, 4, 1) + box(0, 4, 4, 5) + box(4.1, 0, 5, 9)) == "gap gap");
    CHECK(rules(box(0, 0, 1, 4) + box(0, 4.1, 1, 8)) == "gap");
    CHECK(rules(box(0, 0, 4, 1) + box(4.1, 0, 8, 1.03)) == "gap");
    CHECK(rules(box(0, 0, 4, 1) + box(4.1, 0, 8, 1) + box(0, 1, 8, 2) + box(0, -1, 8, 0)).empty());
    CHECK(rules("poly 7 0 0 1 1 0  0 0  8 0  8 1  4.2 1  4 0.7  3.8 1  0 1") == "gap");

    const std::string room =
        box(-1, -1, 9, 0) + box(-1, 0, 0, 5) + box(8, 0, 9, 5) + box(-1, 5, 9, 6);
    CHECK(rules(room + box(0, 0, 4, 1) + box(4.1, 0, 8, 1)) == "gap");

    // Round things and wedges open out.
    CHECK(rules(box(0, 0, 8, 1) + "circle 1 4 2").empty());
    CHECK(rules(box(0, 0, 8, 2) + "circle 1 0 1 circle 1 8 1").empty());
    CHECK(rules(box(0, 2, 8, 3) + "poly 3 0 0 1 1 0  0 0  8 0  8 2").empty());
}

TEST_CASE("a lip is in a floor, whichever way y points", "[snags]") {
    const std::string floor = box(0, 0, 4, 1) + box(4, 0, 8, 1.03);
    const Findings findings = snags_in(floor);
    REQUIRE(places_of(findings) == "2:1:lip");
    CHECK(findings[0].message ==
          "the floor has a lip 0.03 high at (4, 1.03), between shape 0 of 'test' and shape 1 of "
          "'test'");
    CHECK(snags_in(floor, {.y_axis = YAxis::down, .lip = 0.1}).empty());
    CHECK(snags_in(box(0, 0, 4, 1) + box(4, -0.03, 8, 1), {.y_axis = YAxis::down, .lip = 0.1})
              .size() == 1);
    CHECK(rules_of(snags_in(box(0, 0, 4, 1) + box(4.01, 0, 8, 1.03), {.lip = 0.1})) == "lip");
    CHECK(snags_in(floor, {}).empty());
    CHECK(snags_in(floor, {.severities = {{Rule::lip, Severity::off}}, .lip = 0.1}).empty());
    CHECK(snags_in(floor.substr(0, floor.size() - 1) + " # shapekit: allow lip").empty());
}

TEST_CASE("only what is static and solid, and lies in one level, is judged together", "[snags]") {
    const auto rules = [](const std::string& first, const std::string& second) {
        const auto body = [](const char* name, const std::string& keys) {
            return fmt::format("- {{name: {}, shapes: [{{type: box, size: [4, 1]}}], {}}}\n", name,
                               keys);
        };
        const Result<Findings> findings =
            validate_content("version: 2\nbodies:\n" + body("a", first) + body("b", second),
                             "a.shape.yaml", snag_options);
        return rules_of(*findings);
    };
    CHECK(rules("type: static", "position: [4.1, 0]") == "gap");
    CHECK(rules("type: dynamic", "position: [4.1, 0]").empty());
    CHECK(rules("sensor: true", "position: [4.1, 0]").empty());
    CHECK(rules("one_way: true", "position: [4.1, 0]") == "gap");
    CHECK(rules("one_way: true", "position: [4, 0.03]") == "lip");
    CHECK(rules("one_way: true", "position: [4, -0.03]").empty());

    CHECK(validate_content("version: 1\nbodies:\n- {name: a, shapes: [{type: box, size: [4, 1]}]}\n"
                           "- {name: b, shapes: [{type: box, size: [2, 1.1]}]}\n",
                           "pack.shape.yaml", snag_options)
              ->empty());
}

TEST_CASE("a scene is judged as it is placed and scaled, under its gravity", "[snags]") {
    const auto rules = [](const std::string& head, const std::string& second) {
        return rules_of(*validate_scene(
            head +
                "\nshapes: {slab: {text: box 40 10 0 0 1 1 0, scale: 0.1}}\nbodies:\n"
                "- {name: a, shape: slab, type: static}\n- {name: b, shape: slab, " +
                second + "}\n",
            "a.scene.yaml", snag_options));
    };
    CHECK(rules("", "type: static, position: [4.1, 0], repeat: {count: 3, offset: [4.2, 0]}") ==
          "gap gap gap");
    CHECK(rules("", "type: static, position: [4, 0.03]") == "lip");
    CHECK(rules("gravity: [10, 0]", "type: static, position: [4, 0.03]").empty());
    CHECK(rules("view: map", "type: static, position: [4, 0.03]").empty());
    CHECK(rules("", "type: kinematic, position: [4.1, 0]").empty());
    CHECK(rules("terrain: {points: [[-9, 0.47], [9, 0.47]]}", "type: static, position: [4, 0]") ==
          "lip lip");
}

TEST_CASE("a body is too far from its origin once floats lose its inertia", "[snags]") {
    const CheckOptions options{.target = Target::box2d,
                               .severities = {{Rule::far_from_origin, Severity::warning}}};
    CHECK(rules_of(findings_in("box 1 1 5000 0 1 1 0", options)) == "far-from-origin");
    CHECK(findings_in("box 1 1 100 0 1 1 0", options).empty());
    CHECK(findings_in("box 100 100 5000 0 1 1 0", options).empty());
    CHECK(findings_in("box 1 1 5000 0 1 1 0", {.target = Target::box2d}).empty());
    CHECK(findings_in("box 1 1 5000 0 1 1 0", {.severities = options.severities}).empty());
}

}  // namespace shapekit::test
