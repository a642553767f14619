#pragma once

#include <shapekit/world.h>

#include <cstdint>
#include <vector>

#include "geometry/space.h"
#include "world/party.h"

namespace shapekit {

/// Two things that touch at some moment of a step.
struct Contact {
    Parties parties;
    Raised point;
    Raised normal;  ///< From the first to the second.
    double depth = 0;
    double speed = 0;
    double impulse = 0;
    bool sensor = false;
};

/// Turns each step's contacts into events, by comparing them with the last step's.
class ContactLog {
public:
    explicit ContactLog(bool persist_events) : persist_events_(persist_events) {}

    bool empty() const { return open_.empty() && added_.empty(); }

    /// The two may come in either order. Of a pair's contacts in one step the first is reported,
    /// with the impulses of them all.
    void add(const Contact& contact);

    /// Ends the step, and appends its events in order.
    void close(std::vector<Event>& events);

private:
    struct Entry {
        Parties parties;
        std::uint32_t index;  ///< Of its contact.

        friend auto operator<=>(const Entry&, const Entry&) = default;
    };

    void sort_and_join();

    bool persist_events_;
    std::vector<Contact> contacts_;  ///< This step's, as added.
    std::vector<Entry> added_;
    std::vector<Contact> last_contacts_;
    std::vector<Entry> open_;  ///< The last step's pairs, in order.
};

}  // namespace shapekit
