#pragma once

#include <shapekit/vec2.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace shapekit {

class GameObject;

enum class View : std::uint8_t {
    side,  ///< The plane is seen from the side, and gravity lies in it.
    map,   ///< The plane is seen from above; bodies have an elevation and a height.
};

/// The ground's height at points `cell` apart, blended linearly along x and y between them.
/// Beyond its edges the ground keeps the height of the nearest edge.
struct HeightMap {
    std::vector<double> heights;  ///< Row after row, from the greatest y. Empty: flat at 0.
    std::size_t columns = 0;
    Vec2 origin;  ///< Where the last row's first height is: the least x and y.
    double cell = 1;
};

/// The ground. It belongs to every group and collides with every group; in the map view it holds
/// everything up, whatever the filter.
struct Terrain {
    /// Side view: the ground is solid from the line through these to 100 m below its lowest point.
    /// The line may run straight up or down but never doubles back. Empty: no terrain.
    std::vector<Vec2> points;
    HeightMap height_map;                ///< Map view.
    double friction = 0.6;               ///< A pair uses the geometric mean.
    std::shared_ptr<GameObject> object;  ///< Hears of the terrain's hits.
};

}  // namespace shapekit
