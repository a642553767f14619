#pragma once

#include <array>

#include "dynamics/solver/schedule.h"

namespace shapekit {

template <class T>
struct alignas(16) alignas(T) SolverMassOf {
    T inverse_mass;
    T inverse_inertia;
    T island_impacts;  ///< These two are from its island's `Effort`.
    T unevenness;
};

/// One group's bodies side by side, by their numbers in it, so that they are integrated in whole
/// vectors and stay in cache.
class SolverBodies {
public:
    /// Makes room, and clears the numbers that stand for no body.
    void resize(const Schedule::Group& group);

    void load(const Bodies& bodies, Slot slot, std::uint32_t number, Effort effort);
    void store(Bodies& bodies, Slot slot, std::uint32_t number) const;

    Twist* velocity = nullptr;
    Twist* free_velocity = nullptr;  ///< The same without this substep's constraint impulses.
    Twist* velocity_gain = nullptr;  ///< What gravity and forces add each substep.
    Twist* damping = nullptr;
    Twist* delta_position = nullptr;  ///< Since the step began.
    std::vector<SolverMassOf<float>> mass;

    /// The linear velocity gain where no constraint is holding the body against it, and elsewhere
    /// 0.
    Twist free_gain(std::uint32_t number) const;

private:
    struct alignas(64) Block {
        std::array<Twist, Schedule::block> twists;
    };

    std::vector<Block> blocks_;
};

inline void SolverBodies::load(const Bodies& bodies, Slot slot, std::uint32_t number,
                               Effort effort) {
    velocity[number] = free_velocity[number] = bodies.velocity[slot];
    delta_position[number] = {};
    Twist& gain = velocity_gain[number] = bodies.velocity_gain[slot];
    Twist& kept = damping[number] = bodies.damping[slot];
    for (int factor = effort.refinement; factor > 1; factor /= 2) {
        gain = {gain.x / 2, gain.y / 2, gain.angle / 2};
        kept = {std::sqrt(kept.x), std::sqrt(kept.y), std::sqrt(kept.angle)};
    }
    const MassAndMaterial& material = bodies.material[slot];
    mass[number] = {material.inverse_mass, material.inverse_inertia,
                    effort.island_impacts ? 1.0f : 0.0f, effort.unevenness};
}

inline void SolverBodies::store(Bodies& bodies, Slot slot, std::uint32_t number) const {
    bodies.delta_position[slot] = delta_position[number];
    // Other groups may be reading a kinematic body's velocity, which has not changed.
    if (mass[number].inverse_mass == 0) return;
    const Twist v = bodies.velocity[slot] = velocity[number];
    const Twist free = free_velocity[number];
    bodies.constraint_gain[slot] = {v.x - free.x, v.y - free.y, v.angle - free.angle,
                                    v.teleported - free.teleported};
}

}  // namespace shapekit
