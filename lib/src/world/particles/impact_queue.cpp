#include "world/particles/impact_queue.h"

#include <algorithm>
#include <cassert>
#include <tuple>

#include "collide/shape_cast.h"
#include "world/particles/prefetch.h"
#include "world/particles/slice_sort.h"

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
                    std::vector<PredictedImpact>& impacts, PredictionScratch& scratch)
        : pool_(pool),
          space_(space),
          now_(now),
          impacts_(impacts),
          scratch_(scratch.found),
          touches_(scratch.touches),
          passed_(scratch.passed) {}

    void predict_pair(GridSlot a, GridSlot b);
    void predict_near_pairs(GridSlot first, GridSlot last);

    /// The leg that a particle begins now.
    PathLeg leg_of(GridSlot slot) const {
        const Trajectory path = trajectory_of(pool_.particle(slot));
        return pool_.grid.leg_of({path.at(now_).xy, path.at(1).xy, path.radius}, now_);
    }

    /// With those that the grid has found for its leg, which are in the scratch memory.
    void predict_particles(GridSlot slot, const PathLeg& leg);
    void predict_bodies(GridSlot slot);

private:
    PredictedImpact impact_of(GridSlot slot, const PieceTouch& touch) const;
    void find_touches(GridSlot slot, const EmitterSettings& emitter, const Trajectory& path);
    bool is_seam(const PieceTouch& touch, const Trajectory& path) const;

    Trajectory trajectory_of(const FreeParticle& particle) const {
        return {particle.position, space_.env.dt * particle.velocity, now_, pool_.radius(particle),
                space_.env.dt};
    }

    void add_pair(GridSlot a, GridSlot b, const MapVec3& offset, const MapVec3& move);

    const ParticlePool& pool_;
    const Space& space_;
    double now_;
    std::vector<PredictedImpact>& impacts_;
    std::vector<std::uint32_t>& scratch_;
    std::vector<PieceTouch>& touches_;
    std::vector<PieceTouch>& passed_;
};

// Most pairs miss, and a single branch, which is seldom guessed wrong, lets them go.
inline void ImpactPredictor::predict_pair(GridSlot a, GridSlot b) {
    assert(a < pool_.particles.size() && b < pool_.particles.size());
    const FreeParticle& one = pool_.particle(a);
    const FreeParticle& other = pool_.particle(b);
    const MapVec3 move = space_.env.dt * (other.velocity - one.velocity);
    const MapVec3 offset = other.position - one.position + now_ * move;
    const double reach = pool_.radius(one) + pool_.radius(other);
    const double merged = merged_below * reach;
    const double apart = dot(offset, offset);
    const double outside = apart - reach * reach;
    const double closing = -dot(offset, move);
    // Each of these is negative for a miss. The wait is at least outside / (2 closing).
    const double nearing = std::min(apart - merged * merged, closing);
    const double arriving = std::min(closing * closing - dot(move, move) * outside,
                                     2.001 * closing * (1 - now_) - outside);
    if (std::min(nearing, arriving) >= 0) add_pair(a, b, offset, move);
}

void ImpactPredictor::add_pair(GridSlot a, GridSlot b, const MapVec3& offset, const MapVec3& move) {
    const FreeParticle& one = pool_.particle(a);
    const FreeParticle& other = pool_.particle(b);
    const double reach = pool_.radius(one) + pool_.radius(other);
    const std::optional<double> wait = time_to_reach(offset, move, reach);
    if (!wait || now_ + *wait > 1) return;

    const double closing = -dot(offset + *wait * move, move) / reach;
    if (closing <= 1e-6 * reach || one.removed || other.removed || one.is_stalled() ||
        other.is_stalled())
        return;
    if ((one.is_crowded() || other.is_crowded()) && is_slow(closing, reach / 2)) return;
    if (!can_collide(pool_.emitter(one.key).settings.filter,
                     pool_.emitter(other.key).settings.filter))
        return;

    const SweepHit hit{now_ + *wait};
    impacts_.push_back(
        one.key < other.key
            ? PredictedImpact{{one.key, other.key}, a, b, one.hits, other.hits, nullptr, hit}
            : PredictedImpact{{other.key, one.key}, b, a, other.hits, one.hits, nullptr, hit});
}

