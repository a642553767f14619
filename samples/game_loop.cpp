// A world in a game's own loop: pick a body with the mouse, shoot at it, and roll the shot back.
//
//     c++ -std=c++20 game_loop.cpp $(pkg-config --cflags --libs shapekit) && ./a.out

#include <shapekit/world.h>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace {

using namespace shapekit;

void require(const Result<void>& result) {
    if (!result) throw std::runtime_error(result.error().message);
}

void play(World& world, int steps) {
    for (int i = 0; i < steps; ++i) require(world.step());
}

/// A shot that arrives at once, and pushes the first body on its way.
std::optional<BodyHit> shoot(World& world, Vec2 muzzle) {
    const std::optional<BodyHit> hit = world.cast_ray(muzzle, {100, 0}, {.sensors = false});
    if (hit)
        require(world.apply_impulse(hit->body, world.mass(hit->body) * Vec2{8, 0}, hit->point));
    return hit;
}

std::size_t stack_height(const World& world) {
    return world.bodies_in(Bounds{{3.9, 0.1}, {4.1, 10}}).size();
}

}  // namespace

// Reading the value of a failed result throws, which is enough of an answer here.
int main() try {
    World world = *World::create({.terrain = {.points = {{-50, 0}, {50, 0}}}});
    const Compound crate =
        *Compound::from_pieces({{{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}}});
    for (int i = 0; i < 3; ++i)
        *world.add({.name = "crate " + std::to_string(i), .shape = crate, .pose = {{4, 0.5 + i}}});
    play(world, 30);

    const Vec2 mouse{4.2, 2.5};
    for (const BodyId body : world.bodies_at(mouse))
        std::printf("under the mouse: %s\n", world.name(body).c_str());

    const Snapshot before = world.snapshot();
    if (const std::optional<BodyHit> hit = shoot(world, {0, mouse.y}))
        std::printf("the shot hits %s at x = %.1f\n", world.name(hit->body).c_str(), hit->point.x);
    play(world, 60);
    std::printf("a second later, the stack is %zu high\n", stack_height(world));
    const std::uint64_t after = world.state_hash();

    require(world.restore(before));
    std::printf("rolled back to step %d, it is %zu high\n", static_cast<int>(world.step_count()),
                stack_height(world));
    shoot(world, {0, mouse.y});
    play(world, 60);
    std::printf("the same shot gives %s world\n",
                world.state_hash() == after ? "the same" : "another");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
