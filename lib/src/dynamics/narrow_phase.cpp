#include "dynamics/narrow_phase.h"

#include "base/bits.h"
#include "dynamics/collider.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/narrow_phase.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "base/gather.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// `drift` after the bodies have each moved by one more twist.
HWY_INLINE Wide4 drifted(const Wide4& drift, const Wide4& a, const Wide4& b) {
    return {drift.x + (b.x - a.x), drift.y + (b.y - a.y), drift.z + a.z, drift.w + b.z};
}

struct Wear {
    Wide travel;  ///< At least as far as any point has gone against the other piece.
    Wide gap;     ///< At most the distance between the pieces.
};

HWY_INLINE Wear wear_of(const Wide4& drift, const Wide4& axis, const Wide4& scale) {
    const Wide swung = abs(drift.z) * scale.x + abs(drift.w) * scale.y;
    return {max(abs(drift.x), abs(drift.y)) + swung, axis.z + dot(xy(axis), xy(drift)) - swung};
}

/// Successive pairs, one a lane; lanes beyond the last pair repeat it.
struct Batch {
    Indices pairs;  ///< Counted from the first.
    Indices slot_a;
    Indices slot_b;
    Indices piece_a;
    Indices piece_b;
    std::uint32_t solved = 0;
    std::uint32_t solid = 0;

    HWY_INLINE Batch(const Pairs& all, PairIndex first, std::uint32_t count) {
        HWY_UNROLL(8)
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

/// Adds the last step to each pair's drift, and gives the lanes that the coming step wears out.
HWY_INLINE std::uint32_t worn_lanes(const Bodies& bodies, const Batch& batch, Track* tracks) {
    const std::uint32_t* at = batch.pairs.data();
    const Wide4 shift_a = gather(bodies.shift.data(), batch.slot_a.data());
    const Wide4 shift_b = gather(bodies.shift.data(), batch.slot_b.data());
    const Wide4 sweep_a = gather(bodies.sweep.data(), batch.slot_a.data());
    const Wide4 sweep_b = gather(bodies.sweep.data(), batch.slot_b.data());
    const Wide4 drift = drifted(gather(tracks, at, &Track::drift), shift_a, shift_b);
    scatter(drift, tracks, at, &Track::drift);

    const Wide4 axis = gather(tracks, at, &Track::axis);
    const Wide4 scale = gather(tracks, at, &Track::scale);
    const Wear now = wear_of(drift, axis, scale);
    const Wear next = wear_of(drifted(drift, sweep_a, sweep_b), axis, scale);
    const Wide spent = axis.w + shift_a.w + shift_b.w;
    const Mask worn = max(now.travel, next.travel) + spent > Tuning::recycle_slops * scale.z;
    const Mask near = min(min(now.gap, next.gap) - spent, axis.z) < Tuning::margin_slops * scale.z;
    return bits(worn) & (bits(near) | batch.solved) & batch.solid;
}

HWY_INLINE void triage_batch(Context& context, PairIndex first, std::uint32_t count,
                             const Aabb* boxes, NarrowPhase::Task& task) {
    Pairs& pairs = context.pairs;
    const Batch batch(pairs, first, count);
    const std::uint32_t lanes = lanes_for(count);
    const std::uint32_t kept = boxes == nullptr
                                   ? lanes
                                   : lanes & bits(overlap(gather(boxes, batch.piece_a.data()),
                                                          gather(boxes, batch.piece_b.data())));
    const std::uint32_t worn = worn_lanes(context.bodies, batch, &pairs.tracks[first]) & kept;
    for (const auto lane : SetBits{lanes & ~kept}) task.changes.lost.push_back(first + lane);
    for (const auto lane : SetBits{worn})
        task.queues[static_cast<std::size_t>(pairs.states[first + lane].kind)].push_back(first +
                                                                                         lane);
}

/// Finds the pairs whose boxes have parted, and queues those that need colliding.
void triage(Context& context, PairIndex first, PairIndex last, const Aabb* boxes,
            NarrowPhase::Task& task) {
    for (; first + width <= last; first += width) triage_batch(context, first, width, boxes, task);
    if (first < last) triage_batch(context, first, last - first, boxes, task);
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
    }
    return all;
}

PairChanges& NarrowPhase::collide(std::span<const Aabb> boxes) {
    const auto kernel = SHAPEKIT_FOR_ISA(context_.settings.isa, triage);
    return run([&](PairIndex first, PairIndex last, Task& task) {
        kernel(context_, first, last, boxes.empty() ? nullptr : boxes.data(), task);
        for (std::size_t kind = 0; kind < pair_kinds; ++kind) {
            collide_solid(context_, static_cast<PairKind>(kind), task.queues[kind], Solve::near,
                          task.changes);
        }
    });
}

PairChanges& NarrowPhase::watch() {
    return run([&](PairIndex first, PairIndex last, Task& task) {
        for (PairIndex pair = first; pair < last; ++pair) {
            const PairState& state = context_.pairs.states[pair];
            if (!state.solid) task.queues[static_cast<std::size_t>(state.kind)].push_back(pair);
        }
        for (std::size_t kind = 0; kind < pair_kinds; ++kind)
            collide_watched(context_, static_cast<PairKind>(kind), task.queues[kind],
                            task.changes.flipped);
    });
}

}  // namespace shapekit
#endif
