#include "formats/import/friction.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/words.h"

// With m the commonest friction of dynamic bodies and s that of the others, one of the two stays.
// Every value f on the other side becomes min(f, kept)^2 / kept, which is exact against the kept
// one, and the rest of the kept side is fitted in the same way to what the other has become.

namespace shapekit {
namespace {

struct FrictionUse {
    std::size_t bodies = 0;
    const BodyHead* last = nullptr;
    double fitted = 0;
};

using FrictionSide = std::map<double, FrictionUse>;

FrictionSide::value_type& commonest(FrictionSide& side) {
    return *std::ranges::max_element(side, {}, [](const auto& entry) {
        return std::pair(entry.first > 0, entry.second.bodies);
    });
}

void fit_to(FrictionSide& side, const FrictionSide::value_type& other) {
    for (auto& [given, use] : side) {
        const double least = std::min(given, other.first);
        const double partner = other.second.fitted;
        if (partner > 0) use.fitted = least * (least / partner);
    }
}

/// Says whether it found one.
bool report_misfit(Importer& importer, const FrictionSide& moving, const FrictionSide& others) {
    constexpr std::size_t most_pairs = 1'000'000;
    std::size_t pairs = 0;
    for (const auto& [own, a] : moving) {
        for (const auto& [other, b] : others) {
            const double there = std::min(own, other);
            const double here = std::sqrt(a.fitted * b.fitted);
            if (++pairs > most_pairs) return false;
            if (a.last == b.last && a.bodies + b.bodies == 2) continue;  // It is one body.
            if (std::abs(here - there) <= 0.05 * there) continue;
            importer.warn(Rule::unsupported, a.last->place,
                          fmt::format("the friction between {} and {} is {:.2g} here, and {:.2g} "
                                      "in its engine",
                                      quote(a.last->name), quote(b.last->name), here, there),
                          "there a pair has the lesser friction, and here the geometric mean");
            return true;
        }
    }
    return false;
}

void fit(FrictionSide& moving, FrictionSide& others) {
    if (moving.size() > 1) fit_to(moving, commonest(others));
    const auto kept = commonest(others);
    fit_to(others, commonest(moving));
    if (moving.size() > 1) others[kept.first] = kept.second;  // Spares it rounding.
}

}  // namespace

void fit_frictions_to_minimum(Importer& importer, std::span<DraftBody> bodies) {
    FrictionSide moving;
    FrictionSide others;
    const auto for_each_friction = [&](const auto& act) {
        for (auto& [head, cut] : bodies) {
            FrictionSide& side = head.type == BodyType::dynamic ? moving : others;
            for (Material& material : cut.materials) {
                if (material.sensor != true && material.friction.value_or(-1) >= 0)
                    act(*material.friction, side[*material.friction], head);
            }
        }
    };
    for_each_friction([](double given, FrictionUse& use, const BodyHead& head) {
        use = {use.bodies + (use.last == &head ? 0 : 1), &head, given};
    });
    if (!moving.empty() && !others.empty()) fit(moving, others);
    for_each_friction([](double& given, const FrictionUse& use, const BodyHead& /*head*/) {
        given = use.fitted;
    });
    if (!report_misfit(importer, moving, others)) report_misfit(importer, moving, moving);
}

}  // namespace shapekit
