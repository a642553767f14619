#include "world/particles/stuck_particles.h"

namespace shapekit {
namespace {

struct StuckState {
    MapVec3 position;
    MapVec3 normal;
    MapVec3 velocity;
};

StuckState state_of(const StuckParticle& stuck, const Space& space) {
    if (!stuck.host) return {stuck.position, stuck.normal, {}};
    const RigidState host = space.engine.state(*stuck.host);
    const VerticalState vertical = space.vertical_of(*stuck.host);
    const Rotation turned = Rotation::of(host.pose.angle);
    const Vec2 point = host.pose.position + turned(stuck.position.xy);
    return {{point, vertical.elevation + stuck.position.z},
            {turned(stuck.normal.xy), stuck.normal.z},
            {velocity_at(host, point - host.center), vertical.climb}};
}

}  // namespace

Particle StuckParticle::particle(const Space& space) const {
    const auto [at, outward, velocity] = state_of(*this, space);
    return {key.id(), key.number(), at.xy, velocity.xy, at.z, velocity.z, true};
}

void StuckParticles::add(const StuckParticle& stuck, double mass) {
    stuck_.push_back(stuck);
    if (stuck.host) loads_[*stuck.host] += mass;
}

double StuckParticles::load_on(BodyIndex body) const {
    const auto found = loads_.find(body);
    return found == loads_.end() ? 0 : found->second;
}

void StuckParticles::update(const ParticlePool& pool, const Space& space, ContactLog& log) {
    std::erase_if(stuck_, [&](const StuckParticle& stuck) {
        if (!stuck.host) return false;
        return space.engine.state(*stuck.host).removed ||
               !can_collide(pool.emitter(stuck.key).settings.filter,
                            space.bodies.filter(*stuck.host));
    });
    loads_.clear();
    for (const StuckParticle& stuck : stuck_) {
        const EmitterSettings& emitter = pool.emitter(stuck.key).settings;
        const StuckState state = state_of(stuck, space);
        const Participant host =
            Participant::of(stuck.host ? space.bodies.id_of(*stuck.host) : terrain_id);
        log.add({.pair = {host, stuck.key},
                 .point = state.position - emitter.radius * state.normal,
                 .normal = state.normal,
                 .shape_a = stuck.shape});
        if (stuck.host) loads_[*stuck.host] += emitter.mass;
    }
}

void StuckParticles::remove_expired(const ParticlePool& pool, const Space& space) {
    std::erase_if(stuck_, [&](const StuckParticle& stuck) {
        return pool.emitter(stuck.key).has_expired(stuck.key) ||
               !pool.contains(state_of(stuck, space).position.xy);
    });
}

}  // namespace shapekit
