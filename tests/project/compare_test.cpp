#include <shapekit/compare.h>

#include <fmt/core.h>

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <numbers>
#include <random>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

/// Each file is its ending, a bar and its content.
Comparison compared(const std::string& before, const std::string& after,
                    const CompareOptions& options = {}) {
    const TempFolder folder;
    Projects projects;
    const auto write = [&](const char* stem, const std::string& file) {
        const std::size_t bar = file.find('|');
        return folder.write(stem + file.substr(0, bar), std::string_view(file).substr(bar + 1));
    };
    return *compare_files(write("old", before), write("new", after), projects, options);
}

Ring random_star(std::mt19937& random) {
    const auto part = [&] { return static_cast<double>(random()) / 0x1p32; };
    const Vec2 center{part(), part()};
    const auto count = 5 + random() % 20;
    Ring ring;
    for (unsigned i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * (i + 0.6 * part()) / static_cast<double>(count);
        ring.push_back(center + Rotation::of(angle)({1 + 3 * part(), 0}));
    }
    return ring;
}

std::string wkt_of(const Ring& ring) {
    std::string text = "POLYGON ((";
    for (const Vec2 point : ring) text += fmt::format("{} {}, ", point.x, point.y);
    return text + fmt::format("{} {}))", ring[0].x, ring[0].y);
}

/// By GEOS alone, from the outlines before they are cut.
double area_only_in(const std::string& a, const std::string& b) {
    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSGeometry* first = GEOSGeomFromWKT_r(geos, a.c_str());
    GEOSGeometry* second = GEOSGeomFromWKT_r(geos, b.c_str());
    GEOSGeometry* rest = GEOSDifference_r(geos, first, second);
    double area = 0;
    GEOSArea_r(geos, rest, &area);
    for (GEOSGeometry* each : {first, second, rest}) GEOSGeom_destroy_r(geos, each);
    GEOS_finish_r(geos);
    return area;
}

std::string asset_of(const std::string& bodies) {
    return ".shape.yaml|version: 2\nbodies:\n" + bodies;
}

std::string slab(const std::string& name, const std::string& keys = {}) {
    return fmt::format("- {{name: {}, shapes: [{{type: box, size: [4, 2]}}], {}}}\n", name, keys);
}

}  // namespace

TEST_CASE("a body is the same however it is cut, and in whatever format", "[compare]") {
    std::mt19937 random(15);
    for (int i = 0; i < 20; ++i) {
        const std::string outline = wkt_of(random_star(random));
        Asset asset = read_asset(outline, "a.wkt", {.check = {.max_vertices = 3 + i % 4}})->asset;
        asset.max_vertices = 8;
        asset.bodies[0].pose = i % 2 == 0 ? Pose{} : Pose{{10.0 * i, -3}, 0.3 * i};
        const std::string before =
            i % 2 == 0 ? ".wkt|" + outline : ".shapeb|" + write_asset(asset, "shapeb")->content;
        for (const FormatInfo& format : formats()) {
            if (!format.readable || !format.writable) continue;
            const Written written = *write_asset(asset, format.name);
            if (format.name == "shape" && i % 2 == 1) continue;  // It has no poses.
            CAPTURE(i, format.name);
            const BodyChange body =
                compared(before, fmt::format("{}|{}", format.extension, written.content))
                    .bodies.at(0);
            CAPTURE(body.shift, body.details);
            CHECK(body.status == BodyStatus::same);
        }
    }
}

TEST_CASE("circles are the same in formats that write them as polygons", "[compare]") {
    const auto text = [](double radius) {
        return fmt::format("circle {} 0 1 box {} 2 0 0 1 1 0", radius, 1.5 * radius);
    };
    for (const double radius : {0.3, 1.0, 40.0}) {
        const Asset asset = read_asset(text(radius), "a.shape")->asset;
        for (const char* format : {"wkt", "svg"}) {
            CAPTURE(radius, format);
            const std::string file =
                fmt::format(".{}|{}", format, write_asset(asset, format)->content);
            CHECK(compared(".shape|" + text(radius), file).bodies.at(0).status == BodyStatus::same);
            CHECK(compared(".shape|" + text(1.02 * radius), file).bodies.at(0).status ==
                  BodyStatus::changed);
        }
    }
}

