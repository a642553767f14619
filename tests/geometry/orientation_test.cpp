#include <shapekit/orientation.h>

#include <numbers>
#include <random>

#include "geometry/map_vec3.h"
#include "support/catch.h"

namespace shapekit::test {
namespace {

constexpr double pi = std::numbers::pi;

MapVec3 on_map(Vec3 v) { return {{v.x, -v.z}, v.y}; }

double apart(Vec3 a, Vec3 b) { return length(on_map(a) - on_map(b)); }

/// How far the three vectors are from a right-handed set of unit vectors at right angles.
double skew(const Orientation& orientation) {
    const Vec3 n = orientation.normal();
    const Vec3 u = orientation.up();
    const Vec3 crossed{n.y * u.z - n.z * u.y, n.z * u.x - n.x * u.z, n.x * u.y - n.y * u.x};
    return std::abs(length(on_map(n)) - 1) + std::abs(length(on_map(u)) - 1) +
           std::abs(dot(on_map(n), on_map(u))) + apart(crossed, orientation.perpendicular());
}

TEST_CASE("yaw turns towards the map's +y, and pitch raises", "[orientation]") {
    Orientation orientation = GENERATE(Orientation(), Orientation::upright());
    CHECK(orientation.normal() == Vec3{1, 0, 0});
    CHECK(orientation.up() == Vec3{0, 1, 0});
    CHECK(orientation.perpendicular() == Vec3{0, 0, 1});

    orientation.rotate(0.3, pi / 2);
    CHECK(apart(orientation.normal(), {0, std::sin(0.3), -std::cos(0.3)}) < 1e-14);
    CHECK(apart(orientation.perpendicular(), {1, 0, 0}) < 1e-14);
    CHECK_THAT(orientation.pitch(), WithinAbs(0.3, 1e-14));
    CHECK_THAT(orientation.yaw(), WithinAbs(pi / 2, 1e-14));
}

TEST_CASE("a free object loops, and still turns when it faces straight up", "[orientation]") {
    Orientation plane;
    plane.rotate(pi / 2, 0);
    Orientation turned = plane;
    turned.rotate(0, pi / 2);
    CHECK(apart(turned.normal(), {0, 0, -1}) < 1e-14);

    plane.rotate(pi / 2, 0);
    CHECK(apart(plane.up(), {0, -1, 0}) < 1e-14);
}

TEST_CASE("a player stops at its limit and turns about the level Up", "[orientation]") {
    const double limit = GENERATE(0.0, 0.4, pi / 2);
    Orientation player = Orientation::upright(limit);
    player.rotate(4, 0.25);
    player.rotate(0, 1);
    CHECK_THAT(player.pitch(), WithinAbs(limit, 1e-14));
    CHECK_THAT(player.yaw(), WithinAbs(1.25, 1e-14));
    player.rotate(-100, 0);
    CHECK_THAT(player.pitch(), WithinAbs(-limit, 1e-14));

    CHECK_THROWS_AS(Orientation::upright(1.6), std::out_of_range);
    CHECK_THROWS_AS(player.rotate(std::nan(""), 0), std::out_of_range);
}

TEST_CASE("a million random turns leave the axes true and the player upright", "[orientation]") {
    std::mt19937_64 random(4);
    std::uniform_real_distribution<double> angle(-2, 2);
    Orientation prop;
    Orientation player = Orientation::upright();
    double yaw = 0;
    double highest = 0;
    for (int i = 0; i < 1'000'000; ++i) {
        const double up = angle(random);
        const double left = angle(random);
        prop.rotate(up, left);
        player.rotate(up, left);
        yaw = std::remainder(yaw + left, 2 * pi);
        highest = std::max(highest, std::abs(player.normal().y));
    }
    CHECK(skew(prop) < 1e-14);
    CHECK(skew(player) < 1e-14);
    CHECK(player.up().y > 0);
    CHECK_THAT(player.perpendicular().y, WithinAbs(0, 1e-15));
    CHECK_THAT(highest, WithinAbs(std::sin(1.5), 1e-14));
    CHECK_THAT(player.yaw(), WithinAbs(yaw, 1e-9));
}

}  // namespace
}  // namespace shapekit::test
