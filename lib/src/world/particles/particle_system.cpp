#include "world/particles/particle_system.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "base/limits.h"
#include "world/particles/hits.h"
#include "world/particles/occupancy.h"

namespace shapekit {
namespace {

constexpr double least_margin_meters = 10;

}  // namespace

ParticleSystem::ParticleSystem(const WorldSettings& settings, const Bounds& land)
    : grid_(settings.grid), land_(land), seed_(settings.seed), log_(settings.persist_events) {
    swarm_.map = grid_.bounds.value_or(no_bounds);
}

BodyId ParticleSystem::add(const EmitterSettings& emitter, const Stage& stage) {
    const std::size_t index = emitter_count();
    swarm_.emitters.emplace_back(emitter, index, stage, seed_);
    swarm_.radii.push_back(emitter.radius);
    return first_emitter_id + static_cast<BodyId>(index);
}

const EmitterSettings& ParticleSystem::settings(BodyId emitter) const {
    return swarm_.emitters.at(emitter - first_emitter_id).settings;
}

void ParticleSystem::fire(BodyId emitter) { swarm_.emitters.at(emitter - first_emitter_id).fire(); }

Bounds ParticleSystem::fitted_map(const Stage& stage) const {
    Bounds all = land_;
    for (BodyId id = 0; id < stage.id_count(); ++id) {
        const BodyIndex body = stage.index_of(id);
        const RigidState state = stage.engine.state(body);
        if (!state.removed) all = merged(all, stage.traits(body).shape.bounds(state.pose));
    }
    for (const Emitter& emitter : swarm_.emitters) all = merged(all, emitter.range(stage));
    if (all == no_bounds) all = {};
    const Vec2 size = all.max - all.min;
    return grown(all, std::max({least_margin_meters * stage.meter, size.x / 10, size.y / 10}));
}

// A fitted map only grows: for bodies that have been added, and for shots that near its edge.
void ParticleSystem::make_room_for(const Emitter& emitter, const Stage& stage) {
    if (grid_.bounds) return;
    const Bounds needed = grown(emitter.range(stage), least_margin_meters * stage.meter / 2);
    if (fitted_bodies_ == stage.size() && swarm_.holds(needed.min) && swarm_.holds(needed.max))
        return;
    swarm_.map = merged(swarm_.map, fitted_map(stage));
    fitted_bodies_ = stage.size();
}

Result<void> ParticleSystem::begin_step(const Stage& stage) {
    for (Emitter& emitter : swarm_.emitters) {
        const double due = emitter.take_due(stage);
        if (due > static_cast<double>(limits::particles - count()))
            return Error{Errc::invalid_input,
                         fmt::format("emitter '{}' would pass the limit of {} particles at once; "
                                     "emit fewer, or give them a lifetime",
                                     emitter.settings.name, limits::particles)};
        if (due > 0) {
            make_room_for(emitter, stage);
            emitter.emit(static_cast<std::size_t>(due), ++volleys_, stage, swarm_.motes);
        }
        emitter.age();
    }
    if (!swarm_.motes.empty()) swarm_.obstacles.depart(stage);
    return {};
}

void ParticleSystem::end_step(Stage& stage, std::vector<Event>& events) {
    riders_.ride(swarm_, stage, log_);
    if (!swarm_.motes.empty()) {
        swarm_.obstacles.arrive(stage, grown(swarm_.map, 2 * std::ranges::max(swarm_.radii)),
                                grid_.cell.value_or(0), swarm_.motes.size());
        swarm_.grid.build(swarm_.motes, swarm_.radii, stage.step_seconds, swarm_.map);
        fly(swarm_, forecast_, stage, riders_, log_);
    }
    riders_.thin_out(swarm_, stage);
    log_.close(events);
}

std::uint64_t ParticleSystem::emitted() const {
    std::uint64_t total = 0;
    for (const Emitter& emitter : swarm_.emitters) total += emitter.emitted();
    return total;
}

template <class Visit>
void ParticleSystem::for_each(const Stage& stage, const Visit& visit) const {
    for (const Mote& mote : swarm_.motes) {
        const Raised velocity = mote.velocity - 0.5 * swarm_.emitter(mote.party).kick;
        visit(Particle{mote.party.id(), mote.party.number(), mote.position.flat, velocity.flat,
                       mote.position.up, velocity.up});
    }
    for (const Riders::Rider& rider : riders_.all()) visit(rider.particle(stage));
}

std::vector<Particle> ParticleSystem::list(const Stage& stage) const {
    std::vector<Particle> particles;
    particles.reserve(count());
    for_each(stage, [&](const Particle& particle) { particles.push_back(particle); });
    std::ranges::sort(particles, {},
                      [](const Particle& p) { return Party::of(p.emitter, p.number); });
    return particles;
}

std::uint64_t ParticleSystem::hash(const Stage& stage) const {
    std::uint64_t sum = 0;
    for_each(stage, [&](const Particle& p) {
        const std::array numbers{p.position.x, p.position.y, p.elevation,
                                 p.velocity.x, p.velocity.y, p.climb};
        sum += hash_bytes(std::as_bytes(std::span(numbers)), Party::of(p.emitter, p.number).bits());
    });
    return sum;
}

Result<Occupancy> ParticleSystem::occupancy(const Stage& stage) const {
    Result<Occupancy> occupancy =
        empty_occupancy(swarm_.map == no_bounds ? fitted_map(stage) : swarm_.map, grid_.cell);
    if (!occupancy) return occupancy;
    for (BodyIndex body = 0; body < stage.size(); ++body) {
        const RigidState state = stage.engine.state(body);
        if (state.removed) continue;
        for (const Piece& piece : stage.traits(body).shape.pieces())
            mark_piece(*occupancy, piece, state.pose, stage.traits(body).kind);
    }
    for_each(stage, [&](const Particle& p) { mark_particle(*occupancy, p.position); });
    return occupancy;
}

}  // namespace shapekit
