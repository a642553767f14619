#include "world/particles/grid_layout.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

namespace shapekit {
namespace {

/// With two more for those that are in no cell, a bucket's number must fit in 24 bits.
constexpr std::size_t most_buckets = std::size_t{1} << 23;

/// A cell's width over that of the widest move that it is meant for. The rest is room for a bounce.
constexpr double room = 1.2;

/// The move of one particle of a sample.
struct SampledMove {
    SweptDisc path;
    double span;   ///< Its lengths along x and y, added.
    double width;  ///< The longer side of its bounds.
};

std::vector<SampledMove> sample_moves(std::span<const FreeParticle> particles,
                                      std::span<const double> radii, double seconds) {
    const std::size_t count =
        std::min({particles.size(), 16 + particles.size() / 64, std::size_t{512}});
    std::vector<SampledMove> sample(count);
    for (std::size_t i = 0; i < count; ++i) {
        SweptDisc path = path_of(particles[i * particles.size() / count], radii, seconds);
        if (!std::isfinite(length(path.to - path.from))) path.to = path.from;
        const Vec2 move{std::abs(path.to.x - path.from.x), std::abs(path.to.y - path.from.y)};
        sample[i] = {path, move.x + move.y, 2 * path.radius + std::max(move.x, move.y)};
    }
    return sample;
}

/// How many particles a unit of area holds where they are, on average. The disc that reaches a
/// point's k-th nearest neighbour holds k - 1 others, which gives the density there without bias.
double density_of(std::span<const SampledMove> sample, std::size_t particles) {
    const double share = static_cast<double>(sample.size()) / static_cast<double>(particles);
    double sum = 0;
    double probes = 0;
    for (std::size_t i = 0; i < sample.size(); i += std::max<std::size_t>(4, sample.size() / 24)) {
        std::array<double, 5> nearest{};  // Squared distances in order, the point's own first.
        nearest.fill(std::numeric_limits<double>::infinity());
        for (const SampledMove& other : sample) {
            const Vec2 offset = other.path.from - sample[i].path.from;
            double squared = dot(offset, offset);
            if (squared >= nearest.back()) continue;
            for (double& known : nearest)
                if (squared < known) std::swap(squared, known);
        }
        const double radius = sample[i].path.radius;
        // A crowd is listed only in part, so it counts as no denser than this.
        sum += std::min(3 / (std::numbers::pi * nearest.back() * share), 2 / (radius * radius));
        probes += 1;
    }
    return sum / probes;
}

/// The work for each particle, in rough nanoseconds. Wide cells hold many particles to test;
/// narrow ones make more particles oversize, and their paths longer.
double work_with(double cell, std::span<const SampledMove> sample, double density) {
    const double in_cell = density * cell * cell;
    double work = 0;
    double listed = 0;  // Cells that a leg is listed in, added up over the sample.
    double walked = 0;  // Cells that are searched along legs.
    for (const auto& [path, span, width] : sample) {
        const double hits = std::min(3 * path.radius * span * density, 30.0);
        if (room * width <= cell) {
            work += 12 * in_cell * (1 + 2 * hits);
            continue;
        }
        const double leg = std::min(span / cell, PathLeg::usual_cells + 4 * path.radius / cell);
        const double legs = (leg > 0 ? span / cell / leg : 1) + hits;
        const double cells = GridLayout::cells_along({{}, {leg, 0}, path.radius / cell}, leg);
        work += 200 * legs;
        listed += cells * (1 + hits / 2);
        walked += legs * cells;
    }
    const auto count = static_cast<double>(sample.size());
    return (work + walked * (15 + in_cell * (10 + 10 * listed / count))) / count;
}

/// Tries the cells that hold half of the moves, 3/4, 7/8 and so on, and 1/4, 1/8 and so on.
double best_cell(std::vector<SampledMove>& sample, double density) {
    std::ranges::stable_sort(sample, {}, &SampledMove::width);
    double best = room * sample.front().width;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t rest = sample.size(); rest > 0; rest /= 2) {
        for (const std::size_t i : {rest / 2, sample.size() - 1 - rest / 2}) {
            const double cell = room * sample[i].width;
            if (const double work = work_with(cell, sample, density); work < least) {
                least = work;
                best = cell;
            }
        }
    }
    return best;
}

}  // namespace

GridLayout GridLayout::fitted_to(std::span<const FreeParticle> particles,
                                 std::span<const double> radii, double seconds, const Bounds& map) {
    std::vector<SampledMove> sample = sample_moves(particles, radii, seconds);
    const double density = density_of(sample, particles.size());
    GridLayout cells{particles[particles.size() / 2].position.xy, 1 / best_cell(sample, density)};
    cells.limits = grown(cells.of({map.min, map.max, std::ranges::max(radii)}).bounds(), 1);
    cells.mask = static_cast<std::uint32_t>(
        std::min(std::bit_ceil(2 * particles.size() + 32), most_buckets) - 1);
    Bounds seen = no_bounds;
    for (const SampledMove& move : sample) seen = merged(seen, move.path.from);
    const double columns = 1.02 * cells.scale * (seen.max.x - seen.min.x) + 5;
    // Odd, so that a column of particles is spread over the whole table.
    cells.stride = static_cast<std::uint32_t>(std::min(cells.mask / 4.3, columns)) | 1U;
    return cells;
}

}  // namespace shapekit
