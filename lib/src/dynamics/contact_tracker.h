#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <span>
#include <tuple>
#include <vector>

#include "dynamics/types.h"

namespace shapekit {

/// Makes one begin and one end for each pair of things, however many of their parts touch.
///
/// `Pair` names the two things, and orders the reports. `Contact` is what is known of one part.
template <class Pair, class Contact>
class ContactTracker {
public:
    /// Two parts have come to touch. A pair's contacts are reported by `rank`, then as they came.
    void begin(Pair pair, const Contact& contact, std::uint64_t rank = 0) {
        begun_.add(pair, contact, rank);
    }

    /// Two parts have ceased to touch.
    void end(Pair pair, const Contact& contact, std::uint64_t rank = 0) {
        ended_.add(pair, contact, rank);
    }

    bool empty() const { return begun_.entries.empty() && ended_.entries.empty(); }

    /// Ends a step. For each pair that was mentioned in it, calls `report(phase, contacts)` with a
    /// range of the contacts that began, or else of those that ended. `others_touch(pair, begun,
    /// ended)` is given their numbers, and tells whether any further parts stayed in touch.
    void finish(const auto& others_touch, const auto& report) {
        compare(others_touch, report);
        begun_.clear();
        ended_.clear();
    }

    /// The same for contacts that last one step: each ends in the next, unless it is begun again.
    void finish_momentary(const auto& report) {
        compare([](Pair, std::size_t, std::size_t) { return false; }, report);
        std::swap(begun_, ended_);
        begun_.clear();
    }

private:
    struct Entry {
        Pair pair;
        std::uint64_t rank;
        std::size_t contact;

        bool operator<(const Entry& other) const {
            if (pair != other.pair) return pair < other.pair;
            return std::tie(rank, contact) < std::tie(other.rank, other.contact);
        }
    };

    struct List {
        std::vector<Entry> entries;
        std::vector<Contact> contacts;

        void add(Pair pair, const Contact& contact, std::uint64_t rank) {
            entries.push_back({pair, rank, contacts.size()});
            contacts.push_back(contact);
        }
        void clear() {
            entries.clear();
            contacts.clear();
        }
        std::span<const Entry> sorted() {
            if (!std::ranges::is_sorted(entries, std::less<>{}))
                std::ranges::sort(entries, std::less<>{});
            return entries;
        }
        auto contacts_of(std::span<const Entry> run) const {
            return std::views::transform(
                run, [this](const Entry& entry) -> auto& { return contacts[entry.contact]; });
        }
    };

    /// Removes the entries of `pair` from the front of `rest`, and returns them.
    static std::span<const Entry> take(std::span<const Entry>& rest, Pair pair) {
        std::size_t count = 0;
        while (count < rest.size() && rest[count].pair == pair) ++count;
        const std::span run = rest.first(count);
        rest = rest.subspan(count);
        return run;
    }

    void compare(const auto& others_touch, const auto& report) {
        std::span begins = begun_.sorted();
        std::span ends = ended_.sorted();
        while (!begins.empty() || !ends.empty()) {
            const bool end_first = begins.empty() || (!ends.empty() && ends[0] < begins[0]);
            const Pair pair = end_first ? ends[0].pair : begins[0].pair;
            const std::span begun = take(begins, pair);
            const std::span ended = take(ends, pair);
            const bool stays = others_touch(pair, begun.size(), ended.size());
            if (begun.empty()) {
                report(stays ? ContactPhase::persist : ContactPhase::end,
                       ended_.contacts_of(ended));
            } else {
                report(stays || !ended.empty() ? ContactPhase::persist : ContactPhase::begin,
                       begun_.contacts_of(begun));
            }
        }
    }

    List begun_;
    List ended_;
};

}  // namespace shapekit
