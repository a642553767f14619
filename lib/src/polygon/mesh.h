#pragma once

#include <shapekit/vec2.h>

#include <cstdint>
#include <vector>

namespace shapekit {

/// How often rings must wind around a point for it to be inside them.
enum class Winding : std::uint8_t { odd, nonzero };

/// Counter-clockwise triangles. Triangle t has the edges 3t, 3t + 1 and 3t + 2.
struct Mesh {
    static constexpr std::uint32_t none = UINT32_MAX;

    std::vector<Vec2> points;
    std::vector<std::uint32_t> origins;  ///< By edge: the point that it leaves.
    std::vector<std::uint32_t> twins;    ///< By edge: the one that runs back along it, or `none`.

    static std::uint32_t next(std::uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
    static std::uint32_t previous(std::uint32_t edge) {
        return edge % 3 == 0 ? edge + 2 : edge - 1;
    }

    std::uint32_t edge_count() const { return static_cast<std::uint32_t>(origins.size()); }
    Vec2 from(std::uint32_t edge) const { return points[origins[edge]]; }
    Vec2 to(std::uint32_t edge) const { return from(next(edge)); }
    Vec2 apex(std::uint32_t edge) const { return from(previous(edge)); }
};

/// One number for the edge between two points, in that direction.
constexpr std::uint64_t edge_key(std::uint32_t from, std::uint32_t to) {
    return std::uint64_t{from} << 32U | to;
}

}  // namespace shapekit
