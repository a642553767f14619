#include "dynamics/narrow_phase/narrow_phase.h"

#include "base/bits.h"
#include "dynamics/narrow_phase/manifolds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/narrow_phase/narrow_phase.cpp"
#define SHAPEKIT_SIXTEEN_LANES
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>

#include "base/gather.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// `drift` after the bodies have each moved by one more displacement.
HWY_INLINE DriftOf<Wide> drifted(const DriftOf<Wide>& drift, const TwistOf<Wide>& a,
                                 const TwistOf<Wide>& b) {
    return {drift.x + (b.x - a.x), drift.y + (b.y - a.y), drift.angle_a + a.angle,
            drift.angle_b + b.angle};
}

struct DriftBounds {
    Wide travel;  ///< At least as far as any point has gone against the other piece.
    Wide gap;     ///< At most the distance between the pieces.
};

HWY_INLINE DriftBounds bounds_of(const DriftOf<Wide>& drift, const SeparatingAxisOf<Wide>& axis,
                                 const PairScaleOf<Wide>& scale) {
    const Wide turned =
        abs(drift.angle_a) * scale.turn_radius_a + abs(drift.angle_b) * scale.turn_radius_b;
    return {max(abs(drift.x), abs(drift.y)) + turned, axis.gap + dot(xy(axis), xy(drift)) - turned};
}

/// Successive pairs, one a lane; lanes beyond the last pair repeat it.
struct PairBatch {
    Indices pairs;  ///< Counted from the first.
    Indices slot_a;
    Indices slot_b;
    Indices piece_a;
    Indices piece_b;
    std::uint32_t solved = 0;
    std::uint32_t solid = 0;

    HWY_INLINE PairBatch(const Pairs& all, PairIndex first, std::uint32_t count) {
        HWY_UNROLL(16)
        for (std::uint32_t i = 0; i < width; ++i) {
            const std::uint32_t place = std::min(i, count - 1);
            const Link& link = (all.links.data() + first)[place];
            const PairState& state = (all.states.data() + first)[place];
            pairs[i] = place;
            slot_a[i] = link.slot_a;
            slot_b[i] = link.slot_b;
            piece_a[i] = link.piece_a;
            piece_b[i] = link.piece_b;
            solved |= static_cast<std::uint32_t>(state.solved) << i;
            solid |= static_cast<std::uint32_t>(state.solid) << i;
        }
    }
};

/// Adds the last step to each pair's drift, and gives the lanes whose manifolds the coming step
/// outdates.
HWY_INLINE std::uint32_t outdated_lanes(const Bodies& bodies, bool aged, const PairBatch& batch,
                                        PairCache* caches) {
    const std::uint32_t* at = batch.pairs.data();
    const auto last_a = gather(bodies.delta_position.data(), batch.slot_a.data());
    const auto last_b = gather(bodies.delta_position.data(), batch.slot_b.data());
    const auto next_a = gather(bodies.predicted_delta.data(), batch.slot_a.data());
    const auto next_b = gather(bodies.predicted_delta.data(), batch.slot_b.data());
    const auto drift = drifted(gather(caches, at, &PairCache::drift), last_a, last_b);
    scatter(drift, caches, at, &PairCache::drift);

    const auto axis = gather(caches, at, &PairCache::axis);
    const auto scale = gather(caches, at, &PairCache::scale);
    const DriftBounds now = bounds_of(drift, axis, scale);
    const DriftBounds next = bounds_of(drifted(drift, next_a, next_b), axis, scale);
    const Wide stale = axis.stale + last_a.teleported + last_b.teleported;
    const Wide most =
        select(axis.gap < scale.slop, aged ? 0.01f : Tuning::recycle_slops, Tuning::recycle_slops);
    const Mask outdated = max(now.travel, next.travel) + stale > most * scale.slop;
    const Mask near =
        min(min(now.gap, next.gap) - stale, axis.gap) < Tuning::margin_slops * scale.slop;
    return bits(outdated) & (bits(near) | batch.solved) & batch.solid;
}

