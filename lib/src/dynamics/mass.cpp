#include "dynamics/mass.h"

#include <algorithm>
#include <functional>

#include "dynamics/surface.h"
#include "geometry/mass.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

/// Of each piece. If none of those that count has any, they all have the body's.
std::vector<double> densities_of(const RigidBody& body) {
    const std::span<const Piece> pieces = body.shape.pieces();
    const auto is_sensor = [&](const Piece& piece) { return surface_of(body, piece.shape).sensor; };
    const bool all_sensors = std::ranges::all_of(pieces, is_sensor);
    const double usual = body.density > 0 && std::isfinite(body.density) ? body.density : 1;
    const auto own = [&](const Piece& piece) {
        if (body.shape_materials.empty()) return usual;
        return body.shape_materials[piece.shape].density.value_or(usual);
    };
    const auto counts = [&](const Piece& piece) { return all_sensors || !is_sensor(piece); };
    const bool weightless =
        std::ranges::none_of(pieces, [&](const Piece& p) { return counts(p) && own(p) > 0; });
    std::vector<double> densities(pieces.size());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (counts(pieces[i])) densities[i] = weightless ? usual : own(pieces[i]);
    }
    return densities;
}

/// The greatest density over a point is a sum of layers: the union of the pieces that are at least
/// so dense, times the step down to the next density.
MassProperties measure_in_layers(const Compound& shape, std::span<const double> shares) {
    std::vector<double> levels(shares.begin(), shares.end());
    levels.push_back(0);
    std::ranges::sort(levels, std::greater{});
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    MassProperties total;
    for (std::size_t level = 0; level + 1 < levels.size(); ++level) {
        std::vector<Piece> pieces;
        for (std::size_t i = 0; i < shares.size(); ++i) {
            if (shares[i] >= levels[level]) pieces.push_back(shape.pieces()[i]);
        }
        const MassProperties layer = measure(CheckedPieces::compound(std::move(pieces)));
        const double thickness = levels[level] - levels[level + 1];
        total =
            combined(total, {thickness * layer.area, layer.centroid, thickness * layer.inertia});
    }
    return total;
}

}  // namespace

BodyMass Weigher::weigh(const RigidBody& body) {
    std::vector<double> shares = densities_of(body);
    const double density = std::ranges::max(shares);
    for (double& share : shares) share /= density;
    if (shares != shares_) {
        region_ = measure_in_layers(body.shape, shares);
        shares_ = std::move(shares);
    }
    const double mass = body.mass.value_or(density * region_.area);
    const Vec2 center = body.center_of_mass.value_or(region_.centroid);
    const Vec2 moved = center - region_.centroid;
    const double spread = region_.inertia + region_.area * dot(moved, moved);
    return {mass, center, body.inertia ? 1 / *body.inertia : region_.area / spread / mass};
}

}  // namespace shapekit
