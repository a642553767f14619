#include "world/particles/impacts.h"

#include <algorithm>
#include <cassert>
#include <vector>

#include "world/particles/prefetch.h"
#include "world/particles/slice_sort.h"
#include "world/particles/way_out.h"

// A particle of mass m hits a target at the arm r from its centre of mass. n is the normal and u
// the particle's velocity relative to that point. The target gains the impulse P that it loses.
//
//   bounce:  u' . n = -e (u . n)    J = [n, -n, -(r x n)]
//            P = (1 + e) (u . n) n / (1/m + 1/M + (r x n)^2 / I)
//   stick:   u' = 0                 P = K^-1 u,  K = (1/m + 1/M) 1 + perp(r) perp(r)^T / I
//   vanish:                         P = m v, all its momentum
//
// Another particle is a target with r = 0; the ground or a fixed body is one with 1/M = 1/I = 0.

namespace shapekit {
namespace {

constexpr std::uint64_t steps_between_sorts = 64;

/// A body, or the ground, at the point where a particle hits it.
struct ImpactTarget {
    MapVec3 velocity;
    Vec2 arm;                 ///< From the centre of mass.
    double inverse_mass = 0;  ///< These three are of the body with the particles stuck to it.
    double inverse_inertia = 0;
    double inverse_mass_z = 0;  ///< Upwards: 0 unless it is in the air.
    double share = 1;           ///< The body's own part of that mass.
    double restitution = 0;

    /// 1/M + (r x n)^2 / I.
    double inverse_effective_mass(const MapVec3& normal) const {
        const double lever = cross(arm, normal.xy);
        return inverse_mass * dot(normal.xy, normal.xy) + inverse_inertia * lever * lever +
               inverse_mass_z * normal.z * normal.z;
    }

    /// K^-1 u, by the Sherman-Morrison formula.
    MapVec3 impulse_to_join(const MapVec3& relative, double particle_mass) const {
        const double linear = 1 / particle_mass + inverse_mass;
        const double spin =
            inverse_inertia * cross(arm, relative.xy) / (linear + inverse_inertia * dot(arm, arm));
        return {(relative.xy - spin * perpendicular(arm)) / linear,
                relative.z / (1 / particle_mass + inverse_mass_z)};
    }
};

/// 0 for an approach that is slower than two steps of gravity, each of which adds `gravity_dv`, so
/// that a particle can come to rest. One that loses nothing is held only by the part along
/// `normal`.
double restitution_at(double approach, const MapVec3& normal, const MapVec3& gravity_dv,
                      double restitution) {
    const double gain = restitution < 1 ? length(gravity_dv) : std::abs(dot(gravity_dv, normal));
    return approach < 2 * gain ? 0 : restitution;
}

/// What the solver knows of a particle, beyond the cache line that it has.
struct ParticleNote {
    MapVec3 velocity;  ///< Its true one.
    MapVec3 support;   ///< The normal of the last thing at rest that it has slid on, or 0.
    MapVec3 position;  ///< At that hit.
};

/// For a particle that slides along `normal` and still touches `support`. If it heads into that, or
/// gravity would bring it back within two steps, only its motion along their crease is left.
MapVec3 held_in_crease(const MapVec3& velocity, const MapVec3& normal, const MapVec3& support,
                       const MapVec3& gravity_dv) {
    const MapVec3 away = support - dot(support, normal) * normal;
    const double leaving = dot(velocity, away);
    if (dot(away, away) < 1e-12 || leaving > std::max(0.0, -2 * dot(gravity_dv, away)))
        return velocity;
    return velocity - leaving / dot(away, away) * away;
}

class ParticleImpacts {
public:
    ParticleImpacts(ParticlePool& pool, ImpactQueue& queue, Space& space, StuckParticles& stuck)
        : pool_(pool), queue_(queue), space_(space), stuck_(stuck) {}

    void solve_impacts();
    void integrate();

private:
    /// A particle at the moment of a hit.
    struct Impactor {
        GridSlot slot;
        FreeParticle& particle;
        const Emitter& emitter;
        MapVec3 position;
        MapVec3 velocity;  ///< Its true one, even while it is diverted.

        double mass() const { return emitter.settings.mass; }
        Reaction reaction() const { return emitter.settings.reaction; }
    };

    Impactor impactor(GridSlot slot, double time);
    ImpactTarget target_of(const PredictedImpact& impact, const MapVec3& position) const;
    void apply_to_body(BodyIndex body, const ImpactTarget& target, const MapVec3& impulse);
    void lift_onto_ground(Impactor& impactor) const;
    void put_out(Impactor& impactor, const std::optional<MapVec3>& move, double time);
    void slide(Impactor& impactor, const MapVec3& normal);
    void hit_body(const PredictedImpact& impact);
    void hit_particle(const PredictedImpact& impact);
    void count_hit(const Impactor& impactor, double closing, double restitution) const;
    void set_path(const Impactor& impactor, MapVec3 path, double time);
    void predict_again(const Impactor& impactor, double time);

