#include <shapekit/asset.h>

#include <fmt/core.h>

#include <numbers>
#include <random>

#include "check/box2d_fit.h"
#include "formats/export/exporting.h"
#include "formats/export/reshape.h"
#include "geometry/piece.h"
#include "polygon/coverage.h"
#include "polygon/simplify.h"
#include "polygon/trace.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"
#include "support/skip.h"

namespace shapekit::test {
namespace {

constexpr Standard at_32_pixels{.target = Target::box2d, .target_scale = 1.0 / 32};

/// The pixels of a few discs, some of them cut out.
Region blotch(unsigned seed) {
    constexpr std::size_t side = 40;
    std::mt19937 random(seed);
    std::vector<std::uint8_t> pixels(side * side);
    for (int disc = 0; disc < 6; ++disc) {
        const auto draw = [&](unsigned count) { return static_cast<double>(random() % count); };
        const Vec2 center{10 + draw(20), 10 + draw(20)};
        const double radius = 4 + draw(6);
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            const std::size_t row = i / side;
            if (length(Vec2{static_cast<double>(i % side), static_cast<double>(row)} - center) <
                radius)
                pixels[i] = disc == 4 ? 0 : 1;
        }
    }
    return trace(pixels, side, 10000).value_or(Region{});
}

/// A wavy ring of many vertices, from a few pixels across to a few hundred.
Ring fine_curve(unsigned seed) {
    const double radius = 3 * std::pow(1.3, seed % 14);
    const int count = 20 + static_cast<int>(seed * 37 % 200);
    Ring ring;
    for (int i = 0; i < count; ++i) {
        const double t = 2 * std::numbers::pi * i / count;
        const double r = radius * (1 + 0.1 * (seed % 4) * std::sin((2 + seed % 3) * t));
        ring.push_back({1.5 * r * std::cos(t), r * std::sin(t)});
    }
    return ring;
}

std::vector<Ring> rings_of(const AssetBody& body) {
    std::vector<Ring> rings;
    for (const Shape& shape : body.shapes) {
        if (Piece piece = moved_piece(shape); !piece.is_circle()) rings.push_back(piece.vertices);
    }
    return rings;
}

/// The area of the symmetric difference, for pieces that do not overlap.
double error_of(const std::vector<Ring>& pieces, const Region& truth) {
    std::vector<Ring> all = pieces;
    all.insert(all.end(), truth.begin(), truth.end());
    return 2 * area_of(region_of(all, Winding::nonzero).value_or(Region{})) - area_of(truth) -
           area_of(pieces);
}

AssetBody body_covering(const Region& region) {
    AssetBody body;
    const std::vector<Ring> rings = *decompose(region);
    for (const Ring& ring : rings) body.shapes.emplace_back(Polygon{ring});
    return body;
}

Asset converted_asset(std::vector<std::string> words, std::string* said = nullptr) {
    words.insert(words.begin(), {"convert", "--to", "json", "-o", "-"});
    const Outcome outcome = run_tool(words);
    if (said != nullptr) *said = outcome.err;
    INFO(outcome.err);
    REQUIRE(outcome.code == 0);
    return read_asset(outcome.out, "out.json")->asset;
}

constexpr std::string_view pond_map = R"(<map version="1.10" orientation="orthogonal" width="4"
    height="4" tilewidth="32" tileheight="32"><objectgroup name="solid">
    <object name="pond" width="48" height="32"><ellipse/></object></objectgroup></map>)";

}  // namespace

TEST_CASE("coverage is the area inside a region, less that outside", "[export]") {
    const Region region = blotch(GENERATE(1U, 2U, 3U));
    const Ring probe{{-3, 4.5}, {31, 9}, {44, 37.25}, {12, 28}};
    CHECK_THAT(area_of(region) - Coverage(region).of_ring(probe),
               WithinRel(error_of({probe}, region), 1e-9));
}

TEST_CASE("fine curves are cut so that Box2D keeps them, and keep their area", "[export]") {
    const unsigned seed = GENERATE(range(0U, 14U));
    const Ring ring = fine_curve(seed);
    const Box2dPieces cut = *cut_for_box2d({&ring, 1}, at_32_pixels);
    CAPTURE(seed, ring.size(), cut.pieces.size());
    for (const Ring& piece : cut.pieces) CHECK(box2d_keeps(piece, at_32_pixels));
    double perimeter = 0;
    for (std::size_t i = 0; i < ring.size(); ++i)
        perimeter += length(ring[i] - ring[(i + 1) % ring.size()]);
    CHECK(std::abs(error_of(cut.pieces, {ring})) < 0.005 * 32 * perimeter);
}

