#pragma once

#include <algorithm>
#include <limits>
#include <vector>

namespace shapekit::reach {

inline constexpr double endless = std::numeric_limits<double>::infinity();

/// A closed interval, which is empty by default.
struct Stretch {
    double lo = endless;
    double hi = -endless;

    static Stretch at(double x) { return {x, x}; }

    bool empty() const { return lo > hi; }
    double size() const { return hi - lo; }
    double middle() const { return (lo + hi) / 2; }
    bool contains(double x) const { return lo <= x && x <= hi; }
    double clamp(double x) const { return std::min(std::max(x, lo), hi); }
    Stretch padded(double margin) const { return {lo - margin, hi + margin}; }
    Stretch shifted(double by) const { return {lo + by, hi + by}; }

    /// What they share. Its size is then minus the gap between two that share nothing.
    Stretch operator&(Stretch other) const {
        return {std::max(lo, other.lo), std::min(hi, other.hi)};
    }

    /// The least that holds both.
    Stretch operator|(Stretch other) const {
        return {std::min(lo, other.lo), std::max(hi, other.hi)};
    }
};

/// Sorts them, and joins those that overlap.
inline void unite(std::vector<Stretch>& all) {
    std::ranges::sort(all, {}, &Stretch::lo);
    std::size_t count = 0;
    for (const Stretch next : all) {
        if (count > 0 && next.lo <= all[count - 1].hi) {
            all[count - 1] = all[count - 1] | next;
        } else {
            all[count++] = next;
        }
    }
    all.resize(count);
}

}  // namespace shapekit::reach
