#include "world/particles/particle_grid.h"

#include <algorithm>
#include <cassert>

#include "world/particles/prefetch.h"

namespace shapekit {

void ParticleGrid::build(std::span<const FreeParticle> particles, std::span<const double> radii,
                         double seconds, const Bounds& map) {
    assert(!particles.empty());
    const GridLayout cells = GridLayout::fitted_to(particles, radii, seconds, map);
    cells_ = cells;
    unsorted_.resize(particles.size());
    ParticleProxy* next = unsorted_.data();
    starts_.assign(cells.buckets() + 4, 0);
    const double half_step = cells.scale * seconds / 2;
    for (const FreeParticle& particle : particles) {
        const Vec2 half = half_step * particle.velocity.xy;
        const Vec2 middle = cells.scale * (particle.position.xy - cells.origin) + half;
        const MoveBox box =
            MoveBox::around(middle, half, cells.scale * radii[particle.key.emitter()]);
        std::uint32_t bucket = cells.bucket_at(MoveBox::units(middle.x), MoveBox::units(middle.y));
        if (!box.is_small) bucket = cells.buckets();
        if (particle.company == Company::hidden) bucket = cells.buckets() + 1;
        *next++ = {box, bucket};
        ++starts_[bucket];
    }
    sort_proxies();
    assert(starts_.front() == 0 && starts_.back() == particles.size());
    assert(std::ranges::is_sorted(starts_));
    oversize_.clear(cells);
    for (GridSlot slot = first_oversize(); slot < first_hidden(); ++slot)
        oversize_.add(cells, slot,
                      leg_of(path_of(particles[particle_at(slot)], radii, seconds), 0));
}

// A counting sort, whose counts are in `starts_`.
void ParticleGrid::sort_proxies() {
    constexpr std::uint32_t ahead = 32;
    const auto count = static_cast<std::uint32_t>(unsorted_.size());
    GridSlot sum = 0;
    for (std::size_t i = 0; i < starts_.size(); i += 4) {  // Unrolled: the table is long.
        for (GridSlot& start : std::span(starts_).subspan(i).first<4>()) start = sum += start;
    }
    proxies_.resize(count + row_tests);
    std::fill_n(&proxies_[count], row_tests, ParticleProxy{});
    buckets_.resize(count);
    for (std::uint32_t i = count; i-- > 0;) {
        if (i >= ahead) prefetch_line(&starts_[unsorted_[i - ahead].index()]);
        const ParticleProxy proxy = unsorted_[i];
        const GridSlot slot = --starts_[proxy.index()];
        proxies_[slot] = proxy.with_index(i);
        buckets_[slot] = proxy.index();
    }
}

void ParticleGrid::reroute(GridSlot slot, const PathLeg& leg, std::vector<GridSlot>& found) {
    const MoveBox box = MoveBox::around(leg.path);
    find(leg, box, found);
    if (slot >= first_hidden()) return;
    // It may stay in any cell that it is wholly within half a cell of.
    constexpr std::uint32_t half = MoveBox::cell / 2;
    bool stays = false;
    for (const std::uint32_t y : {box.top - half, box.bottom + half}) {
        for (const std::uint32_t x : {box.right - half, box.left + half})
            stays |= cells_.bucket_at(x, y) == buckets_[slot];
    }
    if (box.is_small && stays) {
        proxies_[slot] = {box, particle_at(slot)};
    } else {
        oversize_.add(cells_, slot, leg);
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
