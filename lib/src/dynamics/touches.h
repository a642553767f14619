#pragma once

#include <unordered_map>

#include "dynamics/context.h"

namespace shapekit {

/// Turns what pairs of pieces do into one begin and one end for each pair of bodies.
///
/// It reads the frames of the start of the step, so call it before they advance.
class Touches {
public:
    explicit Touches(const Context& context) : context_(context) {}

    /// Makes the pair's `touching` the opposite of what it is.
    void flip(Pairs& pairs, PairIndex pair);

    /// Makes `events` of the flips since the last call.
    void finish();

    /// Each pair of bodies that touch, as a `persist`.
    std::vector<ContactEvent> touching() const;

    std::vector<ContactEvent> events;

private:
    /// What one pair of pieces adds to its bodies' event.
    struct Entry {
        std::uint64_t bodies;
        std::uint64_t pieces;
        std::uint32_t touch;  ///< In the list of touches beside it.
    };

    struct List {
        std::vector<Entry> entries;
        std::vector<ContactEvent> touches;

        void add(const Link& link, const ContactEvent& touch);
        void sort();
        ContactEvent merge(std::span<const Entry> run, ContactPhase phase) const;
    };

    /// Adds `change` to the number of touching pieces, and tells whether that began or ended a
    /// touch.
    bool count(const ContactEvent& touch, std::uint64_t key, int change);
    void add_persisting();

    const Context& context_;
    List flips_;
    std::unordered_map<std::uint64_t, int> counts_;  ///< For pairs with a compound in them.
};

}  // namespace shapekit
