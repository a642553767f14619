#include <shapekit/decompose.h>

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <numbers>
#include <random>
#include <sstream>

#include "geometry/piece.h"
#include "polygon/predicates.h"
#include "polygon/region.h"
#include "polygon/union.h"
#include "support/catch.h"
#include "support/folder.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

using Rings = std::vector<Ring>;
using std::numbers::pi;

/// GEOS's view of regions, to judge ours by.
class Referee {
public:
    /// Inside an odd number of `rings`.
    double area(const Rings& rings) { return area_of(region(rings)); }

    /// The area that is in `rings` or in `pieces`, but not in both.
    double mismatch(const Rings& rings, const Rings& pieces) {
        Geometry covered = region({});
        for (const Ring& ring : unite(pieces)) covered = toggled(covered, filled(ring));
        return area_of(toggled(region(rings), covered));
    }

private:
    using Geometry = std::shared_ptr<GEOSGeometry>;

    GEOSContextHandle_t geos() const { return context_.get(); }

    Geometry own(GEOSGeometry* geometry) {
        if (geometry == nullptr) FAIL("GEOS gave no answer");
        return {geometry, [this](GEOSGeometry* old) { GEOSGeom_destroy_r(geos(), old); }};
    }

    Geometry filled(Ring ring) {
        ring.push_back(ring[0]);
        GEOSCoordSequence* points =
            GEOSCoordSeq_copyFromBuffer_r(geos(), &ring[0].x, unsigned(ring.size()), 0, 0);
        const Geometry drawn = own(GEOSGeom_createPolygon_r(
            geos(), GEOSGeom_createLinearRing_r(geos(), points), nullptr, 0));
        if (GEOSisValid_r(geos(), drawn.get()) == 1)
            return own(GEOSGeom_clone_r(geos(), drawn.get()));
        return own(GEOSBuffer_r(geos(), own(GEOSMakeValid_r(geos(), drawn.get())).get(), 0, 1));
    }

    Geometry toggled(const Geometry& a, const Geometry& b) {
        return own(GEOSSymDifference_r(geos(), a.get(), b.get()));
    }

    Geometry region(const Rings& rings) {
        Geometry all = own(GEOSGeom_createEmptyPolygon_r(geos()));
        for (const Ring& ring : rings) all = toggled(all, filled(ring));
        return all;
    }

    double area_of(const Geometry& geometry) const {
        double area = NAN;
        GEOSArea_r(geos(), geometry.get(), &area);
        return area;
    }

    std::shared_ptr<GEOSContextHandle_HS> context_{GEOS_init_r(), GEOS_finish_r};
};

Rings rings_of_wkt(std::string text) {
    std::ranges::replace(text, ',', ' ');
    std::istringstream groups(text);
    Rings rings;
    for (std::string group; std::getline(groups, group, '(');) {
        std::istringstream numbers(group);
        Ring ring;
        for (Vec2 point; numbers >> point.x >> point.y;) ring.push_back(point);
        if (!ring.empty()) rings.push_back(ring);
    }
    return rings;
}

bool is_strictly_convex(const Ring& piece) {
    for (std::size_t i = 0; i < piece.size(); ++i) {
        for (std::size_t k = 2; k < piece.size(); ++k)
            if (orientation(piece[i], piece[(i + 1) % piece.size()],
                            piece[(i + k) % piece.size()]) <= 0)
                return false;
    }
    return piece.size() >= 3;
}

bool is_sliver(const Ring& piece) {
    double diameter = 0;
    for (const Vec2 a : piece)
        for (const Vec2 b : piece) diameter = std::max(diameter, length(a - b));
    return signed_area(piece) < 0.01 * diameter * diameter;
}

/// Cuts `rings` up, and checks that the pieces are convex, within the limit and have `area`.
Rings checked_pieces(const Rings& rings, double area, int limit = 8, double tolerance = 1e-9) {
    Rings pieces = *decompose(rings, {.max_vertices = limit});
    double sum = 0;
    std::size_t largest = 0;
    for (const Ring& piece : pieces) {
        sum += signed_area(piece);
        largest = std::max(largest, piece.size());
    }
    REQUIRE(std::ranges::all_of(pieces, is_strictly_convex));
    REQUIRE(largest <= std::size_t(limit));
    REQUIRE_THAT(sum, WithinRel(area, tolerance));
    return pieces;
}

Rings refereed_pieces(const Rings& rings, int limit = 8) {
    Referee referee;
    const double area = referee.area(rings);
    Rings pieces = checked_pieces(rings, area, limit);
    REQUIRE(referee.mismatch(rings, pieces) <= 1e-9 * area);
    return pieces;
}

