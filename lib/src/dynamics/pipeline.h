#pragma once

#include "dynamics/broad_phase/broad_phase.h"
#include "dynamics/contact_events.h"
#include "dynamics/grips.h"
#include "dynamics/narrow_phase/buried_contacts.h"
#include "dynamics/narrow_phase/internal_edges.h"
#include "dynamics/narrow_phase/narrow_phase.h"
#include "dynamics/narrow_phase/one_way.h"
#include "dynamics/neighbors.h"
#include "dynamics/solver/colors.h"
#include "dynamics/solver/sleep.h"
#include "dynamics/solver/solver.h"

namespace shapekit {

/// The stages of a step, in their order, and the life of pairs between them.
class Pipeline {
public:
    explicit Pipeline(const EngineSettings& settings);

    /// Tells whether every state is still finite.
    bool step();

    /// The next step drops the body's pairs, and finds again those that it still has.
    void renew_pairs(BodyIndex body);

    /// Call after a restore, which leaves the solver's schedule out.
    void reschedule() { reschedule_ = true; }

    /// Wakes the bodies of a joint that is new or changed.
    void disturb_joint(JointIndex joint);

    /// It must be whole. The step that is being taken, or else the next, lists it in `breaks`.
    void break_joint(JointIndex joint);

    PairMode mode_of(BodyIndex a, BodyIndex b) const;

    Context context;
    BroadPhase broad_phase;
    Sleep sleep;
    ContactEvents contact_events;
    Neighbors neighbors;
    Cache<Grips> grips;
    Kept<PairRule> rule;
    bool asks_rule = false;
    bool review = false;  ///< Whether the next step asks the rule again about the awake pairs.
    std::optional<ContactEvent> deepest;
    std::vector<BrokenJoint> breaks;  ///< Of the last step.

private:
    bool move_bodies();
    void break_overloaded();
    PairMode mode_of_pieces(PieceIndex a, PieceIndex b) const;
    bool is_solid(BodyIndex a, BodyIndex b) const { return mode_of(a, b) == PairMode::solid; }
    bool is_one_way(PieceIndex a, PieceIndex b) const;
    void add_pair(PieceIndex a, PieceIndex b, PairMode mode);
    void join_solver(PairIndex pair);
    bool leave_solver(Pairs& pairs, PairIndex pair);  ///< Tells whether it was solved.
    void drop(Pairs& pairs, PairIndex pair);
    void drop_renewed();
    void review_pairs();
    void list_awake();
    void find_pairs();
    void update_one_way_pairs();
    void collide();
    void solve();
    void find_deepest();

    OneWayPairs one_way_pairs_;
    NarrowPhase narrow_phase_;
    InternalEdges internal_edges_;
    BuriedContacts buried_contacts_;
    Colors colors_;
    Solver solver_;
    std::vector<PieceIndex> renewed_;
    std::vector<BrokenJoint> breaking_;
    Scratch<std::vector<std::pair<std::uint64_t, PairIndex>>> joining_;
    std::size_t sensor_pairs_ = 0;  ///< How many there are, sleeping ones included.
    bool reschedule_ = true;
};

}  // namespace shapekit
