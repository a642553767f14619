#include "world/particles/impact_queue.h"

#include <algorithm>
#include <cassert>
#include <tuple>

#include "collide/shape_cast.h"
#include "world/particles/prefetch.h"

namespace shapekit {
namespace {

constexpr GridSlot slots_per_task = 8192;

/// Particles that are nearer than this part of their touching distance have not yet been apart,
/// since a hit would have stopped them sooner.
constexpr double merged_below = 0.99;

/// Lists the hits that particles are heading for from the time `now`.
class ImpactPredictor {
public:
    ImpactPredictor(const ParticlePool& pool, const Space& space, double now,
                    std::vector<PredictedImpact>& impacts, std::vector<std::uint32_t>& scratch)
        : pool_(pool), space_(space), now_(now), impacts_(impacts), scratch_(scratch) {}

    void predict_pair(GridSlot a, GridSlot b);
    void predict_particles(GridSlot slot);
    void predict_bodies(GridSlot slot);

private:
    Trajectory trajectory_of(const FreeParticle& particle) const {
        return {particle.position, space_.env.dt * particle.velocity, now_, pool_.radius(particle),
                space_.env.dt};
    }

    bool may_hit(const EmitterSettings& emitter, BodyIndex body) const {
        return emitter.from != space_.bodies.id_of(body) &&
               can_collide(emitter.filter, space_.bodies.filter(body));
    }

