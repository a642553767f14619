// A game object of one's own: a guard who paces a yard, and shoots at whatever prop he walks into.
//
//     c++ -std=c++20 guard.cpp $(pkg-config --cflags --libs shapekit) && ./a.out

#include <shapekit/world.h>

#include <cstdio>
#include <numbers>
#include <stdexcept>

namespace {

using namespace shapekit;

class Guard : public GameObject {
public:
    BodyId gun = 0;

    void update(const Tick& tick) override {
        now_ = tick.time;
        walk(2);
    }

    void on_hit(const Hit& hit) override {
        if (hit.other == terrain_id) return;
        std::printf("%.1f s: the guard walks into the %s\n", now_, hit.name.c_str());
        if (hit.kind == Kind::prop) {
            fire(gun);
        } else {
            turn(0, std::numbers::pi);
        }
    }

private:
    double now_ = 0;
};

class Barrel : public GameObject {
public:
    void on_hit(const Hit& hit) override {
        if (hit.kind != Kind::particle) return;
        std::printf("the barrel is burst by %s\n", hit.name.c_str());
        remove();
    }
};

Compound disc(double radius) { return *Compound::from_pieces({{.radius = radius}}); }

}  // namespace

// Reading the value of a failed result throws, which is enough of an answer here.
int main() try {
    World world = *World::create({.view = View::map});
    const auto guard = std::make_shared<Guard>();
    const BodyId body = *world.add(
        {.shape = disc(0.5), .fixed_rotation = true, .kind = Kind::player, .object = guard});
    guard->gun = *world.add_emitter(
        {.name = "bullet", .from = body, .speed = 50, .reaction = Reaction::vanish});
    *world.add({.name = "well", .shape = disc(1), .type = BodyType::fixed, .pose = {{3.55, 0}}});
    *world.add({.name = "barrel",
                .shape = disc(0.5),
                .pose = {{-3, 0}},
                .object = std::make_shared<Barrel>()});

    while (world.step_count() < 300) {
        if (const Result<void> stepped = world.step(); !stepped)
            throw std::runtime_error(stepped.error().message);
    }
    std::printf("the guard ends at x = %.0f\n", guard->state().pose.position.x);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
