#pragma once

#include "dynamics/solver/islands.h"

namespace shapekit {

/// How much work an island gets in a step.
struct Effort {
    std::uint8_t refinement = 1;  ///< It takes this many times the usual substeps; a power of two.

    /// Whether its bounces go to the impact solver. Otherwise each involves just the two bodies.
    bool island_impacts = false;

    /// From 0 to 1. An impact that does not bounce goes there too, if its speed times this is
    /// enough for a bounce.
    float unevenness = 0;

    /// Whether it has joints, each assembly is one block, and no contact bears a load.
    bool leapfrog = false;
};

/// Chooses each island's effort from its own content.
///
/// A contact's stiffness is its effective mass over the square of the substep, so k times the
/// substeps leave 1 / k^2 of the sag. A column passes all its load through each contact, and
/// buckles unless they are stiff. A heap has many paths for it, and many contacts to pay for. So
///
///     k = sqrt(greatest sag / tolerated sag) / (1 + junctions / 8)
///
/// rounded up, where a junction is a body that bears loads from three or more others.
class EffortChooser {
public:
    static constexpr int most_refinement = 128;

    /// Tells whether any island's refinement has changed.
    bool choose(Context& context, const Islands& islands);

    std::vector<Effort> of_island;

private:
    struct Content {
        float least_inverse_mass = std::numeric_limits<float>::max();
        float most_inverse_mass = 0;
        std::uint32_t moving = 0;
    };

    /// The first two bodies that one bears loads from.
    struct Partners {
        static constexpr Slot none = 0xffff'ffff;
        static constexpr Slot ground = none - 1;
        static constexpr Slot many = none - 2;

        Slot first = none;
        Slot second = none;

        /// Tells whether that made it a junction.
        bool add(Slot other);
    };

    void measure(const Context& context, const Islands& islands);
    float need_of(Context& context, const Islands& islands, std::size_t index, float coming);
    static Effort impacts_for(const Island& island, const Content& content);
    static float coming_sag(const Context& context, const Islands& islands, const Island& island,
                            const Content& content);
    void mark_jams(Context& context, const Islands& islands, std::size_t island);
    std::uint32_t junctions_in(const Context& context, const Islands& islands,
                               const Island& island);

    std::vector<Content> contents_;
    std::vector<float>
        weights_;  ///< By island, as impulses a substep; empty until they are needed.

    Scratch<std::vector<Partners>> partners_;  ///< By slot.
};

}  // namespace shapekit
