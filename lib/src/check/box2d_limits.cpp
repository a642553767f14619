#include "check/box2d_limits.h"

#include <fmt/core.h>

#include <limits>

#include "base/words.h"
#include "check/allowances.h"
#include "geometry/piece.h"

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

bool seeks_far_bodies(const CheckOptions& options) {
    return options.target == Target::box2d &&
           severity_of(Rule::far_from_origin, options) != Severity::off;
}

// Box2D takes I = I_origin - m d^2 in floats. With I = m r^2, that is wrong by epsilon (d / r)^2.
std::optional<Vec2> far_center_of(std::span<const Piece> pieces) {
    constexpr double farthest = 1000;  // d / r
    Bounds bounds = no_bounds;
    for (const Piece& piece : pieces) bounds = merged(bounds, bounds_of(piece));
    if (pieces.empty() || length(bounds.min) < 2 * length(bounds.max - bounds.min))
        return std::nullopt;
    const MassProperties mass = measure(CheckedPieces::compound({pieces.begin(), pieces.end()}));
    if (length(mass.centroid) <= farthest * std::sqrt(mass.inertia / mass.area))
        return std::nullopt;
    return mass.centroid;
}

Fault far_fault(const std::string& body, Vec2 center) {
    return {
        Rule::far_from_origin,
        fmt::format("the shapes of {} lie {:.4g} from its origin, too far for Box2D to work out "
                    "its inertia",
                    quote(body), length(center)),
        "draw them around the origin, and place the body instead"};
}

}  // namespace shapekit
