#include "world/particles/particle_grid.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <numeric>

namespace shapekit {
namespace {

constexpr std::size_t sample_size = 256;

/// With one more for the oversize, a bucket's number must fit in a proxy's index.
constexpr std::size_t most_buckets = std::size_t{1} << 23;

/// What part of a cell's width the radius of a long move takes. The rest is room for a bounce.
constexpr double usual_reach = 0.42;

SweptDisc path_of(const FreeParticle& particle, std::span<const double> radii, double seconds) {
    return {particle.position.xy, particle.at(seconds).xy, radii[particle.key.emitter()]};
}

/// Cells that hold the moves of 99 in 100 particles.
GridLayout layout_for(std::span<const FreeParticle> particles, std::span<const double> radii,
                      double seconds, const Bounds& map) {
    const std::size_t count = std::min(sample_size, particles.size());
    std::array<double, sample_size> reaches{};
    Bounds seen = no_bounds;
    for (std::size_t i = 0; i < count; ++i) {
        const SweptDisc path = path_of(particles[i * particles.size() / count], radii, seconds);
        const double move = length(path.to - path.from);
        reaches[i] = path.radius + (std::isfinite(move) ? move / 2 : 0);
        seen = merged(seen, path.from);
    }
    const auto most = static_cast<std::ptrdiff_t>(count - 1 - count / 100);
    std::nth_element(reaches.begin(), reaches.begin() + most, reaches.begin() + count);

    GridLayout cells{particles[particles.size() / 2].position.xy, usual_reach / reaches[most]};
    cells.limits = grown(cells.of({map.min, map.max, std::ranges::max(radii)}).bounds(), 1);
    cells.mask = static_cast<std::uint32_t>(
        std::min(std::bit_ceil(2 * particles.size() + 32), most_buckets) - 1);
    const double columns = 1.02 * cells.scale * (seen.max.x - seen.min.x) + 5;
    // Odd, so that a column of particles is spread over the whole table.
    cells.stride = static_cast<std::uint32_t>(std::min(cells.mask / 4.3, columns)) | 1U;
    return cells;
}

}  // namespace

void ParticleGrid::build(std::span<const FreeParticle> particles, std::span<const double> radii,
                         double seconds, const Bounds& map) {
    assert(!particles.empty());
    const GridLayout cells = layout_for(particles, radii, seconds, map);
    cells_ = cells;
    unsorted_.resize(particles.size());
    ParticleProxy* next = unsorted_.data();
    std::uint32_t any_burst = 0;
    for (const FreeParticle& particle : particles) {
        const ParticleProxy proxy =
            ParticleProxy::around(cells.of(path_of(particle, radii, seconds)));
        *next++ = proxy.with_index(proxy.x == ParticleProxy::nowhere ? cells.buckets()
                                                                     : cells.bucket(proxy));
        any_burst |= particle.burst;
    }
    sort_proxies();
    assert(starts_.front() == 0 && starts_.back() == particles.size());
    assert(std::ranges::is_sorted(starts_));
    find_bursts(any_burst != 0 ? particles : particles.first(0));
    oversize_.clear(cells);
    for (GridSlot slot = first_oversize(); slot < particles.size(); ++slot)
        oversize_.add(cells, slot, cells.of(path_of(particles[particle_at(slot)], radii, seconds)));
}

// A counting sort.
void ParticleGrid::sort_proxies() {
    constexpr std::uint32_t ahead = 48;
    const auto count = static_cast<std::uint32_t>(unsorted_.size());
    starts_.assign(cells_.buckets() + 4, 0);
    for (const ParticleProxy& proxy : unsorted_) ++starts_[proxy.index()];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    proxies_.resize(count + row_tests);
    std::fill_n(&proxies_[count], row_tests, ParticleProxy{});
    for (std::uint32_t i = count; i-- > 0;) {
        if (i >= 2 * ahead) {
            hwy::Prefetch(&starts_[unsorted_[i - 2 * ahead].index()]);
            hwy::Prefetch(&proxies_[starts_[unsorted_[i - ahead].index()] - 1]);
        }
        proxies_[--starts_[unsorted_[i].index()]] = unsorted_[i].with_index(i);
    }
}

void ParticleGrid::find_bursts(std::span<const FreeParticle> particles) {
    bursts_.resize(particles.size());
    burst_ends_.resize(particles.size());
    for (auto slot = static_cast<GridSlot>(particles.size()); slot-- > 0;) {
        bursts_[slot] = particles[particle_at(slot)].burst;
        const bool same = slot + 1 < particles.size() && bursts_[slot + 1] == bursts_[slot];
        burst_ends_[slot] = same ? burst_ends_[slot + 1] : slot + 1;
    }
}

void ParticleGrid::reroute(GridSlot slot, const SweptDisc& path) {
    const SweptDisc cells = cells_.of(path);
    ParticleProxy& proxy = proxies_[slot];
    const Vec2 from = cells.from - proxy.center();
    const Vec2 to = cells.to - proxy.center();
    const double reach =
        ParticleProxy::cell * (cells.radius + std::sqrt(std::max(dot(from, from), dot(to, to)))) +
        1.5;
    if (reach <= ParticleProxy::half_cell && slot < first_oversize()) {
        proxy = ParticleProxy{proxy.x, proxy.y, static_cast<std::uint32_t>(reach)}.with_index(
            proxy.index());
    } else {
        oversize_.add(cells_, slot, cells);
    }
}

// In place, a cycle at a time: a second array would double the memory that particles take.
void ParticleGrid::sort(std::span<FreeParticle> particles) {
    const auto settle = [&](GridSlot slot) { proxies_[slot] = proxies_[slot].with_index(slot); };
    for (GridSlot start = 0; start < particles.size(); ++start) {
        if (particle_at(start) == start) continue;
        const FreeParticle displaced = particles[start];
        GridSlot slot = start;
        for (GridSlot source = particle_at(slot); source != start; source = particle_at(slot)) {
            particles[slot] = particles[source];
            settle(slot);
            slot = source;
        }
        particles[slot] = displaced;
        settle(slot);
    }
}

}  // namespace shapekit