void ImpactPredictor::predict_near_pairs(GridSlot first, GridSlot last) {
    std::vector<ParticleGrid::SlotPair> pairs;
    std::vector<ParticleGrid::SlotPair> waiting;
    for (; first < last; first += ParticleGrid::block) {
        pairs.clear();
        pool_.grid.near_pairs(first, std::min(first + ParticleGrid::block, last), pairs);
        for (const auto [a, b] : pairs) {
            prefetch_line(&pool_.particle(a));
            prefetch_line(&pool_.particle(b));
        }
        // The block before has had time to reach the cache.
        for (const auto [a, b] : waiting) predict_pair(a, b);
        std::swap(pairs, waiting);
    }
    for (const auto [a, b] : waiting) predict_pair(a, b);
}

void ImpactPredictor::predict_particles(GridSlot slot, const PathLeg& leg) {
    std::size_t count = 0;
    for (const GridSlot other : scratch_) {
        prefetch_line(&pool_.particle(other));
        scratch_[count] = other;
        count += other != slot ? 1 : 0;
    }
    for (const GridSlot other : std::span(scratch_).first(count)) predict_pair(slot, other);
    if (leg.until >= 1) return;
    const FreeParticle& one = pool_.particle(slot);
    impacts_.push_back({{one.key, one.key}, slot, slot, one.hits, one.hits, nullptr, {leg.until}});
}

/// A disc that is outside every piece can touch only their outer surface. So a particle that is
/// sunk in one piece meets the others as the smaller disc that just touches it, and no seam shows.
std::optional<SweepHit> on_outer_surface(const PieceTouch& touch, const PieceTouch& deepest,
                                         Trajectory path) {
    const double rounding = 1e-9 * path.radius;
    const bool as_deep =
        touch.hit.time <= path.now && touch.hit.depth >= deepest.hit.depth - rounding;
    // One that faces the deepest is no seam, but the other jaw of a vice.
    if (deepest.swept == nullptr || as_deep || dot(touch.hit.normal, deepest.hit.normal) < -1e-6)
        return touch.hit;
    const double sunk = std::min(deepest.hit.depth, 0.999 * path.radius) + rounding;
    path.radius -= sunk;
    std::optional<SweepHit> hit = touch.swept->sweep(*touch.piece, path);
    if (hit) hit->depth += sunk;
    return hit;
}

/// Whether it comes down on a one-way piece from within another. One that rests there may stay.
bool ImpactPredictor::is_seam(const PieceTouch& touch, const Trajectory& path) const {
    const Surface surface = space_.bodies[touch.swept->body()].surface(touch.piece->shape);
    if (!surface.is_one_way()) return false;
    const double tolerance = ledge_tolerance * path.radius;
    const double height = touch.swept->height_over(*touch.piece, surface.one_way, path.at(now_).xy,
                                                   path.radius, now_);
    const bool rests = std::abs(height) < 1e-6 * path.radius;
    const double time = touch.hit.time;
    const Vec2 side = touch.swept->rotation(time)(surface.one_way / length(surface.one_way));
    const Vec2 above =
        path.at(time).xy - (path.radius - touch.hit.depth) * touch.hit.normal.xy + tolerance * side;
    return !rests && std::ranges::any_of(passed_, [&](const PieceTouch& cover) {
        return cover.swept->distance_to(*cover.piece, above, time) < tolerance / 10;
    });
}