Ring rectangle(double x, double y, double width, double height) {
    return {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
}

double uniform(std::mt19937& random, double low, double high) {
    return low + (high - low) * double(random()) / 0x1p32;
}

/// Vertices at even angles, between `inner` and `outer` from the origin.
Ring star(std::mt19937& random, std::size_t vertices, double inner, double outer) {
    Ring ring;
    for (std::size_t i = 0; i < vertices; ++i)
        ring.push_back(Rotation::of(2 * pi * double(i) /
                                    double(vertices))({uniform(random, inner, outer), 0}));
    return ring;
}

Rings random_tiles(std::mt19937& random, int side) {
    Rings tiles;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            if (random() % 10 < 7) tiles.push_back(rectangle(x, y, 1, 1));
    return tiles;
}

/// Whether `point` is inside an odd number of `rings`.
bool covers(const Rings& rings, Vec2 point) {
    bool inside = false;
    for (const Ring& ring : rings) {
        Vec2 from = ring.back();
        for (const Vec2 to : ring) {
            if ((from.y > point.y) != (to.y > point.y) &&
                (cross(to - from, point - from) > 0) == (to.y > from.y))
                inside = !inside;
            from = to;
        }
    }
    return inside;
}

}  // namespace

TEST_CASE("orientation and in_circle are exact where doubles are not", "[polygon]") {
    for (int x = 0; x < 12; ++x) {
        for (int y = 0; y < 12; ++y)
            REQUIRE(orientation({0.5 + x * 0x1p-53, 0.5 + y * 0x1p-53}, {12, 12}, {24, 24}) ==
                    int(y > x) - int(y < x));
    }
    const Ring corners{{0.1, 0.3}, {1e9, 0.3}, {1e9, 0.7}};
    const auto inside = [&](double y) {
        return in_circle(corners[0], corners[1], corners[2], {0.1, y});
    };
    CHECK(inside(std::nextafter(0.7, 0)));
    CHECK_FALSE(inside(0.7));
    CHECK_FALSE(inside(std::nextafter(0.7, 1)));
}

TEST_CASE("outlines that have broken other decomposers", "[polygon]") {
    int tried = 0;
    for (const auto& fault :
         nlohmann::json::parse(file_bytes(source_path("tests/cases/faults.json")))) {
        if (fault["kind"] != "decompose") continue;
        CAPTURE(fault["id"].get<std::string>());
        const Rings rings = rings_of_wkt(fault["wkt"]);
        const Rings pieces = checked_pieces(rings, fault["area"]);
        CHECK(pieces == refereed_pieces(rings));
        if (fault["id"] == "clockwise-nine-gon") CHECK(pieces.size() == 1);
        ++tried;
    }
    CHECK(tried == 4);
}

