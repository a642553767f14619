#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <numbers>
#include <random>
#include <sstream>

#include "base/findings.h"
#include "check/crossing.h"
#include "check/screen.h"
#include "check/survey.h"
#include "formats/native/text.h"
#include "geometry/piece.h"
#include "polygon/predicates.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"
#include "support/skip.h"

namespace shapekit::test {
namespace {

using Points = std::vector<Vec2>;

std::string text_of(const Shape& shape) {
    std::string text;
    append_shape(text, shape);
    return text;
}

double uniform(std::mt19937& random, double low, double high) {
    return low + (high - low) * (static_cast<double>(random()) / 0x1p32);
}

double power_of_ten(std::mt19937& random, double low, double high) {
    return std::pow(10, uniform(random, low, high));
}

/// Counter-clockwise and simple. It is convex if `inner` is 1.
Points star(std::mt19937& random, std::size_t count, double inner) {
    Points points;
    for (std::size_t i = 0; i < count; ++i) {
        const double turns =
            (static_cast<double>(i) + uniform(random, 0, 0.45)) / static_cast<double>(count);
        points.push_back(
            Rotation::of(2 * std::numbers::pi * turns)({uniform(random, inner, 1), 0}));
    }
    return points;
}

/// Any convex polygon, needles and short edges among them.
Points convex(std::mt19937& random, std::size_t count) {
    std::vector<double> angles(count);
    for (double& angle : angles) angle = uniform(random, 0, 2 * std::numbers::pi);
    std::ranges::sort(angles);
    const double squash = power_of_ten(random, -2, 0);
    Points points;
    for (const double angle : angles) points.push_back({std::cos(angle), squash * std::sin(angle)});
    return placed(points, {.angle = uniform(random, 0, 6)});
}

/// A polygon's findings at several sizes, turned, and far from the origin, where that changes
/// nothing but `precision`.
void check_everywhere(const Points& points, std::string_view expected) {
    const CheckOptions options{.severities = {{Rule::precision, Severity::off}}};
    for (const double size : {1e-6, 1e-3, 0.1, 1.0, 64.0, 1e5}) {
        for (const double away : {0.0, 1000 * size, std::min(1e6 * size, 9e8)}) {
            const Placement where{{away, -away}, {size, size}, away == 0 ? 0 : 0.7};
            for (const Polygon& polygon :
                 {Polygon{placed(points, where)}, Polygon{points, where}}) {
                CAPTURE(text_of(polygon));
                CHECK(rules_of(findings_in(text_of(polygon), options)) == expected);
            }
        }
    }
}

/// By trying every pair of edges.
bool meets_itself(const Points& ring) {
    const std::size_t n = ring.size();
    for (std::size_t i = 0; i < n; ++i) {
        const Vec2 a = ring[i];
        const Vec2 b = ring[(i + 1) % n];
        for (std::size_t j = 0; j < n; ++j) {
            const Vec2 c = ring[j];
            const Vec2 d = ring[(j + 1) % n];
            if (j != i && j != (i + 1) % n && orientation(a, b, c) == 0 && dot(c - a, c - b) <= 0)
                return true;
            if (orientation(a, b, c) * orientation(a, b, d) < 0 &&
                orientation(c, d, a) * orientation(c, d, b) < 0)
                return true;
        }
    }
    return false;
}

/// An outline with some of every fault that can be repaired.
Polygon untidy_outline(std::mt19937& random) {
    Points points = star(random, 4 + random() % 40, random() % 3 == 0 ? 1 : 0.2);
    for (std::size_t extra = random() % 4; extra > 0; --extra) {
        const std::size_t at = 1 + random() % (points.size() - 1);
        const Vec2 added = random() % 2 == 0 ? points[at] : (points[at - 1] + points[at]) / 2;
        points.insert(points.begin() + static_cast<std::ptrdiff_t>(at), added);
    }
    if (random() % 2 == 0) std::ranges::reverse(points);
    const double size = power_of_ten(random, -3, 4);
    return {placed(points, {{size * uniform(random, -100, 100), 0}, {size, size}}),
            {{size * uniform(random, -9, 9), 0},
             {uniform(random, 0.5, 2), random() % 2 == 0 ? -1.0 : 1.0},
             uniform(random, -3, 3)}};
}

std::string fixed(std::string_view text, const CheckOptions& options = {}) {
    const Fixed first = *fix_content(text, "test.shape", options);
    CHECK(fix_content(first.content, "test.shape", options)->repaired == 0);
    return first.content;
}

/// How many vertices a Box2D keeps of each polygon; nothing if that Box2D is not installed.
std::vector<std::size_t> kept_by_box2d(int version, const std::vector<Points>& polygons) {
    std::string input;
    for (const Points& polygon : polygons) {
        input += fmt::format("\n{}", polygon.size());
        for (const Vec2 point : polygon) input += fmt::format(" {} {}", point.x, point.y);
    }
    const auto program = tool_path().parent_path() / fmt::format("box2d{}_hull", version);
    if (!std::filesystem::exists(program)) {
        skip_without(fmt::format("Box2D {}", version));
        return {};
    }
    std::istringstream lines(run_program({program}, {.input = input}).out);
    std::vector<std::size_t> kept(polygons.size());
    for (std::size_t& count : kept) lines >> count;
    return kept;
}

void check_kept_by_box2d(int version, const std::vector<Points>& polygons) {
    const std::vector<std::size_t> kept = kept_by_box2d(version, polygons);
    for (std::size_t i = 0; i < kept.size(); ++i)
        if (kept[i] != polygons[i].size()) FAIL(text_of(Polygon{polygons[i]}));
}

struct JudgedPolygons {
    std::vector<Points> passed;
    std::vector<Points> refused;
};

/// Random polygons near Box2D's limits, in metres, sorted by the rules' verdict.
JudgedPolygons judged_for_box2d() {
    std::mt19937 random(5);
    JudgedPolygons judged;
    for (int i = 0; i < 30'000; ++i) {
        const double scale = power_of_ten(random, -1.7, 1.5);
        const Polygon polygon{convex(random, 3 + random() % 7),
                              {{power_of_ten(random, -1, 3), 0}, {1, i % 2 == 0 ? 1.0 : -1.0}}};
        const Findings findings = findings_in(
            text_of(polygon), {.max_vertices = 9, .target = Target::box2d, .target_scale = scale});
        (has_errors(findings) ? judged.refused : judged.passed)
            .push_back(
                placed(placed(polygon.vertices, polygon.placement), {.scale = {scale, scale}}));
    }
    REQUIRE(judged.passed.size() > 3000);
    return judged;
}

}  // namespace

TEST_CASE("the reported faults of other tools are found, at any size and place", "[rules]") {
    std::size_t cases = 0;
    for (const auto& fault :
         nlohmann::json::parse(file_bytes(source_path("tests/cases/faults.json")))) {
        if (fault["kind"] != "validate") continue;
        ++cases;
        const std::string text = fault["shape"];
        // The case that expects nothing is about its corner. At 0.87% it is also a sliver.
        const std::string expected =
            fault["expect"].empty() ? "sliver" : fault["expect"][0].get<std::string>();
        CAPTURE(text);
        CHECK(rules_of(findings_in(text)) == expected);
        if (!text.starts_with("poly")) continue;
        CheckOptions silent;
        for (const RuleInfo& rule : rules()) silent.severities[rule.rule] = Severity::off;
        const Asset asset = read_asset(text, "test.shape", {.check = silent})->asset;
        check_everywhere(std::get<Polygon>(asset.bodies[0].shapes[0]).vertices, expected);
    }
    CHECK(cases == 5);
    const std::string shallow = "poly 4 0 0 1 1 0 -35 0 38 0 39 1 17 1";
    CHECK(fixed(shallow) == shallow);
    CHECK(area_of(shallow) == 47.5);
    CHECK(fixed("poly 4 0 0 1 1 0 0 0 80 0 80 80 80 80") == "poly 3 0 0 1 1 0 0 0 80 0 80 80");
    for (const char* box : {"box 2e-6 0 0 0 1 1 0", "box 0 2e6 9e8 9e8 1 1 1", "box 1 -0 0 0 1 1 0",
                            "box -1 -1 0 0 1 1 0"})
        CHECK(rules_of(findings_in(box)) == "non-positive-size");
}

TEST_CASE("one cause gives one finding, at any size and place", "[rules]") {
    check_everywhere({{0, 0}, {1, 1}, {3, 3}}, "degenerate");
    check_everywhere({{0, 0}, {3, 1}, {0.3, 0.1}, {6, 2}}, "degenerate");
    check_everywhere({{0, 0}, {2, 2}, {2, 0}, {0, 2}}, "self-intersecting");
    check_everywhere({{0, 3}, {-2, -3}, {3, 1}, {-3, 1}, {2, -3}}, "self-intersecting");  // A star.
    check_everywhere({{0, 0}, {4, 0}, {4, 3}, {2, 0}, {0, 3}}, "self-intersecting");  // A touch.
    check_everywhere({{0, 0}, {4, 0}, {3, 0}, {3, 3}}, "self-intersecting");          // A spike.
    check_everywhere({{0, 0}, {1, 0}, {0, 1}, {0, 0}, {1, 0}, {0, 1}}, "self-intersecting");
    check_everywhere({{0, 0}, {4, 0}, {4, 4}, {2, 1}, {0, 4}}, "concave");
    check_everywhere({{0, 4}, {2, 1}, {4, 4}, {4, 0}, {0, 0}}, "winding concave");
    check_everywhere({{0, 0}, {1, 1e-4}, {2, 0}, {1, 1}}, "concave");
    check_everywhere({{0, 0}, {1, 1e-6}, {2, 0}, {1, 1}}, "collinear-vertex");
    check_everywhere({{0, 0}, {1, -3e-6}, {2, 0}, {1, 1}}, "");
    check_everywhere({{0, 0}, {100, 0}, {50, 1.9}}, "sliver");
    check_everywhere({{0, 0}, {100, 0}, {50, 2.1}}, "");
    check_everywhere({{0, 0}, {2, 0}, {2, 0}, {0, 2}, {0, 0}, {0, 0}}, "duplicate-vertex");
}

TEST_CASE("numbers, sizes and angles are judged", "[rules]") {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"circle nan 0 0", "non-finite"},
        {"circle -inf 0 0", "non-finite"},
        {"poly 3 0 0 1 1 0 0 0 1e999 0 0 1", "non-finite"},
        {"poly 4 0 0 1 1 0 0 0 1 0 nan 1 0 1", "non-finite"},
        {"box 1 1 0 0 1 1 nan", "non-finite"},
        {"circle 1 1e9 -1e9", ""},
        {"circle 1 1.1e9 0", "limit"},
        {"box 1e6 1 0 0 1e6 1 0", "limit"},
        {"box 0 1 0 0 0 1 90", "non-positive-size zero-scale degrees"},
        {"poly 3 0 0 1 0 0 0 0 1 0 0 1", "zero-scale"},
        {"poly 0 0 0 1 1 0", "too-few-vertices"},
        {"poly 3 0 0 -1 1 0 0 0 1 0 0 1", ""},
        {"poly 3 0 0 1000 1 0 0 0 1 0 0 1", "sliver"},
        {"box 1000 0.01 0 0 1 1 0", ""},
        {"box 1 1 0 0 1 1 -45", "degrees"},
        {"box 1 1 0 0 1 1 44", ""},
        {"box 0.1 0.1 1e8 0 1 1 0", "precision"},
        {"poly 3 0 0 1 1 0 16777216 0 16777217 0 16777216 1", "precision"},
        {"poly 3 100000 0 1 1 0 0 0 1 0 0 1", ""},
        {"circle 1e-47 0 0", "precision"},
        {"box 1e-300 1e-300 0 0 1 1 0", "degenerate"},
        {"circle 1 0 0 circle 1.0 -0 0 circle 1 0 1", "duplicate-shape"},
        {"poly 3 0 0 1 1 0 0 0 1 0 0 1 poly 3 0 0 1 1 0 1 0 0 1 0 0", "duplicate-shape"},
    };
    for (const auto& [text, expected] : cases) {
        CAPTURE(text);
        CHECK(rules_of(findings_in(text)) == expected);
    }
    CHECK(rules_of(findings_in("poly 3 0 0 1 1 0 0 0 1 0 0 1", {.y_axis = YAxis::down})) ==
          "winding");
    CHECK(rules_of(findings_in("poly 4 0 0 1 1 0 0 0 1 0 1 1 0 1", {.max_vertices = 3})) ==
          "vertex-limit");
    CHECK(validate_content("", "f", {.max_vertices = 65}).error().code == Errc::invalid_argument);
}