    ParticleNote& note_of(FreeParticle& particle);

    ParticlePool& pool_;
    ImpactQueue& queue_;
    Space& space_;
    StuckParticles& stuck_;
    std::vector<ParticleNote> notes_;
};

ParticleImpacts::Impactor ParticleImpacts::impactor(GridSlot slot, double time) {
    FreeParticle& particle = pool_.particle(slot);
    return {slot, particle, pool_.emitter(particle.key), particle.at(time * space_.env.dt),
            particle.note != 0 ? notes_[particle.note - 1].velocity : particle.velocity};
}

ParticleNote& ParticleImpacts::note_of(FreeParticle& particle) {
    if (particle.note == 0) {
        notes_.emplace_back();
        particle.note = static_cast<std::uint32_t>(notes_.size());
    }
    return notes_[particle.note - 1];
}

void ParticleImpacts::count_hit(const Impactor& impactor, double closing,
                                double restitution) const {
    assert(!impactor.particle.removed && !impactor.particle.is_stalled());
    ++impactor.particle.hits;
    if (restitution < 1 && is_slow(closing * space_.env.dt, impactor.emitter.settings.radius))
        ++impactor.particle.slow_hits;
    impactor.particle.removed = impactor.reaction() == Reaction::vanish;
    if (restitution < 1)
        impactor.particle.company = std::max(impactor.particle.company, Company::suspect);
}

void ParticleImpacts::set_path(const Impactor& impactor, MapVec3 path, double time) {
    FreeParticle& particle = impactor.particle;
    if (particle.removed) return;
    if (particle.is_stalled()) path = {};
    particle.position = impactor.position - time * space_.env.dt * path;
    particle.velocity = path;
    if (particle.note != 0 || path != impactor.velocity)
        note_of(particle).velocity = impactor.velocity;
}

void ParticleImpacts::predict_again(const Impactor& impactor, double time) {
    if (!impactor.particle.removed && !impactor.particle.is_stalled())
        queue_.predict_again(pool_, space_, impactor.slot, time);
}

ImpactTarget ParticleImpacts::target_of(const PredictedImpact& impact,
                                        const MapVec3& position) const {
    if (impact.swept == nullptr) return {};
    const BodyIndex body = impact.swept->body();
    const VerticalState vertical = space_.vertical_of(body);
    const Vec2 arm = position.xy - impact.swept->center(impact.hit.time);
    const double own_inverse = space_.engine.inverse_mass(body);
    const double share = 1 / (1 + own_inverse * stuck_.load_on(body));
    return {.velocity = {velocity_at(space_.engine.state(body), arm), vertical.climb},
            .arm = arm,
            .inverse_mass = share * own_inverse,
            .inverse_inertia = share * space_.engine.inverse_inertia(body),
            .inverse_mass_z = space_.env.map_view && !vertical.standing ? share * own_inverse : 0,
            .share = share,
            .restitution = space_.bodies[body].surface(impact.shape).restitution};
}

void ParticleImpacts::apply_to_body(BodyIndex body, const ImpactTarget& target,
                                    const MapVec3& impulse) {
    if (target.inverse_mass == 0) return;
    if (impulse.xy != Vec2{})
        space_.engine.apply_impulse(body, target.share * impulse.xy,
                                    space_.engine.state(body).center + target.arm);
    if (space_.env.map_view) space_.vertical[body].climb += target.inverse_mass_z * impulse.z;
}

// A particle that skims a hollow sinks a little. It pays for the lift with its speed, as one
// that was emitted well below the ground does not.
void ParticleImpacts::lift_onto_ground(Impactor& impactor) const {
    const double lift = space_.env.ground.height(impactor.position.xy) +
                        impactor.emitter.settings.radius - impactor.position.z;
    impactor.position.z += lift;
    const double price = -2 * lift * impactor.emitter.gravity_dv.z / space_.env.dt;
    const double squared = dot(impactor.velocity, impactor.velocity);
    if (price > 0 && squared > 0 && lift < impactor.emitter.settings.radius / 4)
        impactor.velocity = std::sqrt(std::max(0.0, 1 - price / squared)) * impactor.velocity;
}

// One that has no way out waits, at rest, for the next step.
void ParticleImpacts::put_out(Impactor& impactor, const std::optional<MapVec3>& move, double time) {
    count_hit(impactor, 0, 0);
    if (move) {
        impactor.position += *move;
    } else {
        impactor.particle.slow_hits = FreeParticle::most_slow_hits;
        impactor.velocity = {};
    }
    set_path(impactor, impactor.velocity, time);
    predict_again(impactor, time);
}

// Without this a particle in a corner would go from one side to the other for ever.
void ParticleImpacts::slide(Impactor& impactor, const MapVec3& normal) {
    ParticleNote& note = note_of(impactor.particle);
    const MapVec3& gravity_dv = impactor.emitter.gravity_dv;
    const double near =
        0.01 * impactor.emitter.settings.radius + 2 * space_.env.dt * length(gravity_dv);
    if (length(impactor.position - note.position) < near)
        impactor.velocity = held_in_crease(impactor.velocity, normal, note.support, gravity_dv);
    // And a row of them on a level floor would jostle for ever, ever more slowly.
    const double gain = length(gravity_dv);
    if (impactor.emitter.settings.restitution < 1 && length(impactor.velocity) < gain / 2 &&
        -dot(gravity_dv, normal) > (1 - 1e-9) * gain)
        impactor.velocity = {};
    note.support = normal;
    note.position = impactor.position;
}

void ParticleImpacts::hit_body(const PredictedImpact& impact) {
    auto [time, normal, depth, closing] = impact.hit;
    Impactor one = impactor(impact.a, time);
    const EmitterSettings& settings = one.emitter.settings;
    if (!pool_.contains(one.position.xy)) return;
    std::optional<BodyIndex> body;
    if (impact.swept != nullptr) {
        body = impact.swept->body();
    } else {
        lift_onto_ground(one);
    }
    const bool sensor = body && space_.bodies[*body].surface(impact.shape).sensor;
    const bool sunk = body && !sensor && depth > deepest_sinking * settings.radius;
    const std::optional<MapVec3> exit =
        sunk ? way_out(pool_, space_, settings, one.position, *impact.swept, impact.hit)
             : std::nullopt;
    if (exit) {
        depth = length(*exit);
        normal = 1 / depth * *exit;
    }

    const ImpactTarget target = target_of(impact, one.position);
    const double approach = dot(target.velocity - one.velocity, normal);
    WorldContact contact{{impact.pair.second, impact.pair.first},
                         one.position - (settings.radius - depth) * normal,
                         normal,
                         depth,
                         std::max(approach, 0.0),
                         0,
                         sensor,
                         impact.shape};
    if (sensor || (sunk && settings.reaction == Reaction::bounce)) {
        pool_.contacts.push_back(contact);
        if (sunk) put_out(one, exit, time);
        return;
    }

    double restitution = 0;
    MapVec3 impulse = one.mass() * one.velocity;
    if (settings.reaction == Reaction::stick) {
        impulse = target.impulse_to_join(one.velocity - target.velocity, one.mass());
    } else if (settings.reaction == Reaction::bounce) {
        const double gain = -dot(one.emitter.gravity_dv, normal);
        restitution = restitution_at(approach, normal, one.emitter.gravity_dv,
                                     std::max(settings.restitution, target.restitution));
        // The approach is the step's mean, and a true bounce starts from the speed at the hit.
        const double speed = restitution > 0 ? approach + (time - 0.5) * gain : contact.speed;
        impulse = -(1 + restitution) * speed /
                  (1 / one.mass() + target.inverse_effective_mass(normal)) * normal;
    }
    if (body) apply_to_body(*body, target, impulse);
    contact.impulse = std::max(0.0, -dot(impulse, normal));
    pool_.contacts.push_back(contact);

    count_hit(one, closing, restitution);
    if (settings.reaction == Reaction::stick) {
        one.particle.removed = true;
        const auto own = [&](const MapVec3& point) {
            return body ? impact.swept->to_local(point, time) : point;
        };
        stuck_.add({one.particle.key, body, own(one.position),
                    own(one.position + normal) - own(one.position), impact.shape},
                   one.mass());
    }
    // The body has already made this step's move, so the particle must keep clear of that move.
    one.velocity -= 1 / one.mass() * impulse;
    if (restitution == 0 && target.inverse_mass == 0 && target.velocity == MapVec3{})
        slide(one, normal);
    const double still_closing = closing - dot(one.velocity - one.particle.velocity, normal);
    const bool clear = still_closing * space_.env.dt < 1e-7 * settings.radius;
    set_path(one, clear ? one.velocity : one.velocity + still_closing * normal, time);
    predict_again(one, time);
}

void ParticleImpacts::hit_particle(const PredictedImpact& impact) {
    const double time = impact.hit.time;
    Impactor a = impactor(impact.a, time);
    Impactor b = impactor(impact.b, time);
    if (!pool_.contains(a.position.xy) || !pool_.contains(b.position.xy)) return;
    const MapVec3 normal = 1 / length(b.position - a.position) * (b.position - a.position);
    const double approach = dot(a.velocity - b.velocity, normal);
    const double closing = dot(a.particle.velocity - b.particle.velocity, normal);
    const double shared_mass = a.mass() * b.mass() / (a.mass() + b.mass());

    double restitution = 0;
    MapVec3 impulse = shared_mass * (a.velocity - b.velocity);  // On b.
    if (a.reaction() == Reaction::bounce && b.reaction() == Reaction::bounce) {
        restitution = restitution_at(
            approach, normal, 0.5 * (a.emitter.gravity_dv + b.emitter.gravity_dv),
            std::max(a.emitter.settings.restitution, b.emitter.settings.restitution));
        impulse = (1 + restitution) * shared_mass * std::max(approach, 0.0) * normal;
    } else if ((a.reaction() == Reaction::vanish) != (b.reaction() == Reaction::vanish)) {
        impulse = a.reaction() == Reaction::vanish ? a.mass() * a.velocity : -b.mass() * b.velocity;
    }
    a.velocity -= 1 / a.mass() * impulse;
    b.velocity += 1 / b.mass() * impulse;
    pool_.contacts.push_back({impact.pair, a.position + a.emitter.settings.radius * normal, normal,
                              0, std::max(approach, 0.0), std::max(0.0, dot(impulse, normal))});

    for (const Impactor* each : {&a, &b}) {
        count_hit(*each, closing, restitution);
        set_path(*each, each->velocity, time);
    }
    predict_again(a, time);
    predict_again(b, time);
}

void ParticleImpacts::solve_impacts() {
    queue_.start(pool_, space_);
    while (const std::optional<PredictedImpact> impact = queue_.next(pool_, space_)) {
        if (impact->pair.second.is_particle()) {
            hit_particle(*impact);
        } else {
            hit_body(*impact);
        }
    }
}

void ParticleImpacts::integrate() {
    const double seconds = space_.env.dt;
    const Bounds bounds = pool_.bounds;
    const Emitter* emitters = pool_.emitters.data();
    FreeParticle* const first = pool_.particles.data();
    FreeParticle* end = first + pool_.particles.size();
    pool_.suspects.clear();
    for (FreeParticle* particle = first; particle != end;) {
        const Emitter& emitter = emitters[particle->key.emitter()];
        const MapVec3 position = particle->at(seconds);
        if (particle->removed || emitter.has_expired(particle->key) ||
            !overlaps(bounds, {position.xy, position.xy})) {
            *particle = *--end;
            continue;
        }
        if (particle->note != 0) particle->velocity = notes_[particle->note - 1].velocity;
        // One that waits does not fall, so it must not gain the speed of a fall.
        if (!particle->is_stalled()) particle->velocity += emitter.gravity_dv;
        particle->position = position;
        particle->note = 0;
        particle->hits = 0;
        particle->slow_hits = 0;
        if (particle->company != Company::alone)
            pool_.suspects.push_back(static_cast<std::uint32_t>(particle - first));
        ++particle;
    }
    pool_.particles.resize(static_cast<std::size_t>(end - first));
}

/// The log would put them in this order, but more slowly: it cannot know that they are spread
/// evenly.
void log_in_order(std::span<const WorldContact> contacts, ContactLog& log) {
    using Entry = std::pair<ParticipantPair, std::uint32_t>;
    const auto entry = [&](std::uint32_t i) {
        return Entry{std::minmax(contacts[i].pair.first, contacts[i].pair.second), i};
    };
    const auto count = static_cast<std::uint32_t>(contacts.size());
    std::uint64_t least = ~std::uint64_t{0};
    std::uint64_t most = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        least = std::min(least, entry(i).first.first.bits());
        most = std::max(most, entry(i).first.first.bits());
    }
    const auto place = [&, span = static_cast<double>(most - least) + 1](std::uint32_t i) {
        return static_cast<double>(entry(i).first.first.bits() - least) / span;
    };
    std::vector<Entry> sorted;
    slice_sort(sorted, count, entry, place, std::less<>{});
    constexpr std::uint32_t ahead = 8;
    for (std::uint32_t i = 0; i < count; ++i) {
        const WorldContact& coming = contacts[sorted[std::min(i + ahead, count - 1)].second];
        prefetch_line(&coming.pair);
        prefetch_line(&coming.shape_b);
        log.add(contacts[sorted[i].second]);
    }
}

}  // namespace

void move_particles(ParticlePool& pool, ImpactQueue& queue, Space& space, StuckParticles& stuck,
                    ContactLog& log) {
    ParticleImpacts solver(pool, queue, space, stuck);
    solver.solve_impacts();
    log_in_order(pool.contacts, log);
    pool.contacts.clear();
    if (pool.steps++ % steps_between_sorts == 0) pool.grid.sort(pool.particles);
    solver.integrate();
}

}  // namespace shapekit
