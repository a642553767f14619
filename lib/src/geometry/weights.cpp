#include "geometry/weights.h"

#include <algorithm>
#include <functional>

#include "geometry/mass.h"
#include "geometry/piece.h"

namespace shapekit {

std::vector<double> densities_of(const Compound& shape, std::span<const Material> materials,
                                 double density, bool sensor) {
    const std::span<const Piece> pieces = shape.pieces();
    const auto is_sensor = [&](const Piece& piece) {
        return materials.empty() ? sensor : materials[piece.shape].sensor.value_or(sensor);
    };
    const bool all_sensors = std::ranges::all_of(pieces, is_sensor);
    const double usual = density > 0 && std::isfinite(density) ? density : 1;
    const auto own = [&](const Piece& piece) {
        return materials.empty() ? usual : materials[piece.shape].density.value_or(usual);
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

// The greatest density over a point is a sum of layers: the union of the pieces that are at least
// so dense, times the step down to the next density.
MassProperties measure_in_layers(const Compound& shape, std::span<const double> densities) {
    std::vector<double> levels(densities.begin(), densities.end());
    levels.push_back(0);
    std::ranges::sort(levels, std::greater{});
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    MassProperties total;
    for (std::size_t level = 0; level + 1 < levels.size(); ++level) {
        std::vector<Piece> pieces;
        for (std::size_t i = 0; i < densities.size(); ++i) {
            if (densities[i] >= levels[level]) pieces.push_back(shape.pieces()[i]);
        }
        const MassProperties layer = measure(CheckedPieces::compound(std::move(pieces)));
        const double thickness = levels[level] - levels[level + 1];
        total =
            combined(total, {thickness * layer.area, layer.centroid, thickness * layer.inertia});
    }
    return total;
}

}  // namespace shapekit
