#include "formats/export/separations.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"

namespace shapekit {
namespace {

using BodyPair = std::pair<BodyId, BodyId>;

Filter table_alone(Filter filter) {
    filter.belongs_to = filter.collides_with = all_groups;
    return filter;
}

bool are_all_apart(const Level& level, std::span<const BodyId> members) {
    std::vector<Filter> kinds;
    for (const BodyId member : members) {
        const Filter filter = table_alone(level.bodies[member].settings.filter);
        if (std::ranges::any_of(kinds, [&](const Filter& k) { return can_collide(k, filter); }))
            return false;
        if (std::ranges::find(kinds, filter) == kinds.end()) kinds.push_back(filter);
    }
    return true;
}

bool only_table_parts(const BodySettings& a, const BodySettings& b) {
    return (a.type == BodyType::dynamic || b.type == BodyType::dynamic) &&
           (a.filter.belongs_to & b.filter.collides_with) != 0 &&
           (b.filter.belongs_to & a.filter.collides_with) != 0 && !can_collide(a.filter, b.filter);
}

}  // namespace

Separations separations_of(const Level& level) {
    std::map<std::uint32_t, std::vector<BodyId>> groups;
    for (BodyId id = 0; id < level.bodies.size(); ++id) {
        if (const auto group = level.bodies[id].settings.filter.group_id)
            groups[*group].push_back(id);
    }
    std::set<BodyPair> joined;
    for (const JointSettings& joint : level.joints) {
        if (joint.a && !joint.collide) joined.insert(std::minmax(*joint.a, joint.b));
    }
    Separations found{std::vector<bool>(level.bodies.size())};
    for (const auto& [group, members] : groups) {
        const bool is_all_apart = are_all_apart(level, members);
        for (auto a = members.begin(); a != members.end(); ++a) {
            found.is_all_apart[*a] = is_all_apart;
            if (is_all_apart || found.pairs.size() > limits::joints) continue;
            for (auto b = a + 1; b != members.end(); ++b) {
                if (only_table_parts(level.bodies[*a].settings, level.bodies[*b].settings) &&
                    !joined.contains({*a, *b}))
                    found.pairs.emplace_back(*a, *b);
            }
        }
    }
    return found;
}

}  // namespace shapekit
