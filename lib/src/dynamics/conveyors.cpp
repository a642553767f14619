#include "dynamics/conveyors.h"

namespace shapekit {

void find_surface_velocities(Context& context) {
    const Bodies& bodies = context.bodies;
    Pairs& pairs = context.pairs;
    pairs.surface_velocities.clear();
    for (PairIndex pair = 0; bodies.has_conveyor && pair < pairs.size(); ++pair) {
        if (!pairs.states[pair].solved) continue;
        const auto [slot_a, slot_b, a, b] = pairs.links[pair];
        const Vec2 velocity = bodies.rotation[slot_b].value()(bodies.surface(b).velocity) -
                              bodies.rotation[slot_a].value()(bodies.surface(a).velocity);
        if (velocity == Vec2{}) continue;
        pairs.surface_velocities.resize(pairs.size());
        pairs.surface_velocities[pair].add(velocity);
    }
}

void wake_conveyed(const Context& context, Sleep& sleep) {
    const Pairs& pairs = context.pairs;
    for (PairIndex pair = 0; pair < pairs.surface_velocities.size(); ++pair) {
        const Vec2 velocity = pairs.surface_velocities[pair].at({});
        if (velocity == Vec2{}) continue;
        const Manifold& manifold = pairs.manifolds[pair];
        const double along = cross({manifold.normal.x, manifold.normal.y}, velocity);
        if (manifold.impulses.total * pairs.materials[pair].friction <= 0 ||
            std::abs(along) < 1e-3 * length(velocity))
            continue;
        for (const Slot slot : {pairs.links[pair].slot_a, pairs.links[pair].slot_b}) {
            if (context.bodies.is_dynamic(slot)) sleep.wake(slot);
        }
    }
}

}  // namespace shapekit
