#include "check/box2d_limits.h"

#include <fmt/core.h>

#include <limits>

#include "geometry/vector.h"

namespace shapekit {
namespace {

constexpr double linear_slop = 0.005;  // Box2D's tolerance, in metres.
constexpr double weld_distance = 4 * linear_slop;
constexpr double least_bulge = 2 * linear_slop;

/// Looks at the vertices that the chord from `from` to `span` places further on cuts off.
std::optional<std::string> too_near_chord(std::span<const Vec2> ring, std::size_t from,
                                          std::size_t span, double least) {
    const std::size_t to = (from + span) % ring.size();
    const Vec2 chord = ring[to] - ring[from];
    for (std::size_t i = (from + 1) % ring.size(); i != to; i = (i + 1) % ring.size()) {
        const double bulge = std::abs(cross(chord, ring[i] - ring[from])) / length(chord);
        if (bulge > least) continue;
        return fmt::format(
            "Box2D would drop vertex {}, which is {:.3g} m from the line through vertices {} and "
            "{}",
            i + 1, bulge, from + 1, to + 1);
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> box2d_objection(std::span<const Vec2> ring) {
    const std::size_t size = ring.size();
    if (size > box2d_max_vertices)
        return fmt::format("Box2D takes {} vertices, and this has {}", box2d_max_vertices, size);
    double reach = 0;
    for (const Vec2 vertex : ring) reach = std::max(reach, length(vertex));
    const double rounding = 4 * reach * std::numeric_limits<float>::epsilon();

    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = i + 1; j < size; ++j) {
            const double apart = length(ring[j] - ring[i]);
            if (apart > weld_distance + rounding) continue;
            return fmt::format("Box2D would weld vertices {} and {}, which are {:.3g} m apart",
                               i + 1, j + 1, apart);
        }
    }
    // Its hull drops a vertex near any chord that it tries. The neighbours' chords come first.
    for (std::size_t span = 2; span < size; ++span) {
        for (std::size_t from = 0; from < size; ++from) {
            if (auto reason = too_near_chord(ring, from, span, least_bulge + rounding))
                return reason;
        }
    }
    return std::nullopt;
}

}  // namespace shapekit
