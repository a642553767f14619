#pragma once

#include <shapekit/check.h>

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace shapekit {

/// What one file's shapes are held to, with nothing left unset.
struct Standard {
    YAxis y_axis = YAxis::up;
    bool y_axis_recorded = false;  ///< By the file, so that no option changes it.
    std::size_t max_vertices = default_max_vertices;
    Target target = Target::none;
    double target_scale = 1;
};

inline constexpr double collinear_tolerance = 1e-6;  ///< Of a polygon's diameter.
inline constexpr double sliver_fraction = 0.01;      ///< Of its diameter squared.
inline constexpr double least_size = 1e-50;          ///< Below it, inertia is lost to underflow.

class RuleSet {
public:
    constexpr RuleSet() = default;
    constexpr RuleSet(std::initializer_list<Rule> members) {
        for (const Rule rule : members) add(rule);
    }

    constexpr void add(Rule rule) { bits_ |= std::uint64_t{1} << static_cast<unsigned>(rule); }
    constexpr void add(RuleSet other) { bits_ |= other.bits_; }
    constexpr bool has(Rule rule) const { return meets({rule}); }
    constexpr bool meets(RuleSet other) const { return (bits_ & other.bits_) != 0; }
    constexpr std::size_t size() const { return static_cast<std::size_t>(std::popcount(bits_)); }
    constexpr bool empty() const { return bits_ == 0; }

private:
    std::uint64_t bits_ = 0;
};

inline const RuleInfo& info(Rule rule) { return rules()[static_cast<std::size_t>(rule)]; }

}  // namespace shapekit