PredictedImpact ImpactPredictor::impact_of(GridSlot slot, const PieceTouch& touch) const {
    const FreeParticle& particle = pool_.particle(slot);
    const SweptBody* swept = touch.swept;
    const BodyId id = swept != nullptr ? space_.bodies.id_of(swept->body()) : terrain_id;
    const ParticipantPair pair{particle.key, Participant::of(id)};
    const auto shape = static_cast<std::uint32_t>(swept != nullptr ? touch.piece->shape : 0);
    return {pair, slot, slot, particle.hits, particle.hits, swept, touch.hit, shape};
}

/// Lists the solid pieces on a particle's path, and predicts its impacts with sensors.
void ImpactPredictor::find_touches(GridSlot slot, const EmitterSettings& emitter,
                                   const Trajectory& path) {
    touches_.clear();
    passed_.clear();
    const SweptDisc disc{path.at(now_).xy, path.at(1).xy, (1 + 2 * turning_error) * path.radius};
    pool_.bodies.along(disc, scratch_, [&](const SweptBody& swept, const Piece& piece) {
        if (!may_hit(emitter, space_, swept.body())) return;
        const std::optional<SweepHit> hit = swept.sweep(piece, path);
        if (!hit) return;
        const Surface surface = space_.bodies[swept.body()].surface(piece.shape);
        const bool passes =
            surface.is_one_way() && !swept.is_from_side(piece, surface.one_way, path, *hit);
        if (!surface.sensor) {
            (passes ? passed_ : touches_).push_back({&swept, &piece, *hit});
        } else if (!passes) {
            impacts_.push_back(impact_of(slot, {&swept, &piece, *hit}));
        }
    });
    if (!passed_.empty())
        std::erase_if(touches_, [&](const PieceTouch& touch) { return is_seam(touch, path); });
}

void ImpactPredictor::predict_bodies(GridSlot slot) {
    const FreeParticle& particle = pool_.particle(slot);
    const Trajectory path = trajectory_of(particle);
    const EmitterSettings& emitter = pool_.emitter(particle.key).settings;
    find_touches(slot, emitter, path);
    PieceTouch deepest{};
    for (const PieceTouch& touch : touches_) {
        if (touch.hit.time <= now_ && touch.hit.depth > deepest.hit.depth) deepest = touch;
    }
    const auto shares_seam = [&](const PieceTouch& touch) {
        return touch.hit.depth > (1 - 1e-6) * path.radius &&
               dot(touch.hit.normal, deepest.hit.normal) < 0.5;
    };
    const double inside = emitter.reaction == Reaction::bounce ? 1 + 1e-6 : 1;
    if (deepest.hit.depth >= inside * path.radius || std::ranges::any_of(touches_, shares_seam)) {
        impacts_.push_back(impact_of(slot, deepest));
        return;
    }

    PieceTouch solid{};
    std::optional<SweepHit> first =
        space_.env.map_view ? sweep_ground(space_.env.ground, path) : std::nullopt;
    for (const PieceTouch& touch : touches_) {
        const std::optional<SweepHit> hit = on_outer_surface(touch, deepest, path);
        if (hit && path.runs_into(*hit) && (!first || hit->time < first->time)) {
            first = hit;
            solid = touch;
        }
    }
    if (first) impacts_.push_back(impact_of(slot, {solid.swept, solid.piece, *first}));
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
        PredictionScratch scratch;
        batches_[task].clear();
        ImpactPredictor predictor(pool, space, 0, batches_[task], scratch);
        predictor.predict_near_pairs(first, std::min(last, pool.grid.first_oversize()));
        for (GridSlot slot = std::max(first, pool.grid.first_oversize()); slot < last; ++slot) {
            const PathLeg leg = predictor.leg_of(slot);
            scratch.found.clear();
            pool.grid.find(leg, scratch.found);
            predictor.predict_particles(slot, leg);
        }
        for (GridSlot slot = first; has_solids && slot < last; ++slot)
            predictor.predict_bodies(slot);
    });

    impacts_.clear();
    for (const std::vector<PredictedImpact>& batch : batches_)
        impacts_.insert(impacts_.end(), batch.begin(), batch.end());
    const auto time_left = [&](std::uint32_t i) {
        return impacts_[i].hit.time < 1 ? 1 - std::max(impacts_[i].hit.time, 0.0) : 0;
    };
    slice_sort(
        first_, static_cast<std::uint32_t>(impacts_.size()),
        [&](std::uint32_t i) { return queued(i); }, time_left, later());
    period_ = 0;
}

