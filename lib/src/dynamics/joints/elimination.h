#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dynamics/joints/joint.h"

namespace shapekit {

/// Which bodies some joints join, and how. Mechanisms that agree in this are solved side by side.
struct Topology {
    struct Edge {
        std::uint32_t a;  ///< Dynamic bodies are numbered first.
        std::uint32_t b;
        std::array<Role, coordinates.size()> roles;

        auto operator<=>(const Edge&) const = default;
    };

    enum class Method : std::uint8_t {
        direct,
        precise,  ///< The same in double precision.
        soft,     ///< One joint, whose bodies other blocks share.
    };

    std::uint32_t dynamic_bodies = 0;
    std::uint32_t bodies = 0;
    Method method = Method::direct;
    std::vector<Edge> joints;

    auto operator<=>(const Topology&) const = default;
};

/// The steps of solving K x = b directly, for K = J M^-1 J' of one topology: a sparse L D L'.
///
/// Joints are eliminated fewest neighbours first, so a tree fills no zero of K and takes linear
/// time, as David Baraff showed in "Linear-Time Dynamics using Lagrange Multipliers" (1996). Loops
/// add a little.
struct Elimination {
    /// Nothing if the joints are so densely knit that it would cost far more than a chain of as
    /// many.
    static std::optional<Elimination> of(const Topology& topology);

    /// A row of J. They are numbered in the order of elimination, a joint's together.
    struct Equation {
        std::uint32_t joint;
        std::uint32_t a;
        std::uint32_t b;
        Coordinate coordinate;
        Role role;
        std::uint32_t drive = 0;       ///< Its number among those that are not locked.
        std::uint32_t last_entry = 0;  ///< Its column of L ends here, and the next begins.
    };

    /// What a body adds to the entry of K for two of its equations.
    struct Term {
        std::uint32_t entry;
        std::uint32_t body;
        std::array<std::uint32_t, 2> equations;
        std::array<std::uint8_t, 2> sides;  ///< 0 where the body is a, and 1 where it is b.
    };

    Topology topology;
    std::vector<Equation> equations;
    std::vector<std::uint32_t> first_equation;  ///< By joint.
    std::vector<std::uint32_t> drives;          ///< The equations that are not locked.
    std::vector<std::uint32_t> entry_rows;      ///< Of L below its diagonal, by column and rising.
    std::vector<Term> terms;
    bool has_swings = false;

    /// For each column, and each two of its entries in order: the entry that their product changes.
    std::vector<std::uint32_t> updates;

private:
    void add_equations(std::span<const std::uint32_t> order);
    void add_entries(std::span<const std::vector<std::uint32_t>> neighbours);
    void add_terms();
    std::uint32_t entry_at(std::uint32_t column, std::uint32_t row) const;
    std::uint32_t first_entry(std::uint32_t column) const;
};

}  // namespace shapekit
