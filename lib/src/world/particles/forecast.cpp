#include "world/particles/forecast.h"

#include <algorithm>
#include <tuple>

#include "collide/shape_cast.h"
#include "world/particles/prefetch.h"

namespace shapekit {
namespace {

using Slot = MoteGrid::Slot;

constexpr Slot slots_per_task = 8192;

/// Particles that are nearer than this part of their touching distance have not yet been apart,
/// since a hit would have stopped them sooner.
constexpr double merged_below = 0.99;

/// Lists the hits that particles are heading for from the time `now`.
class Lookout {
public:
    Lookout(const Swarm& swarm, const Stage& stage, double now, std::vector<Encounter>& encounters,
            std::vector<std::uint32_t>& scratch)
        : swarm_(swarm), stage_(stage), now_(now), encounters_(encounters), scratch_(scratch) {}

    void at_pair(Slot a, Slot b);
    void at_particles(Slot slot);
    void at_solids(Slot slot);

private:
    Trajectory trajectory_of(const Mote& mote) const {
        return {mote.position, stage_.step_seconds * mote.velocity, now_, swarm_.radius(mote),
                stage_.step_seconds};
    }

    bool may_hit(const EmitterSettings& emitter, BodyIndex body) const {
        return emitter.from != stage_.id_of(body) &&
               can_collide(emitter.filter, stage_.filter(body));
    }