void ImpactQueue::queue_from(std::size_t first) {
    for (auto i = static_cast<std::uint32_t>(first); i < impacts_.size(); ++i) {
        if (const std::size_t period = period_of(impacts_[i].hit.time); period > period_) {
            waiting_[period].push_back(queued(i));
        } else {
            later_.push_back(queued(i));
            std::ranges::push_heap(later_, later());
        }
    }
}

// Goes on to the first period that has a hit left, if there is one.
bool ImpactQueue::find_next_period() {
    const auto is_later = [&](const QueuedImpact& each) { return period_of(each.time) > period_; };
    while (later_.empty() && (first_.empty() || is_later(first_.back()))) {
        if (++period_ == periods) return false;
        std::vector<QueuedImpact>& due = waiting_[period_];
        if (due.empty()) continue;
        std::ranges::sort(due, later());
        const auto start = std::ranges::partition_point(first_, is_later) - first_.begin();
        const auto added = first_.insert(first_.end(), due.begin(), due.end());
        std::inplace_merge(first_.begin() + start, added, first_.end(), later());
        due.clear();
    }
    return true;
}

void ImpactQueue::prefetch(const ParticlePool& pool) const {
    if (first_.size() < 16) return;
    const auto ahead = [&](std::size_t hits) -> const QueuedImpact& {
        return first_[first_.size() - hits];
    };
    prefetch_line(&impacts_[ahead(4).index]);
    prefetch_line(&impacts_[ahead(4).index].hit.closing);
    for (const auto side : {&QueuedImpact::a, &QueuedImpact::b}) {
        pool.grid.prefetch_slot(ahead(12).*side);
        prefetch_line(&pool.particle(ahead(8).*side));
        pool.grid.prefetch_cells(ahead(8).*side);
        pool.grid.prefetch_neighbors(ahead(5).*side);
        pool.grid.prefetch_particles(ahead(2).*side, pool.particles);
    }
}

std::optional<PredictedImpact> ImpactQueue::next(ParticlePool& pool, const Space& space) {
    while (find_next_period()) {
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
        if (a.removed || b.removed) continue;
        const bool a_holds = a.hits == impact.hits_a;
        const bool b_holds = b.hits == impact.hits_b;
        const std::size_t known = impacts_.size();
        if (a_holds && b_holds) {
            if (impact.pair.first != impact.pair.second) return impact;
            begin_leg(pool, space, impact.a, impact.hit.time);
        } else if ((a_holds && a.company == Company::hidden) ||
                   (b_holds && b.company == Company::hidden)) {
            // The other did not find the hidden one when it took its new path.
            ImpactPredictor(pool, space, impact.hit.time, impacts_, scratch_)
                .predict_pair(impact.a, impact.b);
        }
        queue_from(known);
    }
    return std::nullopt;
}

void ImpactQueue::begin_leg(ParticlePool& pool, const Space& space, GridSlot slot, double now) {
    ImpactPredictor predictor(pool, space, now, impacts_, scratch_);
    const PathLeg leg = predictor.leg_of(slot);
    scratch_.found.clear();
    pool.grid.reroute(slot, leg, scratch_.found);
    predictor.predict_particles(slot, leg);
}

void ImpactQueue::predict_again(ParticlePool& pool, const Space& space, GridSlot slot, double now) {
    const std::size_t known = impacts_.size();
    begin_leg(pool, space, slot, now);
    if (space.env.map_view || !pool.bodies.empty())
        ImpactPredictor(pool, space, now, impacts_, scratch_).predict_bodies(slot);
    queue_from(known);
}

}  // namespace shapekit