HWY_INLINE void triage_batch(Context& context, PairIndex first, std::uint32_t count, bool aged,
                             const Aabb* boxes, NarrowPhase::Task& task) {
    Pairs& pairs = context.pairs;
    const PairBatch batch(pairs, first, count);
    if (first + 4 * width <= pairs.size()) {
        for (std::uint32_t i = 0; i < width; ++i)
            hwy::Prefetch(&pairs.caches[first + 3 * width + i]);
    }
    const std::uint32_t lanes = lanes_for(count);
    const std::uint32_t kept = boxes == nullptr
                                   ? lanes
                                   : lanes & bits(overlap(gather(boxes, batch.piece_a.data()),
                                                          gather(boxes, batch.piece_b.data())));
    const std::uint32_t outdated =
        outdated_lanes(context.bodies, aged, batch, &pairs.caches[first]) & kept;
    for (const auto lane : SetBits{lanes & ~kept}) task.changes.lost.push_back(first + lane);
    for (const auto lane : SetBits{outdated}) {
        const PairState& state = pairs.states[first + lane];
        if (!state.passing)
            task.queues[static_cast<std::size_t>(state.kind)].push_back(first + lane);
    }
}

/// Finds the pairs whose boxes have parted, and queues those that need colliding.
void triage(Context& context, PairIndex first, PairIndex last, const Aabb* boxes,
            NarrowPhase::Task& task) {
    const bool aged = context.step % context.tuning.recycle_steps == 0;
    for (; first + width <= last; first += width)
        triage_batch(context, first, width, aged, boxes, task);
    if (first < last) triage_batch(context, first, last - first, aged, boxes, task);
}

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {
namespace {

/// Few enough to be still in cache when they are collided, and enough to fill the lanes.
constexpr PairIndex pairs_a_batch = 512;

void append(std::vector<PairIndex>& to, const std::vector<PairIndex>& from) {
    to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

PairChanges& NarrowPhase::run(FunctionRef<void(PairIndex, PairIndex, Task&)> work) {
    const std::size_t pairs = context_.pairs.size();
    const std::size_t count = context_.workers.tasks_for(pairs, pairs_a_batch);
    tasks_.resize(std::max(tasks_.size(), count));
    context_.workers.run(count, [&](std::size_t i) {
        Task& task = tasks_[i];
        task.changes.clear();
        const auto last = static_cast<PairIndex>(pairs * (i + 1) / count);
        for (auto first = static_cast<PairIndex>(pairs * i / count); first < last;
             first += pairs_a_batch) {
            for (std::vector<PairIndex>& queue : task.queues) queue.clear();
            work(first, std::min(first + pairs_a_batch, last), task);
        }
    });
    PairChanges& all = tasks_[0].changes;
    for (const Task& task : std::span(tasks_).subspan(1, count - 1)) {
        append(all.lost, task.changes.lost);
        append(all.switched, task.changes.switched);
        append(all.flipped, task.changes.flipped);
        append(all.blocked, task.changes.blocked);
        append(all.deep, task.changes.deep);
        all.turning |= task.changes.turning;
    }
    return all;
}

PairChanges& NarrowPhase::collide(std::span<const Aabb> boxes) {
    const auto kernel =
        SHAPEKIT_FOR_ISA(isa_for(context_.settings.isa, context_.pairs.size()), triage);
    return run([&](PairIndex first, PairIndex last, Task& task) {
        kernel(context_, first, last, boxes.empty() ? nullptr : boxes.data(), task);
        for (std::size_t kind = 0; kind < pair_kinds; ++kind) {
            collide_solid(context_, static_cast<PairKind>(kind), task.queues[kind], Solve::near,
                          task.changes);
        }
    });
}

PairChanges& NarrowPhase::update_sensors() {
    return run([&](PairIndex first, PairIndex last, Task& task) {
        for (PairIndex pair = first; pair < last; ++pair) {
            const PairState& state = context_.pairs.states[pair];
            if (!state.solid && !state.passing)
                task.queues[static_cast<std::size_t>(state.kind)].push_back(pair);
        }
        for (std::size_t kind = 0; kind < pair_kinds; ++kind)
            collide_sensors(context_, static_cast<PairKind>(kind), task.queues[kind],
                            task.changes.flipped);
    });
}

}  // namespace shapekit
#endif