TEST_CASE("areas are those that GEOS gives for the outlines, and those of true circles",
          "[compare]") {
    std::mt19937 random(16);
    for (int i = 0; i < 50; ++i) {
        const std::string before = wkt_of(random_star(random));
        const std::string after = wkt_of(random_star(random));
        const BodyChange body = compared(".wkt|" + before, ".wkt|" + after).bodies.at(0);
        CHECK(body.status == BodyStatus::changed);
        CHECK_THAT(body.area_added, WithinRel(area_only_in(after, before), 1e-9));
        CHECK_THAT(body.area_removed, WithinRel(area_only_in(before, after), 1e-9));
    }
    const BodyChange lens = compared(".shape|circle 1 0 0", ".shape|circle 1 0.6 0.8").bodies.at(0);
    CHECK_THAT(lens.area_added, WithinRel(std::numbers::pi / 3 + std::sqrt(0.75), 1e-7));
    CHECK_THAT(lens.shift, WithinRel(1.0, 1e-6));
}

TEST_CASE("the shift is how far a point of one region is from the other", "[compare]") {
    const std::string square = ".wkt|POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0)";
    const auto shift = [&](const std::string& hole) {
        return compared(square + ")", square + ", " + hole + ")").bodies.at(0).shift;
    };
    CHECK_THAT(shift("(1 1, 9 1, 9 1.01, 1 1.01, 1 1)"), WithinAbs(0.005, 1e-6));
    CHECK_THAT(shift("(1 1, 5 1, 1 4, 1 1)"), WithinAbs(1, 1e-5));  // Its inradius.

    const auto status = [](double within) {
        return compared(".shape|box 2 2 0 0 1 1 0", ".shape|box 2.2 2 0 0 1 1 0",
                        {.within = within})
            .bodies.at(0)
            .status;
    };
    CHECK(status(0.1) == BodyStatus::same);
    CHECK(status(0.099) == BodyStatus::changed);
}

TEST_CASE("bodies go by their names, and poses, types and surfaces count", "[compare]") {
    const Comparison all = compared(
        asset_of(slab("gone") + slab("kept") + slab("icy") + slab("moved") + slab("flipped") +
                 slab("freed")),
        asset_of(slab("kept", "friction: 0.6") + slab("icy", "friction: 0.1") +
                 slab("moved", "position: [1, 0]") + slab("flipped", "angle: 3.141592653589793") +
                 slab("freed", "type: dynamic") + slab("new")));
    std::string told;
    for (const BodyChange& body : all.bodies) {
        told += fmt::format("{} {} +{:g} -{:g} {}\n", body.name, name(body.status), body.area_added,
                            body.area_removed, body.details.empty() ? "" : body.details[0]);
    }
    CHECK(told ==
          "kept same +0 -0 \n"
          "icy changed +0 -0 friction 0.6 -> 0.1\n"
          "moved changed +2 -2 position (0, 0) -> (1, 0)\n"
          "flipped changed +0 -0 angle 0 -> 3.14159\n"
          "freed changed +0 -0 type unset -> dynamic\n"
          "new added +8 -0 \n"
          "gone removed +0 -8 \n");

    const auto halves = [](const char* left, const char* right) {
        return asset_of(
            fmt::format("- {{name: a, shapes: [{{type: box, size: [2, 2], center: [-1, 0], {}}}, "
                        "{{type: box, size: [2, 2], center: [1, 0], {}}}]}}",
                        left, right));
    };
    CHECK(compared(halves("sensor: true", ""), halves("", "sensor: true")).bodies.at(0).status ==
          BodyStatus::changed);
    CHECK(compared(halves("one_way: true", "one_way: [0, 2]"), asset_of(slab("b", "one_way: true")))
              .bodies.at(0)
              .status == BodyStatus::same);
    CHECK(compared(asset_of(slab("a", "position: [-2, 0]") + slab("b", "position: [2, 0]")),
                   ".shape|box 8 2 0 0 1 1 0", {.merge = true})
              .bodies.at(0)
              .status == BodyStatus::same);
    CHECK(compared(".shape|", ".shape|circle 1 0 0").bodies.at(0).status == BodyStatus::added);
}

TEST_CASE("between Godot scenes, a friction that is not given is Godot's", "[compare]") {
    const auto scene = [](const std::string& material) {
        return fmt::format(
            R"(.tscn|[gd_scene format=3]
[sub_resource type="CircleShape2D" id="1"]
[sub_resource type="PhysicsMaterial" id="2"]
{}
[node name="Rock" type="StaticBody2D"]
{}
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")
)",
            material, material.empty() ? "" : R"(physics_material_override = SubResource("2"))");
    };
    CHECK(compared(scene(""), scene("friction = 1.0")).bodies.at(0).status == BodyStatus::same);
    const BodyChange slicker = compared(scene(""), scene("friction = 0.6")).bodies.at(0);
    CHECK(slicker.details == std::vector<std::string>{"friction 1 -> 0.6"});
}

}  // namespace shapekit::test
