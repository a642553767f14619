#include "world/staging.h"

#include "world/checks.h"
#include "world/world_impl.h"

namespace shapekit {

void WorldStaging::reserve(World& world, const BodySettings& body) {
    world.impl_->space.reserve(body.shape);
    if (world.impl_->space.env.map_view) world.impl_->map.add(body);
}

Result<void> WorldStaging::go_back(World& world, const Snapshot& level) {
    const SweptBodies::Fixed known = world.impl_->particles.fixed_bodies();
    Result<void> restored = world.restore(level);
    if (restored) world.impl_->particles.adopt(known, world.impl_->space);
    return restored;
}

Result<void> WorldStaging::retune(World& world, const WorldSettings& settings) {
    Result<void> valid = check_settings(settings);
    if (!valid) return valid;
    const SweptBodies::Fixed known = world.impl_->particles.fixed_bodies();
    world.impl_->retune(settings);
    world.impl_->particles.adopt(known, world.impl_->space);
    return valid;
}

void WorldStaging::attach(World& world, BodyId body, const std::shared_ptr<GameObject>& object) {
    world.impl_->objects.attach(body, object);
}

void WorldStaging::set_realm(World& world, BodyId body, Realm realm) {
    world.impl_->space.set_realm(world.impl_->index_of(body), realm);
}

std::uint64_t WorldStaging::state_hash(const World& world, Realm realm) {
    if (realm == common_realm) return world.state_hash();
    return world.impl_->state_hash.of_realm(world.impl_->space, realm);
}

}  // namespace shapekit
