#include "dynamics/solver/solver_bodies.h"

namespace shapekit {

void SolverBodies::resize(const Schedule::Group& group) {
    const std::uint32_t count = group.numbers();
    const std::size_t blocks = count / Schedule::block;
    const std::array arrays{&velocity, &free_velocity, &velocity_gain, &damping, &delta_position};
    if (mass.size() < count) {
        mass.resize(count);
        blocks_.resize(arrays.size() * blocks);
    }
    mass[0] = {};
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        *arrays[i] = blocks_[i * blocks].twists.data();
        blocks_[i * blocks] = blocks_[(i + 1) * blocks - 1] = {};
    }
}

Twist SolverBodies::free_gain(std::uint32_t number) const {
    const Twist& v = velocity[number];
    const Twist& free = free_velocity[number];
    const Twist& gain = velocity_gain[number];
    return {v.x == free.x ? gain.x : 0, v.y == free.y ? gain.y : 0};
}

}  // namespace shapekit
