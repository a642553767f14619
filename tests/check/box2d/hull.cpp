// Reads polygons, each a count and its coordinates, and prints how many vertices Box2D keeps.

#include <iostream>
#include <vector>

#include <box2d/box2d.h>

namespace {

int kept_vertices(const std::vector<b2Vec2>& points) {
#if BOX2D_MAJOR == 3
    const b2Hull hull = b2ComputeHull(points.data(), static_cast<int>(points.size()));
    return b2ValidateHull(&hull) ? b2MakePolygon(&hull, 0).count : 0;
#else
    b2PolygonShape polygon;
    polygon.Set(points.data(), static_cast<int>(points.size()));
    return polygon.Validate() ? polygon.m_count : 0;
#endif
}

}  // namespace

int main() {
    for (std::size_t count = 0; std::cin >> count;) {
        std::vector<b2Vec2> points(count);
        for (b2Vec2& point : points) std::cin >> point.x >> point.y;
        std::cout << kept_vertices(points) << '\n';
    }
}
