#include "dynamics/joints/elimination.h"

#include <algorithm>
#include <set>

namespace shapekit {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// Eliminating a joint costs the square of its neighbours. A chain's joints cost 1 each, a
/// ragdoll's about 5 and a truss's about 30.
constexpr std::size_t work_a_joint = 40;
constexpr std::size_t spare_work = 4000;

/// The other joints that share a dynamic body with each; nothing if that is over `budget`.
std::optional<std::vector<Numbers>> neighbours_in(const Topology& topology, std::size_t budget) {
    std::vector<Numbers> at_body(topology.dynamic_bodies);
    for (std::uint32_t joint = 0; joint < topology.joints.size(); ++joint) {
        for (const std::uint32_t body : {topology.joints[joint].a, topology.joints[joint].b})
            if (body < topology.dynamic_bodies) at_body[body].push_back(joint);
    }
    std::vector<Numbers> neighbours(topology.joints.size());
    for (const Numbers& joints : at_body) {
        if (joints.size() * joints.size() > budget / joints.size() * 3) return std::nullopt;
        for (const std::uint32_t joint : joints)
            neighbours[joint].insert(neighbours[joint].end(), joints.begin(), joints.end());
    }
    for (std::uint32_t joint = 0; joint < neighbours.size(); ++joint) {
        Numbers& others = neighbours[joint];
        std::ranges::sort(others);
        others.erase(std::ranges::unique(others).begin(), others.end());
        std::erase(others, joint);
    }
    return neighbours;
}

/// The minimum-degree order. Each joint is left with the neighbours that it has when its turn
/// comes.
std::optional<Numbers> elimination_order(std::vector<Numbers>& neighbours, std::size_t budget) {
    std::set<std::pair<std::size_t, std::uint32_t>> waiting;
    for (std::uint32_t joint = 0; joint < neighbours.size(); ++joint)
        waiting.emplace(neighbours[joint].size(), joint);
    Numbers order;
    std::size_t work = 0;
    while (!waiting.empty()) {
        const auto [degree, joint] = waiting.extract(waiting.begin()).value();
        work += degree * degree;
        if (work > budget) return std::nullopt;
        order.push_back(joint);
        for (const std::uint32_t other : neighbours[joint]) {
            Numbers joined;
            std::ranges::set_union(neighbours[other], neighbours[joint],
                                   std::back_inserter(joined));
            std::erase(joined, joint);
            std::erase(joined, other);
            waiting.erase({neighbours[other].size(), other});
            waiting.emplace(joined.size(), other);
            neighbours[other] = std::move(joined);
        }
    }
    return order;
}

}  // namespace

std::optional<Elimination> Elimination::of(const Topology& topology) {
    const std::size_t budget = spare_work + work_a_joint * topology.joints.size();
    std::optional<std::vector<Numbers>> neighbours = neighbours_in(topology, budget);
    if (!neighbours) return std::nullopt;
    const std::optional<Numbers> order = elimination_order(*neighbours, budget);
    if (!order) return std::nullopt;
    Elimination plan;
    plan.topology = topology;
    plan.add_equations(*order);
    plan.add_entries(*neighbours);
    plan.add_terms();
    return plan;
}

void Elimination::add_equations(std::span<const std::uint32_t> order) {
    first_equation.resize(order.size());
    for (const std::uint32_t joint : order) {
        first_equation[joint] = static_cast<std::uint32_t>(equations.size());
        const Topology::Edge& edge = topology.joints[joint];
        for (const Coordinate coordinate : coordinates) {
            const Role role = edge.roles[static_cast<std::size_t>(coordinate)];
            if (role == Role::free) continue;
            has_swings |= role == Role::swinging;
            const auto drive = static_cast<std::uint32_t>(drives.size());
            if (role != Role::locked)
                drives.push_back(static_cast<std::uint32_t>(equations.size()));
            equations.push_back({joint, edge.a, edge.b, coordinate, role, drive});
        }
    }
}

void Elimination::add_entries(std::span<const Numbers> neighbours) {
    const auto add_rows = [&](std::uint32_t joint, std::uint32_t from) {
        for (auto row = from; row < equations.size() && equations[row].joint == joint; ++row)
            entry_rows.push_back(row);
    };
    for (std::uint32_t column = 0; column < equations.size(); ++column) {
        add_rows(equations[column].joint, column + 1);
        for (const std::uint32_t other : neighbours[equations[column].joint])
            add_rows(other, first_equation[other]);
        std::sort(entry_rows.begin() + first_entry(column), entry_rows.end());
        equations[column].last_entry = static_cast<std::uint32_t>(entry_rows.size());
    }
    for (std::uint32_t column = 0; column < equations.size(); ++column) {
        const std::uint32_t last = equations[column].last_entry;
        for (std::uint32_t one = first_entry(column); one < last; ++one) {
            for (std::uint32_t other = one + 1; other < last; ++other)
                updates.push_back(entry_at(entry_rows[one], entry_rows[other]));
        }
    }
}

void Elimination::add_terms() {
    std::vector<Numbers> at_body(topology.dynamic_bodies);
    for (std::uint32_t row = 0; row < equations.size(); ++row) {
        for (const std::uint32_t body : {equations[row].a, equations[row].b}) {
            if (body >= topology.dynamic_bodies) continue;
            const auto side = [&](std::uint32_t i) -> std::uint8_t {
                return equations[i].b == body ? 1 : 0;
            };
            for (const std::uint32_t column : at_body[body])
                terms.push_back(
                    {entry_at(column, row), body, {column, row}, {side(column), side(row)}});
            at_body[body].push_back(row);
        }
    }
}

std::uint32_t Elimination::first_entry(std::uint32_t column) const {
    return column == 0 ? 0 : equations[column - 1].last_entry;
}

std::uint32_t Elimination::entry_at(std::uint32_t column, std::uint32_t row) const {
    const auto found = std::lower_bound(entry_rows.begin() + first_entry(column),
                                        entry_rows.begin() + equations[column].last_entry, row);
    return static_cast<std::uint32_t>(found - entry_rows.begin());
}

}  // namespace shapekit
