#pragma once

#include <shapekit/world.h>

#include <functional>
#include <vector>

#include "dynamics/contact_tracker.h"
#include "geometry/map_vec3.h"
#include "world/participant.h"
#include "world/sleeping_contacts.h"

namespace shapekit {

/// Two things that touch at some moment of a step.
struct WorldContact {
    ParticipantPair pair;
    MapVec3 point;
    MapVec3 normal;  ///< From the first to the second.
    double depth = 0;
    double speed = 0;
    double impulse = 0;
    bool sensor = false;
    std::uint32_t shape_a = 0;  ///< Of the first.
    std::uint32_t shape_b = 0;
};

constexpr EventType event_type(ContactPhase phase) {
    if (phase == ContactPhase::begin) return EventType::begin;
    return phase == ContactPhase::persist ? EventType::persist : EventType::end;
}

/// Makes public events of the contacts that the map view or particles find anew in each step.
class ContactLog {
public:
    explicit ContactLog(bool persist_events) : persist_events_(persist_events) {}

    /// The two may come in either order. Of a pair's contacts in one step the first is reported,
    /// with the impulses of them all. Those of sensors are counted apart.
    void add(WorldContact contact);

    /// Ends the step, and appends its events in order. A contact that was not added again ends,
    /// unless its pair `sleeps`: it then lasts, at no cost, until one of its sides is woken.
    void close(std::vector<Event>& events, const std::function<bool(ParticipantPair)>& sleeps = {});

    /// The contacts of `side` must be added again from this step on.
    void wake(Participant side);

private:
    struct Ledger {
        ContactTracker<ParticipantPair, WorldContact> tracker;
        SleepingContacts<Participant, WorldContact> sleeping;
    };

    void close(Ledger& ledger, std::vector<Event>& events,
               const std::function<bool(ParticipantPair)>& sleeps) const;

    bool persist_events_;
    Ledger solids_;
    Ledger sensors_;
};

}  // namespace shapekit
