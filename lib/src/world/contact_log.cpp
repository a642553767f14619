#include "world/contact_log.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shapekit {
namespace {

Event event_of(const WorldContact& contact, EventType type) {
    const auto [a, b] = contact.pair;
    const bool ended = type == EventType::end;
    return {.type = type,
            .sensor = contact.sensor,
            .a = a.id(),
            .b = b.id(),
            .point = contact.point.xy,
            .normal = contact.normal.xy,
            .depth = ended ? 0 : contact.depth,
            .speed = ended ? 0 : contact.speed,
            .impulse = ended ? 0 : contact.impulse,
            .particle_a = a.number(),
            .particle_b = b.number(),
            .elevation = contact.point.z,
            .normal_up = contact.normal.z,
            .shape_a = contact.shape_a,
            .shape_b = contact.shape_b};
}

}  // namespace

void ContactLog::add(WorldContact contact) {
    assert(contact.pair.first != contact.pair.second);
    // Only a diverging body, whose numbers overflow, gives a length of 0 or NaN.
    assert(!std::isnormal(length(contact.normal)) || std::abs(length(contact.normal) - 1) < 1e-3);
    if (contact.pair.second < contact.pair.first) {
        std::swap(contact.pair.first, contact.pair.second);
        std::swap(contact.shape_a, contact.shape_b);
        contact.normal = MapVec3{} - contact.normal;  // Negation would turn 0 into -0.
    }
    (contact.sensor ? sensors_ : solids_).tracker.begin(contact.pair, contact);
}

void ContactLog::wake(Participant side) {
    for (Ledger* ledger : {&solids_, &sensors_})
        ledger->sleeping.take(
            side, [&](const WorldContact& contact) { ledger->tracker.end(contact.pair, contact); });
}

void ContactLog::close(std::vector<Event>& events,
                       const std::function<bool(ParticipantPair)>& sleeps) {
    const auto start = std::ssize(events);
    close(solids_, events, sleeps);
    const auto middle = std::ssize(events);
    close(sensors_, events, sleeps);
    std::ranges::inplace_merge(events.begin() + start, events.begin() + middle, events.end(), {},
                               pair_of);
}

void ContactLog::close(Ledger& ledger, std::vector<Event>& events,
                       const std::function<bool(ParticipantPair)>& sleeps) const {
    const auto start = std::ssize(events);
    ledger.tracker.finish_momentary([&](ContactPhase phase, auto contacts) {
        if (phase == ContactPhase::persist && !persist_events_) return;
        WorldContact first = contacts.front();
        for (const WorldContact& later : contacts | std::views::drop(1))
            first.impulse += later.impulse;
        if (phase == ContactPhase::end && sleeps && sleeps(first.pair)) {
            ledger.sleeping.put(first.pair, first);
        } else {
            events.push_back(event_of(first, event_type(phase)));
        }
    });
    if (!persist_events_) return;
    const auto middle = std::ssize(events);
    for (const auto& [pair, contact] : ledger.sleeping.all())
        events.push_back(event_of(contact, EventType::persist));
    std::ranges::inplace_merge(events.begin() + start, events.begin() + middle, events.end(), {},
                               pair_of);
}

}  // namespace shapekit
