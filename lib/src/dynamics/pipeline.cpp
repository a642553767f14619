#include "dynamics/pipeline.h"

#include <algorithm>
#include <utility>

#include "dynamics/continuous/continuous.h"
#include "dynamics/conveyors.h"
#include "dynamics/transforms.h"

namespace shapekit {

Pipeline::Pipeline(const EngineSettings& settings)
    : context(settings),
      broad_phase(context),
      sleep(context),
      contact_events(context),
      neighbors(context, broad_phase),
      one_way_pairs_(context),
      narrow_phase_(context),
      internal_edges_(context),
      buried_contacts_(context, broad_phase),
      solver_(context) {}

bool Pipeline::step() {
    ++context.step;
    reschedule_ |= context.joints.assemble(context.bodies);
    const bool finite = move_bodies();
    breaks = std::exchange(breaking_, {});
    std::ranges::sort(breaks, {}, &BrokenJoint::joint);
    return finite;
}

bool Pipeline::move_bodies() {
    deepest.reset();
    drop_renewed();
    list_awake();
    if (std::exchange(review, false)) review_pairs();
    if (context.bodies.awake_slots.empty() && !broad_phase.has_news()) {
        contact_events.finish();
        return true;
    }
    predict(context);
    find_pairs();
    update_one_way_pairs();
    collide();
    solve();
    contact_events.finish();
    find_deepest();
    if (!advance(context)) return false;
    break_overloaded();
    reschedule_ |= sleep.update(solver_.islands());
    return true;
}

void Pipeline::disturb_joint(JointIndex joint) {
    const Joint& changed = context.joints.all[joint];
    sleep.wake(changed);
    const BodyIndex body =
        context.bodies.owner[context.bodies.is_dynamic(changed.b) ? changed.b : changed.a];
    if (changed.body_a && !changed.collide) renew_pairs(body);
}

void Pipeline::break_joint(JointIndex joint) {
    breaking_.push_back({joint, context.joints.all[joint].state(context.bodies)});
    context.joints.remove(joint, context.bodies);
    disturb_joint(joint);
}

void Pipeline::break_overloaded() {
    for (const Linkage& linkage : solver_.islands().linkages) {
        for (const JointIndex index : linkage.assembly->breakable) {
            const Joint& joint = context.joints.all[index];
            if (length({joint.load.x, joint.load.y}) > joint.break_force ||
                std::abs(joint.load.torque) > joint.break_torque)
                break_joint(index);
        }
    }
}

PairMode Pipeline::mode_of(BodyIndex a, BodyIndex b) const {
    if (!context.bodies.may_meet(a, b) || context.joints.keeps_apart(a, b)) return PairMode::ignore;
    const PairMode asked = asks_rule ? rule(std::min(a, b), std::max(a, b)) : PairMode::solid;
    const BodyInfo& first = context.bodies.info[a];
    const BodyInfo& second = context.bodies.info[b];
    const bool pushes = first.type == BodyType::dynamic || second.type == BodyType::dynamic;
    return pushes ? asked : std::min(asked, PairMode::sensor);
}

PairMode Pipeline::mode_of_pieces(PieceIndex a, PieceIndex b) const {
    const Bodies& bodies = context.bodies;
    const PairMode mode = mode_of(bodies.pieces[a].body, bodies.pieces[b].body);
    const bool senses = bodies.surface(a).sensor || bodies.surface(b).sensor;
    return senses ? std::min(mode, PairMode::sensor) : mode;
}

/// Not so for bodies that the rule lets pass each other, which must be told that they overlap.
bool Pipeline::is_one_way(PieceIndex a, PieceIndex b) const {
    const Bodies& bodies = context.bodies;
    if (!bodies.has_one_way) return false;
    const Surface& of_a = bodies.surface(a);
    const Surface& of_b = bodies.surface(b);
    const auto [first, second] = std::minmax(bodies.pieces[a].body, bodies.pieces[b].body);
    return (screens(of_a, of_b) || screens(of_b, of_a)) &&
           (!asks_rule || rule(first, second) == PairMode::solid);
}

void Pipeline::renew_pairs(BodyIndex body) {
    for (const PieceIndex piece : context.bodies.info[body].pieces()) renewed_.push_back(piece);
    broad_phase.forget(context.bodies.info[body]);
}

void Pipeline::drop(Pairs& pairs, PairIndex pair) {
    if (pairs.states[pair].touching) contact_events.flip(pairs, pair);
    leave_solver(pairs, pair);
    if (!pairs.states[pair].solid) --sensor_pairs_;
    reschedule_ |= pairs.states.back().solved;
    pairs.remove(pair);
}

void Pipeline::drop_renewed() {
    if (renewed_.empty()) return;
    neighbors.forget_sleepers();
    std::vector<bool> is_renewed(context.bodies.pieces.size());
    for (const PieceIndex piece : std::exchange(renewed_, {})) is_renewed[piece] = true;
    for (Pairs* pairs : {&context.pairs, &context.sleeping_pairs}) {
        for (PairIndex pair = pairs->size(); pair-- > 0;) {
            const Link& link = pairs->links[pair];
            if (is_renewed[link.piece_a] || is_renewed[link.piece_b]) drop(*pairs, pair);
        }
    }
}

void Pipeline::review_pairs() {
    Pairs& pairs = context.pairs;
    for (PairIndex pair = pairs.size(); pair-- > 0;) {
        const Link link = pairs.links[pair];
        const PairMode mode = mode_of_pieces(link.piece_a, link.piece_b);
        if (mode == (pairs.states[pair].solid ? PairMode::solid : PairMode::sensor) &&
            pairs.states[pair].one_way == is_one_way(link.piece_a, link.piece_b))
            continue;
        drop(pairs, pair);
        if (mode != PairMode::ignore) add_pair(link.piece_a, link.piece_b, mode);
    }
    list_awake();
}

void Pipeline::list_awake() {
    if (sleep.restore_pairs()) {
        reschedule_ = true;
        neighbors.forget_sleepers();
    }
    reschedule_ |= context.bodies.list_awake();
}

void Pipeline::add_pair(PieceIndex a, PieceIndex b, PairMode mode) {
    context.pairs.add(context.bodies, context.tuning, a, b, mode == PairMode::solid);
    PairState& state = context.pairs.states.back();
    state.one_way = state.passing = is_one_way(a, b);
    if (mode == PairMode::sensor) ++sensor_pairs_;
}

void Pipeline::find_pairs() {
    for (const auto [a, b] : broad_phase.update()) {
        const PairMode mode = mode_of_pieces(a, b);
        if (mode != PairMode::ignore) add_pair(a, b, mode);
    }
}

void Pipeline::update_one_way_pairs() {
    Pairs& pairs = context.pairs;
    for (const PairIndex pair : one_way_pairs_.update()) {
        if (pairs.states[pair].touching) contact_events.flip(pairs, pair);
        leave_solver(pairs, pair);
        pairs.manifolds[pair].impulses = {};
    }
}

void Pipeline::collide() {
    PairChanges& changes = narrow_phase_.collide(
        broad_phase.boxes_changed() ? broad_phase.boxes() : std::span<const Aabb>{});
    internal_edges_.skip(changes);
    buried_contacts_.correct(changes, [&](PieceIndex piece, BodyIndex body) {
        const Surface& surface = context.bodies.surface(piece);
        return !surface.sensor && (!surface.is_one_way() || one_way_pairs_.holds(piece, body)) &&
               is_solid(context.bodies.pieces[piece].body, body);
    });
    reschedule_ |= changes.turning;
    for (const PairIndex pair : changes.flipped) contact_events.flip(context.pairs, pair);
    // Colours are released before any is acquired, so that the order of the pairs cannot matter.
    joining_.clear();
    for (const PairIndex pair : changes.lost) leave_solver(context.pairs, pair);
    for (const PairIndex pair : changes.switched) {
        if (!leave_solver(context.pairs, pair))
            joining_.emplace_back(context.pairs.links[pair].key(), pair);
    }
    std::ranges::sort(joining_, {}, &std::pair<std::uint64_t, PairIndex>::first);
    for (const auto& [key, pair] : joining_) join_solver(pair);
    for (; !changes.lost.empty(); changes.lost.pop_back()) drop(context.pairs, changes.lost.back());
    list_awake();
}

void Pipeline::join_solver(PairIndex pair) {
    const Link& link = context.pairs.links[pair];
    PairState& state = context.pairs.states[pair];
    state.color = colors_.acquire(context.bodies, link);
    state.solved = true;
    sleep.wake(link);
    reschedule_ = true;
}

bool Pipeline::leave_solver(Pairs& pairs, PairIndex pair) {
    PairState& state = pairs.states[pair];
    if (!state.solved) return false;
    colors_.release(context.bodies, pairs.links[pair], state.color);
    state.solved = false;
    pairs.materials[pair].sag = 0;
    sleep.wake(pairs.links[pair]);
    reschedule_ = true;
    return true;
}

void Pipeline::solve() {
    find_surface_velocities(context);
    grips.release(context);
    solver_.solve(std::exchange(reschedule_, false));
    grips.restore(context.pairs);
    wake_conveyed(context, sleep);
    const Rows<PieceInfo>& pieces = context.bodies.pieces;
    const auto holds = [&](PieceIndex a, PieceIndex b) {
        return !buried_contacts_.is_leaving(pieces[a].body, pieces[b].body);
    };
    const auto stops = [&](PieceIndex a, PieceIndex b) {
        return holds(a, b) && mode_of_pieces(a, b) == PairMode::solid && one_way_pairs_.meet(a, b);
    };
    clamp_to_walls(context, solver_.static_pairs, holds);
    for (const Realm realm : solve_continuous(context, broad_phase, stops)) {
        clamp_to_walls(context, solver_.static_pairs, [&](PieceIndex piece, PieceIndex wall) {
            return context.bodies.realm_of(piece) == realm && holds(piece, wall);
        });
    }
    Pairs& pairs = context.pairs;
    for (const PairIndex pair : solver_.flipped) contact_events.flip(pairs, pair);
    if (sensor_pairs_ > 0) {
        for (const PairIndex pair : narrow_phase_.update_sensors().flipped)
            contact_events.flip(pairs, pair);
    }
}

void Pipeline::find_deepest() {
    const Pairs& pairs = context.pairs;
    for (const PairIndex pair : solver_.deepest) {
        const Link& link = pairs.links[pair];
        const auto [a, b] =
            std::minmax(context.bodies.owner[link.slot_a], context.bodies.owner[link.slot_b]);
        const auto& gaps = pairs.manifolds[pair].gaps;
        if (!deepest || std::pair(a, b) < std::pair(deepest->a, deepest->b))
            deepest = ContactEvent{.a = a, .b = b, .depth = -std::min(gaps.first, gaps.second)};
    }
    // A pair that began the step deep inside each other has been moved apart by its end.
    for (const ContactEvent& event : contact_events.events) {
        if (event.solid && event.phase == ContactPhase::begin &&
            event.depth > (deepest ? deepest->depth : 0))
            deepest = ContactEvent{.a = event.a, .b = event.b, .depth = event.depth};
    }
}

}  // namespace shapekit
