#include <algorithm>
#include <numbers>

#include "base/words.h"
#include "check/shape_view.h"
#include "formats/load.h"
#include "geometry/piece.h"
#include "polygon/region.h"
#include "polygon/union.h"
#include "support/catch.h"
#include "support/folder.h"
#include "support/levels.h"
#include "support/lines.h"
#include "support/paths.h"

// The regions that levels cover, as they are read and once they are merged, measured by GEOS.

namespace shapekit::test {
namespace {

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

}  // namespace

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

}  // namespace shapekit::test
