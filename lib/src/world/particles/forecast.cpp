#include "world/particles/forecast.h"

#include <algorithm>
#include <tuple>

#include "world/particles/sweep.h"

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
    Lookout(const Swarm& swarm, const Stage& stage, double now, std::vector<Impact>& impacts,
            std::vector<std::uint32_t>& scratch)
        : swarm_(swarm), stage_(stage), now_(now), impacts_(impacts), scratch_(scratch) {}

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
    std::vector<Impact>& impacts_;
    std::vector<std::uint32_t>& scratch_;
};

void Lookout::at_pair(Slot a, Slot b) {
    const Mote& one = swarm_.mote(a);
    const Mote& other = swarm_.mote(b);
    const Raised move = stage_.step_seconds * (other.velocity - one.velocity);
    const Raised offset = other.position - one.position + now_ * move;
    const double reach = swarm_.radius(one) + swarm_.radius(other);
    const std::optional<double> wait = time_to_reach(offset, move, reach);
    if (!wait || now_ + *wait > 1) return;

    const double merged = merged_below * reach;
    const bool slides = -dot(offset + *wait * move, move) <= 1e-6 * reach * reach;
    if (dot(offset, offset) < merged * merged || slides || other.gone) return;
    if (one.volley != 0 && one.volley == other.volley) return;
    if (!can_collide(swarm_.emitter(one.party).settings.filter,
                     swarm_.emitter(other.party).settings.filter))
        return;

    const Strike strike{now_ + *wait};
    impacts_.push_back(
        one.party < other.party
            ? Impact{{one.party, other.party}, a, b, one.effort, other.effort, nullptr, strike}
            : Impact{{other.party, one.party}, b, a, other.effort, one.effort, nullptr, strike});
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
    const auto impact = [&](BodyId id, const Obstacle* obstacle, const Strike& strike) {
        return Impact{
            {mote.party, Party::of(id)}, slot, slot, mote.effort, mote.effort, obstacle, strike};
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
            impacts_.push_back(impact(stage_.id_of(obstacle.body()), &obstacle, *strike));
            return;
        }
        const bool buried = emitter.reaction != Reaction::bounce && strike->depth >= path.radius;
        if ((path.runs_into(*strike) || buried) && (!first || strike->time < first->time)) {
            first = strike;
            solid = &obstacle;
        }
    });
    if (first)
        impacts_.push_back(
            impact(solid != nullptr ? stage_.id_of(solid->body()) : terrain_id, solid, *first));
}

}  // namespace

bool Forecast::earlier(const Entry& a, const Entry& b) const {
    if (a.time != b.time) return a.time < b.time;
    return std::tie(impacts_[a.index].parties, a.index) <
           std::tie(impacts_[b.index].parties, b.index);
}

void Forecast::start(const Swarm& swarm, Stage& stage) {
    const auto count = static_cast<Slot>(swarm.motes.size());
    const bool has_solids = stage.map_view || !swarm.obstacles.empty();
    batches_.resize((count + slots_per_task - 1) / slots_per_task);
    stage.engine.workers().run(batches_.size(), [&](std::size_t task) {
        const auto first = static_cast<Slot>(task * slots_per_task);
        const Slot last = std::min(first + slots_per_task, count);
        std::vector<std::uint32_t> scratch;
        batches_[task].clear();
        Lookout look(swarm, stage, 0, batches_[task], scratch);
        swarm.grid.near_pairs(first, last, [&](std::span<const MoteGrid::Pair> pairs) {
            for (const auto [a, b] : pairs) look.at_pair(a, b);
        });
        for (Slot slot = std::max(first, swarm.grid.first_rover()); slot < last; ++slot)
            look.at_particles(slot);
        for (Slot slot = first; has_solids && slot < last; ++slot) look.at_solids(slot);
    });

    impacts_.clear();
    for (const std::vector<Impact>& batch : batches_)
        impacts_.insert(impacts_.end(), batch.begin(), batch.end());
    sort_first_entries();
}

void Forecast::sort_first_entries() {
    first_.resize(impacts_.size());
    for (std::uint32_t i = 0; i < impacts_.size(); ++i) first_[i] = {impacts_[i].strike.time, i};
    std::ranges::sort(first_, [&](const Entry& a, const Entry& b) { return earlier(b, a); });
}

std::optional<Impact> Forecast::next(const Swarm& swarm) {
    const auto later = [&](const Entry& a, const Entry& b) { return earlier(b, a); };
    while (!first_.empty() || !later_.empty()) {
        const bool from_first =
            later_.empty() || (!first_.empty() && earlier(first_.back(), later_.front()));
        if (!from_first) std::ranges::pop_heap(later_, later);
        std::vector<Entry>& entries = from_first ? first_ : later_;
        const Impact& impact = impacts_[entries.back().index];
        entries.pop_back();
        if (swarm.mote(impact.a).effort == impact.effort_a &&
            swarm.mote(impact.b).effort == impact.effort_b)
            return impact;
    }
    return std::nullopt;
}

void Forecast::look_again(const Swarm& swarm, const Stage& stage, Slot slot, double now) {
    const auto known = static_cast<std::uint32_t>(impacts_.size());
    Lookout look(swarm, stage, now, impacts_, scratch_);
    look.at_particles(slot);
    look.at_solids(slot);
    for (std::uint32_t i = known; i < impacts_.size(); ++i) {
        later_.push_back({impacts_[i].strike.time, i});
        std::ranges::push_heap(later_,
                               [&](const Entry& a, const Entry& b) { return earlier(b, a); });
    }
}

}  // namespace shapekit
