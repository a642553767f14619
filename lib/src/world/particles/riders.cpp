#include "world/particles/riders.h"

namespace shapekit {
namespace {

struct Placed {
    Raised position;
    Raised normal;
    Raised velocity;
};

Placed place(const Riders::Rider& rider, const Stage& stage) {
    if (!rider.host) return {rider.position, rider.normal, {}};
    const RigidState host = stage.engine.state(*rider.host);
    const Level level = stage.level(*rider.host);
    const Rotation turned = Rotation::of(host.pose.angle);
    const Vec2 point = host.pose.position + turned(rider.position.flat);
    return {{point, level.elevation + rider.position.up},
            {turned(rider.normal.flat), rider.normal.up},
            {velocity_at(host, point - host.center), level.climb}};
}

}  // namespace

Particle Riders::Rider::particle(const Stage& stage) const {
    const Placed placed = place(*this, stage);
    return {party.id(),
            party.number(),
            placed.position.flat,
            placed.velocity.flat,
            placed.position.up,
            placed.velocity.up,
            true};
}

void Riders::add(const Rider& rider, double mass) {
    riders_.push_back(rider);
    if (rider.host) loads_[*rider.host] += mass;
}

double Riders::load_on(BodyIndex body) const {
    const auto found = loads_.find(body);
    return found == loads_.end() ? 0 : found->second;
}

void Riders::ride(const Swarm& swarm, const Stage& stage, ContactLog& log) {
    std::erase_if(riders_, [&](const Rider& rider) {
        if (!rider.host) return false;
        return stage.engine.state(*rider.host).removed ||
               !can_collide(swarm.emitter(rider.party).settings.filter, stage.filter(*rider.host));
    });
    loads_.clear();
    for (const Rider& rider : riders_) {
        const EmitterSettings& emitter = swarm.emitter(rider.party).settings;
        const Placed placed = place(rider, stage);
        const Party host = Party::of(rider.host ? stage.id_of(*rider.host) : terrain_id);
        log.add(
            {{host, rider.party}, placed.position - emitter.radius * placed.normal, placed.normal});
        if (rider.host) loads_[*rider.host] += emitter.mass;
    }
}

void Riders::thin_out(const Swarm& swarm, const Stage& stage) {
    std::erase_if(riders_, [&](const Rider& rider) {
        return swarm.emitter(rider.party).has_expired(rider.party) ||
               !swarm.holds(place(rider, stage).position.flat);
    });
}

}  // namespace shapekit
