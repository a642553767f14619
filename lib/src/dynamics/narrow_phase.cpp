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

/// Adds the last step to each pair's drift, and queues the pairs that the coming step wears out.
void triage(Context& context, PairIndex first, PairIndex last, const Aabb* boxes,
            NarrowPhase::Task& task) {
    Pairs& pairs = context.pairs;
    const Twist* const shifts = context.bodies.shift.data();
    const Twist* const sweeps = context.bodies.sweep.data();
    for (PairIndex start = first; start < last; start += width) {
        Indices at;
        std::array<Indices, 4> of;
        std::uint32_t solved = 0;
        std::uint32_t solid = 0;
        HWY_UNROLL(8)
        for (std::uint32_t i = 0; i < width; ++i) {
            at[i] = std::min(start + i, last - 1);
            const Link& link = pairs.links[at[i]];
            of[0][i] = link.slot_a;
            of[1][i] = link.slot_b;
            of[2][i] = link.piece_a;
            of[3][i] = link.piece_b;
            solved |= static_cast<std::uint32_t>(pairs.states[at[i]].solved) << i;
            solid |= static_cast<std::uint32_t>(pairs.states[at[i]].solid) << i;
        }
        const Wide4 shift_a = gather(shifts, of[0].data());
        const Wide4 shift_b = gather(shifts, of[1].data());
        const Wide4 drift =
            drifted(gather(pairs.tracks.data(), at.data(), &Track::drift), shift_a, shift_b);
        scatter(drift, pairs.tracks.data(), at.data(), &Track::drift);

        const Wide4 axis = gather(pairs.tracks.data(), at.data(), &Track::axis);
        const Wide4 scale = gather(pairs.tracks.data(), at.data(), &Track::scale);
        const Wear now = wear_of(drift, axis, scale);
        const Wear next =
            wear_of(drifted(drift, gather(sweeps, of[0].data()), gather(sweeps, of[1].data())),
                    axis, scale);
        const Wide spent = axis.w + shift_a.w + shift_b.w;
        const std::uint32_t worn =
            bits(max(now.travel, next.travel) + spent > scale.z * Tuning::recycle_slops);
        const std::uint32_t near =
            bits(min(now.gap, next.gap) - spent < Tuning::margin_slops * scale.z);

        std::uint32_t lanes = lanes_for(last - start);
        if (boxes != nullptr) {
            const Mask kept = overlap(gather(boxes, of[2].data()), gather(boxes, of[3].data()));
            for (const auto lane : SetBits{bits(~kept) & lanes})
                task.changes.lost.push_back(start + lane);
            lanes &= bits(kept);
        }
        const std::uint32_t was_near = bits(axis.z < Tuning::margin_slops * scale.z);
        for (const auto lane : SetBits{worn & (near | was_near | solved) & solid & lanes})
            task.queues[static_cast<std::size_t>(pairs.states[start + lane].kind)].push_back(start +
                                                                                             lane);
    }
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

NarrowPhase::Changes& NarrowPhase::run(FunctionRef<void(PairIndex, PairIndex, Task&)> work) {
    const std::size_t pairs = context_.pairs.size();
    const std::size_t count = context_.workers.tasks_for(pairs, pairs_a_batch);
    tasks_.resize(std::max(tasks_.size(), count));
    context_.workers.run(count, [&](std::size_t i) {
        Task& task = tasks_[i];
        task.changes.lost.clear();
        task.changes.switched.clear();
        task.changes.flipped.clear();
        const auto last = static_cast<PairIndex>(pairs * (i + 1) / count);
        for (auto first = static_cast<PairIndex>(pairs * i / count); first < last;
             first += pairs_a_batch) {
            for (std::vector<PairIndex>& queue : task.queues) queue.clear();
            work(first, std::min(first + pairs_a_batch, last), task);
        }
    });
    Changes& all = tasks_[0].changes;
    for (const Task& task : std::span(tasks_).subspan(1, count - 1)) {
        append(all.lost, task.changes.lost);
        append(all.switched, task.changes.switched);
        append(all.flipped, task.changes.flipped);
    }
    return all;
}

NarrowPhase::Changes& NarrowPhase::collide(std::span<const Aabb> boxes) {
    const auto kernel = SHAPEKIT_FOR_ISA(context_.settings.isa, triage);
    return run([&](PairIndex first, PairIndex last, Task& task) {
        kernel(context_, first, last, boxes.empty() ? nullptr : boxes.data(), task);
        for (std::size_t kind = 0; kind < pair_kinds; ++kind) {
            collide_solid(context_, static_cast<PairKind>(kind), task.queues[kind],
                          task.changes.switched, task.changes.flipped);
        }
    });
}

NarrowPhase::Changes& NarrowPhase::watch() {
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
