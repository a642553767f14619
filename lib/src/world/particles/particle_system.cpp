#include "world/particles/particle_system.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "base/limits.h"
#include "world/particles/crowds.h"
#include "world/particles/impacts.h"
#include "world/particles/occupancy.h"

namespace shapekit {
namespace {

constexpr double least_margin_meters = 10;

}  // namespace

ParticleSystem::ParticleSystem(const WorldSettings& settings, const Bounds& terrain)
    : grid_(settings.grid), terrain_(terrain), seed_(settings.seed), log_(settings.persist_events) {
    pool_.bounds = grid_.bounds.value_or(no_bounds);
}

BodyId ParticleSystem::add(const EmitterSettings& emitter, const Space& space) {
    const std::size_t index = emitter_count();
    pool_.emitters.emplace_back(emitter, index, space, seed_);
    pool_.radii.push_back(emitter.radius);
    return first_emitter_id + static_cast<BodyId>(index);
}

const EmitterSettings& ParticleSystem::settings(BodyId emitter) const {
    return pool_.emitters.at(emitter - first_emitter_id).settings;
}

void ParticleSystem::fire(BodyId emitter) { pool_.emitters.at(emitter - first_emitter_id).fire(); }

Bounds ParticleSystem::fitted_bounds(const Space& space) const {
    Bounds all = merged(terrain_, pool_.bodies.bounds(space));
    for (const Emitter& emitter : pool_.emitters) all = merged(all, emitter.range(space));
    if (all == no_bounds) all = {};
    const Vec2 size = all.max - all.min;
    return grown(all, std::max({least_margin_meters * space.env.meter, size.x / 10, size.y / 10}));
}

// Fitted bounds only grow: for bodies that have been added or placed, and for shots that near the
// edge.
void ParticleSystem::make_room_for(const Emitter& emitter, const Space& space) {
    if (grid_.bounds) return;
    const Bounds needed = grown(emitter.range(space), least_margin_meters * space.env.meter / 2);
    if (fitted_bodies_ == space.bodies.size() && pool_.contains(needed.min) &&
        pool_.contains(needed.max))
        return;
    pool_.bounds = merged(pool_.bounds, fitted_bounds(space));
    fitted_bodies_ = space.bodies.size();
}

Result<void> ParticleSystem::begin_step(const Space& space) {
    for (Emitter& emitter : pool_.emitters) {
        const double due = emitter.take_due(space);
        if (due > static_cast<double>(limits::particles - count()))
            return Error{Errc::invalid_input,
                         fmt::format("emitter '{}' would pass the limit of {} particles at once; "
                                     "emit fewer, or give them a lifetime",
                                     emitter.settings.name, limits::particles)};
        if (due > 0) {
            make_room_for(emitter, space);
            auto next = static_cast<std::uint32_t>(pool_.particles.size());
            emitter.emit(static_cast<std::size_t>(due), space, pool_.particles);
            while (next < pool_.particles.size()) pool_.suspects.push_back(next++);
        }
        emitter.age();
    }
    if (!pool_.particles.empty()) pool_.bodies.record_start(space);
    return {};
}

void ParticleSystem::end_step(Space& space, std::vector<Event>& events) {
    stuck_.update(pool_, space, log_);
    if (!pool_.particles.empty()) {
        pool_.bodies.record_end(space, grown(pool_.bounds, 2 * std::ranges::max(pool_.radii)),
                                grid_.cell.value_or(0), pool_.particles.size());
        hide_crowds(pool_.particles, pool_.suspects, pool_.radii);
        pool_.grid.build(pool_.particles, pool_.radii, space.env.dt, pool_.bounds);
        move_particles(pool_, queue_, space, stuck_, log_);
    }
    stuck_.remove_expired(pool_, space);
    log_.close(events);
}

std::uint64_t ParticleSystem::emitted() const {
    std::uint64_t total = 0;
    for (const Emitter& emitter : pool_.emitters) total += emitter.emitted();
    return total;
}

template <class Visit>
void ParticleSystem::for_each(const Space& space, const Visit& visit) const {
    for (const FreeParticle& particle : pool_.particles) {
        const MapVec3 velocity = particle.velocity - 0.5 * pool_.emitter(particle.key).gravity_dv;
        visit(Particle{particle.key.id(), particle.key.number(), particle.position.xy, velocity.xy,
                       particle.position.z, velocity.z});
    }
    for (const StuckParticle& stuck : stuck_.all()) visit(stuck.particle(space));
}

std::vector<Particle> ParticleSystem::list(const Space& space) const {
    std::vector<Particle> particles;
    particles.reserve(count());
    for_each(space, [&](const Particle& particle) { particles.push_back(particle); });
    std::ranges::sort(particles, {},
                      [](const Particle& p) { return Participant::of(p.emitter, p.number); });
    return particles;
}

std::uint64_t ParticleSystem::hash(const Space& space) const {
    std::uint64_t sum = 0;
    for_each(space, [&](const Particle& p) {
        const std::array numbers{p.position.x, p.position.y, p.elevation,
                                 p.velocity.x, p.velocity.y, p.climb};
        sum += hash_bytes(std::as_bytes(std::span(numbers)),
                          Participant::of(p.emitter, p.number).bits());
    });
    return sum;
}

Result<Occupancy> ParticleSystem::occupancy(const Space& space) const {
    Result<Occupancy> occupancy = empty_occupancy(
        pool_.bounds == no_bounds ? fitted_bounds(space) : pool_.bounds, grid_.cell);
    if (!occupancy) return occupancy;
    for (BodyIndex body = 0; body < space.bodies.size(); ++body) {
        const RigidState state = space.engine.state(body);
        if (state.removed) continue;
        for (const Piece& piece : space.bodies[body].shape.pieces())
            mark_piece(*occupancy, piece, state.pose, space.bodies[body].kind);
    }
    for_each(space, [&](const Particle& p) { mark_particle(*occupancy, p.position); });
    return occupancy;
}

}  // namespace shapekit