TEST_CASE("each rule's example breaks it, and the manual says what the rule does", "[rules]") {
    std::string page = file_bytes(source_path("man/shapekit-rules.7"));
    std::ranges::replace(page, '\n', ' ');
    for (const RuleInfo& rule : rules()) {
        CAPTURE(rule.name);
        CHECK(contains(page, fmt::format(".Ss {} Default: {}{}. {} .Pp {}", rule.name,
                                         name(rule.severity), rule.adjustable ? "; adjustable" : "",
                                         rule.summary, rule.explanation)));
        CHECK(contains(page, rule.example));
        CHECK(contains(page, rule.repair));
        if (rule.example.empty()) continue;
        CheckOptions options;
        if (rule.rule == Rule::engine_limit || rule.rule == Rule::far_from_origin)
            options.target = Target::box2d;
        if (rule.rule == Rule::gap || rule.rule == Rule::lip) options.gap = options.lip = 0.1;
        if (rule.severity == Severity::off) options.severities[rule.rule] = Severity::error;
        const Findings findings = findings_in(rule.example, options);
        REQUIRE(rules_of(findings) == rule.name);
        CHECK(findings[0].fixable == !rule.repair.empty());
    }
}

TEST_CASE("the screen passes nothing that has a fault", "[rules]") {
    std::mt19937 random(1);
    std::vector<double> storage;
    std::size_t passed = 0;
    for (int i = 0; i < 60'000; ++i) {
        const double size = power_of_ten(random, -4, 7);
        const Placement where{
            {size * power_of_ten(random, 0, 8), 0},
            {power_of_ten(random, -1, 1), -power_of_ten(random, -1, 1)},
            i % 5 == 0 ? std::floor(uniform(random, 0, 99)) : uniform(random, -9, 9)};
        Points points =
            i % 2 == 0 ? convex(random, 3 + random() % 7) : star(random, 3 + random() % 6, 0.6);
        if (i % 7 == 0) std::ranges::shuffle(points, random);
        const Shape shape = i % 3 == 0
                                ? Shape{Box{{size, size * power_of_ten(random, -4, 0)}, where}}
                                : Shape{Polygon{placed(points, {.scale = {size, size}}), where}};
        const ShapeView view = view_of(shape, storage);
        if (!is_plainly_sound(view, {})) continue;
        ++passed;
        if (!examine(view, {}).empty()) FAIL(text_of(shape));
    }
    CHECK(passed > 5'000);
}

TEST_CASE("the sweep finds a crossing whenever there is one", "[rules]") {
    std::mt19937 random(2);
    std::size_t simple = 0;
    for (int i = 0; i < 30'000; ++i) {
        Points ring = star(random, 3 + random() % 12, 0.1);
        const double grid = 2 + i % 6;  // Coarse, so that edges often touch and overlap.
        for (Vec2& point : ring) point = {std::round(grid * point.x), std::round(grid * point.y)};
        if (i % 2 == 0) std::swap(ring[0], ring[random() % ring.size()]);
        ring.erase(std::ranges::unique(ring).begin(), ring.end());
        if (ring.size() < 3 || ring.front() == ring.back()) continue;
        simple += meets_itself(ring) ? 0 : 1;
        if (find_crossing(ring, 0).has_value() != meets_itself(ring)) FAIL(text_of(Polygon{ring}));
    }
    CHECK(simple > 5'000);
}

TEST_CASE("among many like shapes only the copies are found", "[rules]") {
    Survey survey({}, Keep::nothing);
    for (int i = 0; i < 300'000; ++i) {
        const auto digit = [&](int place) { return static_cast<double>(i >> place & 7); };
        const std::array<double, 11> numbers{0,
                                             0,
                                             1,
                                             1,
                                             i < 0x40000 ? 0.0 : 1.0,
                                             digit(0),
                                             digit(3),
                                             8 + digit(6),
                                             digit(9),
                                             digit(12),
                                             8 + digit(15)};
        survey.add({ShapeKind::polygon, numbers});
        if (i == 0 || i == 200'000) survey.add({ShapeKind::polygon, numbers});
    }
    const std::vector<Copy> copies = find_copies({&survey, 1});
    REQUIRE(copies.size() == 2);
    CHECK(copies[1].original == 200'001);
    CHECK(copies[1].shape == 200'002);
}

TEST_CASE("comments and settings change a rule's severity", "[rules]") {
    const std::string sliver = "poly 3 0 0 1 1 0 0 0 100 0 50 1";
    CHECK(findings_in(sliver + " # shapekit: allow sliver").empty());
    CHECK(findings_in(sliver + " //Shapekit: allow winding, sliver because it is a wire").empty());
    CHECK(findings_in("poly 3 0 0 1 1 0\n0 0 # shapekit: allow sliver\n100 0 50 1").empty());
    CHECK(places_of(findings_in("# shapekit: allow sliver\n" + sliver)) == "2:1:sliver");
    CHECK(places_of(findings_in(sliver + "\ncircle 1 0 0 # shapekit: allow sliver")) ==
          "1:1:sliver");
    CHECK(rules_of(findings_in(sliver + " # shapekit: allow slivr")) == "sliver unknown-name");
    CHECK(rules_of(findings_in("circle nan 0 0 # shapekit: allow non-finite")) ==
          "non-finite bad-value");
    CHECK(findings_in(sliver, {.severities = {{Rule::sliver, Severity::error}}})[0].severity ==
          Severity::error);

    const std::string allowed = "poly 3 0 0 1 1 0 0 0 0 1 1 0 # shapekit: allow winding";
    CHECK(fixed(allowed) == allowed);
    CHECK(area_of(allowed) == 0.5);
    CHECK(load_content(allowed, "f")->findings.empty());
    CHECK_FALSE(load_content("circle 0 0 0 # shapekit: allow non-positive-size", "f"));
}

TEST_CASE("repair in memory keeps vertices that are all but collinear", "[fix]") {
    CHECK_THAT(area_of("poly 5 0 0 1 1 0 0 1000 1000 1000 1000 0 500 -0.001 0 0"),
               WithinAbs(1000000.5, 1e-6));
    CHECK_THAT(area_of("poly 5 0 0 1 1 0 0 0 500 0.001 1000 0 1000 1000 0 1000"),
               WithinAbs(999999.5, 1e-6));
}

TEST_CASE("fixing keeps brackets paired, and every piece allowed", "[fix]") {
    const std::string turned = "poly 3 0 0 1 1 0 1 0 0 1 0 0";
    CHECK(fixed("poly 3 0 0 1 1 0 [\n (0, 0),\n (0, 1),\n (1, 0)\n]") == turned);
    CHECK(fixed("poly 3 0 0 1 1 0 [(0, 0), (0, 1), (1, 0),]") == turned);
    CHECK(fixed("(poly 3 0 0 1 1 0 0 0 0 1 1 0)") == "(" + turned + ")");
    CHECK(fixed("(circle 1 0 0)\n(circle 1 0 0)\n") == "(circle 1 0 0)\n");

    const std::string allow = " # shapekit: allow sliver\n";
    const std::string start = "bodies:\n- name: a\n  shapes:";
    const std::string dart = "{type: poly, vertices: [[0, 0], [200, 1], [400, 0], [200, 3]]}";
    CHECK(findings_in(fixed("poly 4 0 0 1 1 0 0 0 200 1 400 0 200 3" + allow)).empty());
    CHECK(findings_in(fixed(start + "\n  - " + dart + allow)).empty());
    CHECK(findings_in(fixed(start + " [\n    " + dart + allow + "    ]")).empty());
    CHECK(rules_of(findings_in(R"({"bodies": [{"name": "# shapekit: allow winding ", "shapes": [)"
                               R"({"type": "poly", "vertices": [[0, 0], [0, 1], [1, 0]]}]}]})")) ==
          "winding");
}

TEST_CASE("fixing keeps everything but the faults", "[fix]") {
    CHECK(fixed("\xEF\xBB\xBF# top\r\nCircle 1.0f, 0, 0\r\n  poly 3 0 0 1 1 0 (0 0) (0 1) (1 0)  "
                "// ramp\r\ncircle 1 0 0\r\n") ==
          "\xEF\xBB\xBF# top\r\nCircle 1.0f, 0, 0\r\n  poly 3 0 0 1 1 0 1 0 0 1 0 0  // ramp\r\n");
    CHECK(fixed("circle 1 0 0 circle 1 0 0\ncircle 1 0 0 # why\n") == "circle 1 0 0\n# why\n");
    CHECK(fixed("poly 4 0 0 1 1 0 # a\n0 0 0 1 # shapekit: allow winding\n1 0 1 0") ==
          "# a\npoly 3 0 0 1 1 0 0 0 0 1 1 0  # shapekit: allow winding");
    CHECK(fixed("poly 3 0 0 1 1 0 1 0 0 1 0 0\npoly 3 0 0 1 1 0 0 0 0 1 1 0\n") ==
          "poly 3 0 0 1 1 0 1 0 0 1 0 0\n");
    CHECK(fixed("bx 1\npoly 4 0 0 1 1 0 0 0 1 0 2 0 0 2\n") ==
          "bx 1\npoly 3 0 0 1 1 0 0 0 2 0 0 2\n");

    const std::string split = fixed("\tpoly 4 0 0 1 1 0 0 0 2 1 4 0 2 4 # dart\r\ncircle 1 9 9");
    CHECK(contains(split, " # dart\r\n\tpoly 3 "));
    CHECK(split.ends_with("\r\ncircle 1 9 9"));
    // Without its collinear vertex this is within the limit.
    CHECK(fixed("poly 5 0 0 1 1 0 0 0 1 0 2 0 2 2 0 2", {.max_vertices = 4}) ==
          "poly 4 0 0 1 1 0 0 0 2 0 2 2 0 2");
}

TEST_CASE("fixing random outlines leaves them valid, with the same area", "[fix]") {
    std::mt19937 random(3);
    for (int i = 0; i < 500; ++i) {
        const Polygon outline = untidy_outline(random);
        const CheckOptions options{.y_axis = i % 4 == 0 ? YAxis::down : YAxis::up,
                                   .max_vertices = 3 + i % 9};
        CAPTURE(i, text_of(outline));
        const std::string result = fixed(text_of(outline), options);
        for (const Finding& finding : findings_in(result, options))
            REQUIRE((finding.rule == Rule::sliver || finding.rule == Rule::precision));

        // Equal sums and unions mean that the pieces do not overlap.
        const Compound pieces = load_content(result, "f", {.check = options})->bodies[0].compound;
        const double area = std::abs(signed_area(placed(outline.vertices, outline.placement)));
        double sum = 0;
        for (const Piece& piece : pieces.pieces()) sum += signed_area(piece.vertices);
        REQUIRE_THAT(sum, WithinRel(area, 1e-9));
        REQUIRE_THAT(measure(pieces).area, WithinRel(area, 1e-9));
    }
}

TEST_CASE("outlines at the edge of every tolerance are fixed or refused", "[fix]") {
    std::mt19937 random(6);
    std::size_t loaded = 0;
    for (int i = 0; i < 3000; ++i) {
        Points points = star(random, 4 + random() % 10, 0.1);
        const double noise = power_of_ten(random, -16, -4);
        const double away = i % 3 == 0 ? power_of_ten(random, 0, 8) : 0;
        for (Vec2& point : points) {
            point = {away + std::round(3 * point.x) + uniform(random, -noise, noise),
                     std::round(3 * point.y) + uniform(random, -noise, noise)};
        }
        const Polygon polygon{
            points, {{i % 5 == 0 ? 1e6 : 0, 0}, {1, i % 7 == 0 ? -0.01 : 1}, i % 2 * 0.7}};
        const std::string text = text_of(polygon);
        CAPTURE(text);
        const Result<Loaded> body = load_content(text, "f");
        REQUIRE(has_errors(findings_in(fixed(text))) == !body);
        if (!body) continue;
        ++loaded;
        const std::span pieces = body->bodies[0].compound.pieces();
        REQUIRE(Compound::from_pieces({pieces.begin(), pieces.end()}));
        const double stretch = std::abs(polygon.placement.scale.y);
        REQUIRE_THAT(area_of(fixed(text)),
                     WithinAbs(stretch * std::abs(signed_area(points)), 1e-4));
    }
    CHECK(loaded > 1000);

    // It turns left at every vertex, by way of a loop too small to count.
    const std::string looped = "poly 6 0 0 1 1 0 0 0 1 0 1 1e-8 0.99999999 -1e-8 2 1 0 1";
    CHECK(rules_of(findings_in(looped)) == "collinear-vertex");
    CHECK(load_content(looped, "f")->bodies[0].compound.pieces()[0].vertices.size() == 4);
}

TEST_CASE("a finely drawn curve keeps its area when it is fixed", "[fix]") {
    std::mt19937 random(4);
    const Polygon circle{star(random, 6000, 1)};
    const std::string result = fixed(text_of(circle));
    CHECK_FALSE(has_errors(findings_in(result)));
    CHECK_THAT(area_of(result), WithinRel(signed_area(circle.vertices), 1e-7));
}

TEST_CASE("Box2D 2 keeps every vertex of what passes for it", "[box2d][may-skip]") {
    check_kept_by_box2d(2, judged_for_box2d().passed);
}

TEST_CASE("Box2D 3 keeps every vertex of what passes for it, and of little else",
          "[box2d][may-skip]") {
    const auto [passed, refused] = judged_for_box2d();
    check_kept_by_box2d(3, passed);
    const std::vector<std::size_t> kept = kept_by_box2d(3, refused);
    std::size_t needless = 0;
    for (std::size_t i = 0; i < kept.size(); ++i) needless += kept[i] == refused[i].size() ? 1 : 0;
    CHECK(needless < refused.size() / 50);
}

}  // namespace shapekit::test
