#include "world/contact_log.h"

#include <algorithm>

namespace shapekit {
namespace {

Event event_of(const Contact& contact, EventType type) {
    const auto [a, b] = contact.parties;
    const bool ended = type == EventType::end;
    return {.type = type,
            .sensor = contact.sensor,
            .a = a.id(),
            .b = b.id(),
            .point = contact.point.flat,
            .normal = contact.normal.flat,
            .depth = ended ? 0 : contact.depth,
            .speed = ended ? 0 : contact.speed,
            .impulse = ended ? 0 : contact.impulse,
            .particle_a = a.number(),
            .particle_b = b.number(),
            .elevation = contact.point.up,
            .normal_up = contact.normal.up};
}

}  // namespace

void ContactLog::add(const Contact& contact) {
    const auto index = static_cast<std::uint32_t>(contacts_.size());
    Contact& kept = contacts_.emplace_back(contact);
    if (kept.parties.second < kept.parties.first) {
        std::swap(kept.parties.first, kept.parties.second);
        kept.normal = Raised{} - kept.normal;
    }
    added_.push_back({kept.parties, index});
}

void ContactLog::sort_and_join() {
    if (!std::ranges::is_sorted(added_)) std::ranges::sort(added_);
    std::size_t count = 0;
    for (const Entry& entry : added_) {
        if (count > 0 && added_[count - 1].parties == entry.parties) {
            contacts_[added_[count - 1].index].impulse += contacts_[entry.index].impulse;
        } else {
            added_[count++] = entry;
        }
    }
    added_.resize(count);
}

void ContactLog::close(std::vector<Event>& events) {
    sort_and_join();
    auto last = open_.begin();
    const auto end_last = [&] {
        events.push_back(event_of(last_contacts_[last->index], EventType::end));
    };
    for (const Entry& entry : added_) {
        for (; last != open_.end() && last->parties < entry.parties; ++last) end_last();
        const bool lasts = last != open_.end() && last->parties == entry.parties;
        if (lasts) ++last;
        if (lasts && !persist_events_) continue;
        events.push_back(
            event_of(contacts_[entry.index], lasts ? EventType::persist : EventType::begin));
    }
    for (; last != open_.end(); ++last) end_last();

    std::swap(open_, added_);
    std::swap(last_contacts_, contacts_);
    added_.clear();
    contacts_.clear();
}

}  // namespace shapekit
