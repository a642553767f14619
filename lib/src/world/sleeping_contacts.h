#pragma once

#include <map>
#include <set>
#include <utility>

namespace shapekit {

/// Contacts that are put aside while both their sides sleep, and found again by either side.
template <class Side, class Contact>
class SleepingContacts {
public:
    using Pair = std::pair<Side, Side>;

    void put(const Pair& pair, const Contact& contact) {
        contacts_.emplace(pair, contact);
        reversed_.emplace(pair.second, pair.first);
    }

    /// Removes the contacts of `side`, and calls `visit` with each. No side is less than `Side{}`.
    void take(Side side, const auto& visit) {
        const auto take_pair = [&](Pair pair) {
            visit(contacts_.extract(pair).mapped());
            reversed_.erase({pair.second, pair.first});
        };
        for (auto at = contacts_.lower_bound({side, {}});
             at != contacts_.end() && at->first.first == side;)
            take_pair((at++)->first);
        for (auto at = reversed_.lower_bound({side, {}});
             at != reversed_.end() && at->first == side;) {
            const Side other = (at++)->second;
            take_pair({other, side});
        }
    }

    const std::map<Pair, Contact>& all() const { return contacts_; }

private:
    std::map<Pair, Contact> contacts_;
    std::set<Pair> reversed_;
};

}  // namespace shapekit
