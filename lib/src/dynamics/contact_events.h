#pragma once

#include <unordered_map>

#include "dynamics/contact_tracker.h"
#include "dynamics/context.h"

namespace shapekit {

/// Turns what pairs of pieces do into one begin and one end for each pair of bodies.
///
/// It reads the transforms of the start of the step, so call it before they advance.
class ContactEvents : Stage {
public:
    explicit ContactEvents(Context& context) : Stage({context}) {}

    /// Makes the pair's `touching` the opposite of what it is.
    void flip(Pairs& pairs, PairIndex pair);

    /// Makes `events` of the flips since the last call.
    void finish();

    /// Each pair of bodies that touch, as a `persist`.
    std::vector<ContactEvent> touching(bool sleeping_too = true) const;

    std::vector<ContactEvent> events;

private:
    /// Counts the pieces that touch, and tells whether any did so throughout the step.
    bool others_touch(std::uint64_t bodies, std::size_t begun, std::size_t ended);
    void add_persisting();

    ContactTracker<std::uint64_t, ContactEvent> tracker_;
    std::unordered_map<std::uint64_t, std::size_t> counts_;  ///< For pairs with a compound in them.
};

}  // namespace shapekit