TEST_CASE("a hair is widened for Box2D, and not lost", "[export]") {
    const Ring hair{{0, 0}, {100, 0}, {100, 0.1}, {0, 0.2}};
    const Box2dPieces cut = *cut_for_box2d({&hair, 1}, at_32_pixels);
    REQUIRE(cut.pieces.size() == 1);
    CHECK(cut.lost_detail);
    CHECK(box2d_keeps(cut.pieces[0], at_32_pixels));
    const double meters_wide = area_of(cut.pieces) / 100 / 32;
    CHECK((meters_wide > 0.02 && meters_wide < 0.022));
}

TEST_CASE("an ellipse converts and validates with Box2D as the target", "[export]") {
    const TempFolder folder;
    const std::string map = folder.write("pond.tmx", pond_map);
    CHECK(run_tool({"validate", map, "--target", "box2d", "--scale", "0.03125"}).code == 0);
    std::vector<std::string> words{map, "--target", "box2d", "--scale", "0.03125"};
    if (GENERATE(false, true)) words.emplace_back("--merge");
    const std::vector<Ring> pieces = rings_of(converted_asset(words).bodies.at(0));
    for (const Ring& piece : pieces) CHECK(box2d_keeps(piece, {.target = Target::box2d}));
    CHECK_THAT(area_of(pieces), WithinRel(std::numbers::pi * 0.75 * 0.5, 0.005));
}

TEST_CASE("a limit on pieces is truer than any tolerance that keeps to it", "[export]") {
    const unsigned seed = GENERATE(range(0U, 6U));
    const std::size_t limit = 2 + seed % 3;
    const Region truth = blotch(seed);
    AssetBody body = body_covering(truth);
    const Reduction reduction =
        *limit_pieces(body, limit, seed % 2 == 0 ? Standard{} : at_32_pixels);
    const std::vector<Ring> pieces = rings_of(body);
    const double error = error_of(pieces, truth);
    CAPTURE(seed);
    CHECK(pieces.size() <= limit);
    CHECK_THAT(area_of(region_of(pieces, Winding::nonzero).value_or(Region{})),
               WithinRel(area_of(pieces), 1e-6));
    CHECK_THAT(reduction.area_share, WithinRel(error / area_of(truth), 1e-3));
    for (int step = 0; step < 16; ++step) {
        const std::vector<Ring> other =
            *decompose(simplify(truth, {.tolerance = std::pow(1.25, step), .ring_area = 0.4}));
        if (other.size() <= limit) CHECK(error <= error_of(other, truth));
    }
}

TEST_CASE("a limit on pieces keeps circles and materials, and says what it moved", "[export]") {
    const TempFolder folder;
    const std::string cart = folder.write("cart.shape.yaml", R"(bodies:
  - name: cart
    shapes:
      - {type: circle, radius: 1, center: [-3, -2]}
      - {type: circle, radius: 1, center: [3, -2]}
      - {type: box, size: [8, 2]}
      - {type: box, size: [1, 0.25], center: [0, 1.125]}
      - {type: box, size: [1, 1], center: [0, 5], sensor: true}
  - {name: ball, shapes: [{type: circle, radius: 1}]})");
    std::string said;
    const Asset four = converted_asset({cart, "--max-pieces", "4"}, &said);
    const auto is_circle = [](const Shape& shape) { return std::holds_alternative<Circle>(shape); };
    CHECK(four.bodies.at(0).shapes.size() == 4);
    CHECK(std::ranges::count_if(four.bodies[0].shapes, is_circle) == 2);
    CHECK(four.bodies[0].shape_materials.back().sensor == true);
    CHECK(contains(said, "'cart' is now 4 pieces: its outline moved by up to 0.2"));
    CHECK_FALSE(contains(said, "ball"));
    CHECK(converted_asset({cart, "--max-pieces", "1"}, &said).bodies.at(0).shapes.size() == 1);
    CHECK(contains(said, "loses 1 material"));
}

TEST_CASE("Box2D 3 keeps every vertex that is cut for it", "[export][may-skip]") {
    const std::filesystem::path hull = tool_path().parent_path() / "box2d3_hull";
    if (!exists(hull)) {
        skip_without("Box2D 3");
        return;
    }
    std::string input;
    std::string expected;
    for (unsigned seed = 0; seed < 10; ++seed) {
        const Region region = seed % 4 == 0 ? blotch(seed) : Region{fine_curve(seed)};
        const Box2dPieces cut = *cut_for_box2d(region, at_32_pixels);
        for (Ring piece : cut.pieces) {
            for (Vec2& vertex : piece) vertex = vertex / 32;
            input += fmt::format("{} {}\n", piece.size(), coordinates(piece, " ", " "));
            expected += fmt::format("{}\n", piece.size());
        }
    }
    CHECK(run_program({hull}, {.input = input}).out == expected);
}

}  // namespace shapekit::test