TEST_CASE("plain regions take the fewest pieces", "[polygon]") {
    const Ring ell{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    const Ring plus{{1, 0}, {2, 0}, {2, 1}, {3, 1}, {3, 2}, {2, 2},
                    {2, 3}, {1, 3}, {1, 2}, {0, 2}, {0, 1}, {1, 1}};
    CHECK(checked_pieces({ell}, 3).size() == 2);
    CHECK(checked_pieces({plus}, 5).size() == 3);
    CHECK(checked_pieces({rectangle(0, 0, 5, 5), rectangle(1, 1, 3, 3), rectangle(2, 2, 1, 1)}, 17)
              .size() == 5);
    CHECK(checked_pieces({{{0, 0}, {2, 2}, {2, 0}, {0, 2}}}, 2).size() == 2);

    Rings tiles;
    for (int y = 0; y < 30; ++y)
        for (int x = 0; x < 40; ++x) tiles.push_back(rectangle(x, y, 1, 1));
    CHECK(checked_pieces(tiles, 1200) == Rings{rectangle(0, 0, 40, 30)});
}

TEST_CASE("a round outline is cut without slivers, at its own vertices", "[polygon]") {
    std::mt19937 random(1);
    const std::size_t vertices = GENERATE(9, 20, 64, 128);
    const Ring ring = star(random, vertices, 1, 1);
    const Rings pieces = refereed_pieces({ring});
    CHECK(pieces.size() <= (vertices + 3) / 6 + vertices / 32);
    for (const Ring& piece : pieces) {
        CHECK_FALSE(is_sliver(piece));
        for (const Vec2 vertex : piece) REQUIRE(std::ranges::find(ring, vertex) != ring.end());
    }
}

TEST_CASE("what has no area gives no pieces, and bad numbers an error", "[polygon]") {
    const Ring square = rectangle(0, 0, 1, 1);
    for (const Rings& rings : {Rings{}, Rings{{}}, Rings{{{1, 1}}}, Rings{{{0, 0}, {1, 1}, {3, 3}}},
                               Rings{square, square}})
        CHECK(decompose(rings)->empty());
    CHECK(decompose(square, {.max_vertices = 2}).error().code == Errc::invalid_argument);
    for (const double bad : {double(NAN), -double(INFINITY), 2e9})
        CHECK(decompose(Ring{{0, 0}, {1, bad}, {1, 1}}).error().message.starts_with("vertex 1 "));
}

TEST_CASE("random outlines with holes and islands agree with GEOS", "[polygon]") {
    for (unsigned seed = 0; seed < 1200; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        Rings rings{star(random, 3 + random() % 40, 4, 10)};
        if (seed % 2 == 0) rings.push_back(star(random, 3 + random() % 9, 1, 5));
        if (seed % 4 == 0) rings.push_back(star(random, 3 + random() % 5, 0.2, 1));
        for (Ring& ring : rings)
            if (random() % 2 == 0) std::ranges::reverse(ring);
        refereed_pieces(rings, seed % 3 == 0 ? 3 + int(random() % 14) : 8);
    }
}

TEST_CASE("random tile maps with touching holes agree with GEOS", "[polygon]") {
    for (unsigned seed = 0; seed < 800; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        Rings tiles = random_tiles(random, 3 + int(seed % 4));
        refereed_pieces(unite(tiles));

        const Rotation turn = Rotation::of(uniform(random, 0, 7));
        for (Ring& tile : tiles)
            for (Vec2& vertex : tile) vertex = turn(vertex) + Vec2{1e5, -1e5};
        checked_pieces(tiles, double(tiles.size()));
    }
}

TEST_CASE("piles of random outlines unite as they do in GEOS", "[polygon]") {
    for (unsigned seed = 0; seed < 150; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        Rings outlines = random_tiles(random, int(seed % 4));
        for (unsigned i = 0; i <= seed % 20; ++i) {
            const Vec2 centre{uniform(random, 0, 9), uniform(random, 0, 9)};
            for (Vec2& vertex : outlines.emplace_back(star(random, 4 + i % 5, 1, 3)))
                vertex += centre;
        }
        std::vector<Region> regions;
        for (const Ring& outline : outlines) regions.push_back({outline});
        const double area = area_of(unite(outlines));
        checked_pieces(union_of(regions).value_or(Region{}), area);
        checked_pieces(region_of(outlines, Winding::nonzero).value_or(Region{}), area);
    }
}

TEST_CASE("scribbles that cross and retrace themselves are filled even-odd", "[polygon]") {
    for (unsigned seed = 0; seed < 400; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const Rotation turn = Rotation::of(seed % 2 == 0 ? 0 : uniform(random, 0, 7));
        Rings rings{Ring(4 + random() % 24)};
        for (Vec2& vertex : rings[0]) vertex = turn({double(random() % 6), double(random() % 6)});
        const Rings pieces = *decompose(rings);
        REQUIRE(std::ranges::all_of(pieces, is_strictly_convex));
        int wrong = 0;
        for (int sample = 0; sample < 40; ++sample) {
            const Vec2 point = turn({uniform(random, 0, 5), uniform(random, 0, 5)});
            const auto holds = [&](const Ring& piece) { return covers({piece}, point); };
            wrong += int(std::ranges::count_if(pieces, holds) != int(covers(rings, point)));
        }
        REQUIRE(wrong == 0);
    }
}

TEST_CASE("real outlines with holes keep their area", "[polygon][may-skip]") {
    const auto real = real_files();
    if (!real) return;
    std::istringstream rows(file_bytes(*real / "expected.tsv"));
    int tried = 0;
    for (std::string row; std::getline(rows, row);) {
        if (!row.starts_with("wkt/")) continue;
        CAPTURE(row);
        std::string file;
        int bodies = 0;
        double area = 0;
        std::istringstream(row) >> file >> bodies >> area;
        const Rings pieces = checked_pieces(rings_of_wkt(file_bytes(*real / file)), area, 8, 1e-7);
        if (file == "wkt/earcut-hilbert.wkt") CHECK(pieces.size() <= 220);
        ++tried;
    }
    CHECK(tried > 0);
}

TEST_CASE("real games' polygons take no more pieces than poly-decomp makes",
          "[polygon][may-skip]") {
    const auto real = real_files();
    if (!real) return;
    const auto expected = nlohmann::json::parse(file_bytes(*real / "shape/expected.json"));
    std::size_t total = 0;
    for (const auto& [file, facts] : expected.items()) {
        const auto breaks = [&errors = facts["errors"]](int line, const char* rule) {
            const auto is_it = [&](const auto& error) {
                return error[0] == line && error[1] == rule;
            };
            return std::ranges::any_of(errors, is_it);
        };
        std::istringstream lines(file_bytes(*real / "shape" / file));
        int line = 1;
        for (std::string text; std::getline(lines, text); ++line) {
            if (!breaks(line, "concave") && !breaks(line, "vertex-limit")) continue;
            Ring ring = rings_of_wkt(text.substr(text.find(' '))).at(0);
            ring.erase(ring.begin(), ring.begin() + 3);  // The count and the placement.
            const Rings pieces = refereed_pieces({ring});
            total += pieces.size();
        }
    }
    CHECK(total > 0);
    CHECK(total <= 232);
}

}  // namespace shapekit::test