    const Swarm& swarm_;
    const Stage& stage_;
    double now_;
    std::vector<Encounter>& encounters_;
    std::vector<std::uint32_t>& scratch_;
};

void Lookout::at_pair(Slot a, Slot b) {
    const Mote& one = swarm_.mote(a);
    const Mote& other = swarm_.mote(b);
    const Raised move = stage_.step_seconds * (other.velocity - one.velocity);
    const Raised offset = other.position - one.position + now_ * move;
    const double reach = swarm_.radius(one) + swarm_.radius(other);
    const double merged = merged_below * reach;
    if (dot(offset, offset) < merged * merged) return;
    const std::optional<double> wait = time_to_reach(offset, move, reach);
    if (!wait || now_ + *wait > 1) return;

    const double closing = -dot(offset + *wait * move, move) / reach;
    if (closing <= 1e-6 * reach || other.gone || other.is_spent()) return;
    if ((one.is_crowded() || other.is_crowded()) && is_gentle(closing, reach / 2)) return;
    if (one.volley != 0 && one.volley == other.volley) return;
    if (!can_collide(swarm_.emitter(one.party).settings.filter,
                     swarm_.emitter(other.party).settings.filter))
        return;

    const Strike strike{now_ + *wait};
    encounters_.push_back(
        one.party < other.party
            ? Encounter{{one.party, other.party}, a, b, one.hits, other.hits, nullptr, strike}
            : Encounter{{other.party, one.party}, b, a, other.hits, one.hits, nullptr, strike});
}

void Lookout::at_particles(Slot slot) {
    const Trajectory path = trajectory_of(swarm_.mote(slot));
    scratch_.clear();
    swarm_.grid.find({path.at(now_).flat, path.at(1).flat, path.radius}, scratch_);
    for (const Slot other : scratch_)
        if (other != slot) at_pair(slot, other);
}

void Lookout::at_solids(Slot slot) {
    const Mote& mote = swarm_.mote(slot);
    const Trajectory path = trajectory_of(mote);
    const EmitterSettings& emitter = swarm_.emitter(mote.party).settings;
    const auto encounter = [&](BodyId id, const Obstacle* obstacle, const Strike& strike) {
        return Encounter{
            {mote.party, Party::of(id)}, slot, slot, mote.hits, mote.hits, obstacle, strike};
    };

    const Obstacle* solid = nullptr;
    std::optional<Strike> first =
        stage_.map_view ? sweep_ground(stage_.ground, path) : std::nullopt;
    const Path way{path.at(now_).flat, path.at(1).flat, (1 + 2 * turning_error) * path.radius};
    swarm_.obstacles.along(way, scratch_, [&](const Obstacle& obstacle, const Piece& piece) {
        if (!may_hit(emitter, obstacle.body())) return;
        const std::optional<Strike> strike = obstacle.sweep(piece, path);
        if (!strike) return;
        if (stage_.traits(obstacle.body()).sensor) {
            encounters_.push_back(encounter(stage_.id_of(obstacle.body()), &obstacle, *strike));
            return;
        }
        const bool buried = emitter.reaction != Reaction::bounce && strike->depth >= path.radius;
        if ((path.runs_into(*strike) || buried) && (!first || strike->time < first->time)) {
            first = strike;
            solid = &obstacle;
        }
    });
    if (first)
        encounters_.push_back(
            encounter(solid != nullptr ? stage_.id_of(solid->body()) : terrain_id, solid, *first));
}

}  // namespace

bool Forecast::earlier(const Entry& a, const Entry& b) const {
    if (a.time != b.time) return a.time < b.time;
    return std::tie(encounters_[a.index].parties, a.index) <
           std::tie(encounters_[b.index].parties, b.index);
}

void Forecast::start(const Swarm& swarm, Stage& stage) {
    const auto count = static_cast<Slot>(swarm.motes.size());
    const bool has_solids = stage.map_view || !swarm.obstacles.empty();
    batches_.resize((count + slots_per_task - 1) / slots_per_task);
    stage.engine.workers().run(batches_.size(), [&](std::size_t task) {
        const auto first = static_cast<Slot>(task * slots_per_task);
        const Slot last = std::min(first + slots_per_task, count);
        std::vector<std::uint32_t> scratch;
        std::vector<MoteGrid::Pair> waiting;
        batches_[task].clear();
        Lookout look(swarm, stage, 0, batches_[task], scratch);
        swarm.grid.near_pairs(first, last, [&](std::span<const MoteGrid::Pair> pairs) {
            for (const auto [a, b] : pairs) {
                ask_cache_for(&swarm.mote(a));
                ask_cache_for(&swarm.mote(b));
            }
            // The batch before has had time to reach the cache.
            for (const auto [a, b] : waiting) look.at_pair(a, b);
            waiting.assign(pairs.begin(), pairs.end());
        });
        for (const auto [a, b] : waiting) look.at_pair(a, b);
        for (Slot slot = std::max(first, swarm.grid.first_rover()); slot < last; ++slot)
            look.at_particles(slot);
        for (Slot slot = first; has_solids && slot < last; ++slot) look.at_solids(slot);
    });

    encounters_.clear();
    for (const std::vector<Encounter>& batch : batches_)
        encounters_.insert(encounters_.end(), batch.begin(), batch.end());
    sort_first_entries();
}

void Forecast::sort_first_entries() {
    first_.resize(encounters_.size());
    for (std::uint32_t i = 0; i < encounters_.size(); ++i)
        first_[i] = {encounters_[i].strike.time, i};
    std::ranges::sort(first_, [&](const Entry& a, const Entry& b) { return earlier(b, a); });
}

void Forecast::prefetch(const Swarm& swarm) const {
    if (first_.size() < 16) return;
    const auto ahead = [&](std::size_t hits) -> const Encounter& {
        return encounters_[first_[first_.size() - hits].index];
    };
    ask_cache_for(&ahead(16).a);
    ask_cache_for(&ahead(16).strike.closing);
    for (const auto side : {&Encounter::a, &Encounter::b}) {
        swarm.grid.prefetch_slot(ahead(12).*side);
        ask_cache_for(&swarm.mote(ahead(8).*side));
        swarm.grid.prefetch_cells(ahead(8).*side);
        swarm.grid.prefetch_neighbors(ahead(5).*side);
        swarm.grid.prefetch_motes(ahead(2).*side, swarm.motes);
    }
}

std::optional<Encounter> Forecast::next(const Swarm& swarm) {
    const auto later = [&](const Entry& a, const Entry& b) { return earlier(b, a); };
    while (!first_.empty() || !later_.empty()) {
        const bool from_first =
            later_.empty() || (!first_.empty() && earlier(first_.back(), later_.front()));
        if (from_first) {
            prefetch(swarm);
        } else {
            std::ranges::pop_heap(later_, later);
        }
        std::vector<Entry>& entries = from_first ? first_ : later_;
        const Encounter& encounter = encounters_[entries.back().index];
        entries.pop_back();
        const Mote& a = swarm.mote(encounter.a);
        const Mote& b = swarm.mote(encounter.b);
        if (a.hits == encounter.hits_a && b.hits == encounter.hits_b && !a.gone && !b.gone)
            return encounter;
    }
    return std::nullopt;
}

void Forecast::look_again(const Swarm& swarm, const Stage& stage, Slot slot, double now) {
    const auto known = static_cast<std::uint32_t>(encounters_.size());
    Lookout look(swarm, stage, now, encounters_, scratch_);
    look.at_particles(slot);
    if (stage.map_view || !swarm.obstacles.empty()) look.at_solids(slot);
    for (std::uint32_t i = known; i < encounters_.size(); ++i) {
        later_.push_back({encounters_[i].strike.time, i});
        std::ranges::push_heap(later_,
                               [&](const Entry& a, const Entry& b) { return earlier(b, a); });
    }
}

}  // namespace shapekit