    const ParticlePool& pool_;
    const Space& space_;
    double now_;
    std::vector<PredictedImpact>& impacts_;
    std::vector<std::uint32_t>& scratch_;
};

void ImpactPredictor::predict_pair(GridSlot a, GridSlot b) {
    assert(a < pool_.particles.size() && b < pool_.particles.size());
    const FreeParticle& one = pool_.particle(a);
    const FreeParticle& other = pool_.particle(b);
    const MapVec3 move = space_.env.dt * (other.velocity - one.velocity);
    const MapVec3 offset = other.position - one.position + now_ * move;
    const double reach = pool_.radius(one) + pool_.radius(other);
    const double merged = merged_below * reach;
    if (dot(offset, offset) < merged * merged) return;
    const std::optional<double> wait = time_to_reach(offset, move, reach);
    if (!wait || now_ + *wait > 1) return;

    const double closing = -dot(offset + *wait * move, move) / reach;
    if (closing <= 1e-6 * reach || other.removed || other.is_stalled()) return;
    if ((one.is_crowded() || other.is_crowded()) && is_slow(closing, reach / 2)) return;
    if (one.burst != 0 && one.burst == other.burst) return;
    if (!can_collide(pool_.emitter(one.key).settings.filter,
                     pool_.emitter(other.key).settings.filter))
        return;

    const SweepHit hit{now_ + *wait};
    impacts_.push_back(
        one.key < other.key
            ? PredictedImpact{{one.key, other.key}, a, b, one.hits, other.hits, nullptr, hit}
            : PredictedImpact{{other.key, one.key}, b, a, other.hits, one.hits, nullptr, hit});
}

void ImpactPredictor::predict_particles(GridSlot slot) {
    const Trajectory path = trajectory_of(pool_.particle(slot));
    scratch_.clear();
    pool_.grid.find({path.at(now_).xy, path.at(1).xy, path.radius}, scratch_);
    for (const GridSlot other : scratch_)
        if (other != slot) predict_pair(slot, other);
}

void ImpactPredictor::predict_bodies(GridSlot slot) {
    const FreeParticle& particle = pool_.particle(slot);
    const Trajectory path = trajectory_of(particle);
    const EmitterSettings& emitter = pool_.emitter(particle.key).settings;
    const auto impact = [&](const SweptBody* swept, const SweepHit& hit) {
        const BodyId id = swept != nullptr ? space_.bodies.id_of(swept->body()) : terrain_id;
        const ParticipantPair pair{particle.key, Participant::of(id)};
        return PredictedImpact{pair, slot, slot, particle.hits, particle.hits, swept, hit};
    };

    const SweptBody* solid = nullptr;
    std::optional<SweepHit> first =
        space_.env.map_view ? sweep_ground(space_.env.ground, path) : std::nullopt;
    const SweptDisc disc{path.at(now_).xy, path.at(1).xy, (1 + 2 * turning_error) * path.radius};
    pool_.bodies.along(disc, scratch_, [&](const SweptBody& swept, const Piece& piece) {
        if (!may_hit(emitter, swept.body())) return;
        const std::optional<SweepHit> hit = swept.sweep(piece, path);
        if (!hit) return;
        if (space_.bodies[swept.body()].sensor) {
            impacts_.push_back(impact(&swept, *hit));
            return;
        }
        const bool buried = emitter.reaction != Reaction::bounce && hit->depth >= path.radius;
        if ((path.runs_into(*hit) || buried) && (!first || hit->time < first->time)) {
            first = hit;
            solid = &swept;
        }
    });
    if (first) impacts_.push_back(impact(solid, *first));
}

}  // namespace

bool ImpactQueue::earlier(const QueuedImpact& a, const QueuedImpact& b) const {
    if (a.time != b.time) return a.time < b.time;
    return std::tie(impacts_[a.index].pair, a.index) < std::tie(impacts_[b.index].pair, b.index);
}

void ImpactQueue::start(const ParticlePool& pool, Space& space) {
    assert(first_.empty() && later_.empty());
    const auto count = static_cast<GridSlot>(pool.particles.size());
    const bool has_solids = space.env.map_view || !pool.bodies.empty();
    batches_.resize((count + slots_per_task - 1) / slots_per_task);
    space.engine.workers().run(batches_.size(), [&](std::size_t task) {
        const auto first = static_cast<GridSlot>(task * slots_per_task);
        const GridSlot last = std::min(first + slots_per_task, count);
        std::vector<std::uint32_t> scratch;
        std::vector<ParticleGrid::SlotPair> waiting;
        batches_[task].clear();
        ImpactPredictor predictor(pool, space, 0, batches_[task], scratch);
        pool.grid.near_pairs(first, last, [&](std::span<const ParticleGrid::SlotPair> pairs) {
            for (const auto [a, b] : pairs) {
                prefetch_line(&pool.particle(a));
                prefetch_line(&pool.particle(b));
            }
            // The batch before has had time to reach the cache.
            for (const auto [a, b] : waiting) predictor.predict_pair(a, b);
            waiting.assign(pairs.begin(), pairs.end());
        });
        for (const auto [a, b] : waiting) predictor.predict_pair(a, b);
        for (GridSlot slot = std::max(first, pool.grid.first_oversize()); slot < last; ++slot)
            predictor.predict_particles(slot);
        for (GridSlot slot = first; has_solids && slot < last; ++slot)
            predictor.predict_bodies(slot);
    });

    impacts_.clear();
    for (const std::vector<PredictedImpact>& batch : batches_)
        impacts_.insert(impacts_.end(), batch.begin(), batch.end());
    first_.resize(impacts_.size());
    for (std::uint32_t i = 0; i < impacts_.size(); ++i) first_[i] = {impacts_[i].hit.time, i};
    std::ranges::sort(first_, later());
}

void ImpactQueue::prefetch(const ParticlePool& pool) const {
    if (first_.size() < 16) return;
    const auto ahead = [&](std::size_t hits) -> const PredictedImpact& {
        return impacts_[first_[first_.size() - hits].index];
    };
    prefetch_line(&ahead(16).a);
    prefetch_line(&ahead(16).hit.closing);
    for (const auto side : {&PredictedImpact::a, &PredictedImpact::b}) {
        pool.grid.prefetch_slot(ahead(12).*side);
        prefetch_line(&pool.particle(ahead(8).*side));
        pool.grid.prefetch_cells(ahead(8).*side);
        pool.grid.prefetch_neighbors(ahead(5).*side);
        pool.grid.prefetch_particles(ahead(2).*side, pool.particles);
    }
}

std::optional<PredictedImpact> ImpactQueue::next(const ParticlePool& pool) {
    while (!first_.empty() || !later_.empty()) {
        const bool from_first =
            later_.empty() || (!first_.empty() && earlier(first_.back(), later_.front()));
        if (from_first) {
            prefetch(pool);
        } else {
            std::ranges::pop_heap(later_, later());
        }
        std::vector<QueuedImpact>& entries = from_first ? first_ : later_;
        const PredictedImpact& impact = impacts_[entries.back().index];
        entries.pop_back();
        const FreeParticle& a = pool.particle(impact.a);
        const FreeParticle& b = pool.particle(impact.b);
        if (a.hits == impact.hits_a && b.hits == impact.hits_b && !a.removed && !b.removed)
            return impact;
    }
    return std::nullopt;
}

void ImpactQueue::predict_again(const ParticlePool& pool, const Space& space, GridSlot slot,
                                double now) {
    const auto known = static_cast<std::uint32_t>(impacts_.size());
    ImpactPredictor predictor(pool, space, now, impacts_, scratch_);
    predictor.predict_particles(slot);
    if (space.env.map_view || !pool.bodies.empty()) predictor.predict_bodies(slot);
    for (std::uint32_t i = known; i < impacts_.size(); ++i) {
        later_.push_back({impacts_[i].hit.time, i});
        std::ranges::push_heap(later_, later());
    }
}

}  // namespace shapekit
