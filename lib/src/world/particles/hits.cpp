#include "world/particles/hits.h"

#include <unordered_map>

namespace shapekit {
namespace {

using Slot = MoteGrid::Slot;

constexpr std::uint64_t steps_between_sorts = 64;

/// A body, or the ground, at the point where a particle hits it.
struct Target {
    Raised velocity;
    Vec2 arm;                 ///< From the centre of mass.
    double inverse_mass = 0;  ///< These three are of the body with its riders.
    double inverse_inertia = 0;
    double inverse_lift = 0;  ///< Upwards: 0 unless it is in the air.
    double share = 1;         ///< The body's own part of that mass.
    double restitution = 0;

    /// The inverse of the mass that an impulse along the unit vector `way` meets.
    double give(const Raised& way) const {
        const double lever = cross(arm, way.flat);
        return inverse_mass * dot(way.flat, way.flat) + inverse_inertia * lever * lever +
               inverse_lift * way.up * way.up;
    }

    /// The impulse on the target that ends the `relative` velocity of a particle.
    Raised impulse_to_join(const Raised& relative, double particle_mass) const {
        const double give = 1 / particle_mass + inverse_mass;
        const double spin =
            inverse_inertia * cross(arm, relative.flat) / (give + inverse_inertia * dot(arm, arm));
        return {(relative.flat - spin * perpendicular(arm)) / give,
                relative.up / (1 / particle_mass + inverse_lift)};
    }
};

/// What gravity's `gain` in a step or two gave an approach does not bounce, so that a particle can
/// come to rest.
double restitution_at(double approach, double gain, double restitution) {
    return approach < 2 * std::abs(gain) ? 0 : restitution;
}

class Hits {
public:
    Hits(Swarm& swarm, Forecast& forecast, Stage& stage, Riders& riders, ContactLog& log)
        : swarm_(swarm), forecast_(forecast), stage_(stage), riders_(riders), log_(log) {}

    void take_all();
    void finish_moves();

private:
    /// A particle at the moment of a hit.
    struct Hitter {
        Slot slot;
        Mote& mote;
        const Emitter& emitter;
        Raised position;
        Raised velocity;  ///< Its true one, even while it is diverted.

        double mass() const { return emitter.settings.mass; }
        Reaction reaction() const { return emitter.settings.reaction; }
    };

    Hitter hitter(Slot slot, double time);
    Target target_of(const Encounter& encounter, const Raised& position) const;
    void push(BodyIndex body, const Target& target, const Raised& impulse);
    void hit_solid(const Encounter& encounter);
    void hit_particle(const Encounter& encounter);
    void count_hit(const Hitter& hitter, double closing, double restitution) const;
    void set_path(const Hitter& hitter, Raised path, double time);
    void look_again(const Hitter& hitter, double time);

    Swarm& swarm_;
    Forecast& forecast_;
    Stage& stage_;
    Riders& riders_;
    ContactLog& log_;
    std::unordered_map<std::uint64_t, Raised> true_velocities_;  ///< Of the diverted, by party.
};

Hits::Hitter Hits::hitter(Slot slot, double time) {
    Mote& mote = swarm_.mote(slot);
    return {slot, mote, swarm_.emitter(mote.party), mote.at(time * stage_.step_seconds),
            mote.diverted ? true_velocities_[mote.party.bits()] : mote.velocity};
}

void Hits::count_hit(const Hitter& hitter, double closing, double restitution) const {
    ++hitter.mote.hits;
    if (restitution < 1 && is_gentle(closing * stage_.step_seconds, hitter.emitter.settings.radius))
        ++hitter.mote.gentle_hits;
    hitter.mote.gone = hitter.reaction() == Reaction::vanish;
    hitter.mote.volley = 0;
}

void Hits::set_path(const Hitter& hitter, Raised path, double time) {
    Mote& mote = hitter.mote;
    if (mote.gone) return;
    if (mote.is_spent()) path = {};
    mote.position = hitter.position - time * stage_.step_seconds * path;
    mote.velocity = path;
    mote.diverted = path != hitter.velocity;
    if (mote.diverted) true_velocities_[mote.party.bits()] = hitter.velocity;
    swarm_.grid.reroute(hitter.slot, {hitter.position.flat, mote.at(stage_.step_seconds).flat,
                                      hitter.emitter.settings.radius});
}

void Hits::look_again(const Hitter& hitter, double time) {
    if (!hitter.mote.gone && !hitter.mote.is_spent())
        forecast_.look_again(swarm_, stage_, hitter.slot, time);
}

Target Hits::target_of(const Encounter& encounter, const Raised& position) const {
    if (encounter.obstacle == nullptr) return {};
    const BodyIndex body = encounter.obstacle->body();
    const Level level = stage_.level(body);
    const Vec2 arm = position.flat - encounter.obstacle->center(encounter.strike.time);
    const double own_inverse = stage_.engine.inverse_mass(body);
    const double share = 1 / (1 + own_inverse * riders_.load_on(body));
    return {.velocity = {velocity_at(stage_.engine.state(body), arm), level.climb},
            .arm = arm,
            .inverse_mass = share * own_inverse,
            .inverse_inertia = share * stage_.engine.inverse_inertia(body),
            .inverse_lift = stage_.map_view && !level.standing ? share * own_inverse : 0,
            .share = share,
            .restitution = stage_.traits(body).restitution};
}

void Hits::push(BodyIndex body, const Target& target, const Raised& impulse) {
    if (target.inverse_mass == 0) return;
    if (impulse.flat != Vec2{})
        stage_.engine.apply_impulse(body, target.share * impulse.flat,
                                    stage_.engine.state(body).center + target.arm);
    if (stage_.map_view) stage_.levels[body].climb += target.inverse_lift * impulse.up;
}

void Hits::hit_solid(const Encounter& encounter) {
    const auto& [time, normal, depth, closing] = encounter.strike;
    Hitter one = hitter(encounter.a, time);
    const EmitterSettings& settings = one.emitter.settings;
    if (!swarm_.holds(one.position.flat)) return;
    std::optional<BodyIndex> body;
    if (encounter.obstacle != nullptr) {
        body = encounter.obstacle->body();
    } else {
        one.position.up = stage_.ground.height(one.position.flat) + settings.radius;
    }

    const Target target = target_of(encounter, one.position);
    const double approach = dot(target.velocity - one.velocity, normal);
    Contact contact{{encounter.parties.second, encounter.parties.first},
                    one.position - (settings.radius - depth) * normal,
                    normal,
                    depth,
                    std::max(approach, 0.0)};
    contact.sensor = body && stage_.traits(*body).sensor;
    if (contact.sensor) {
        log_.add(contact);
        return;
    }

    double restitution = 0;
    Raised impulse = one.mass() * one.velocity;
    if (settings.reaction == Reaction::stick) {
        impulse = target.impulse_to_join(one.velocity - target.velocity, one.mass());
    } else if (settings.reaction == Reaction::bounce) {
        const double gain = -dot(one.emitter.kick, normal);
        restitution =
            restitution_at(approach, gain, std::max(settings.restitution, target.restitution));
        // The approach is the step's mean, and a true bounce starts from the speed at the hit.
        const double speed = restitution > 0 ? approach + (time - 0.5) * gain : contact.speed;
        impulse = -(1 + restitution) * speed / (1 / one.mass() + target.give(normal)) * normal;
    }
    if (body) push(*body, target, impulse);
    contact.impulse = std::max(0.0, -dot(impulse, normal));
    log_.add(contact);

    count_hit(one, closing, restitution);
    if (settings.reaction == Reaction::stick) {
        one.mote.gone = true;
        const auto own = [&](const Raised& point) {
            return body ? encounter.obstacle->to_local(point, time) : point;
        };
        riders_.add({one.mote.party, body, own(one.position),
                     own(one.position + normal) - own(one.position)},
                    one.mass());
    }
    // The body has already made this step's move, so the particle must keep clear of that move.
    one.velocity -= 1 / one.mass() * impulse;
    const double still_closing = closing - dot(one.velocity - one.mote.velocity, normal);
    const bool clear = still_closing * stage_.step_seconds < 1e-7 * settings.radius;
    set_path(one, clear ? one.velocity : one.velocity + still_closing * normal, time);
    look_again(one, time);
}

void Hits::hit_particle(const Encounter& encounter) {
    const double time = encounter.strike.time;
    Hitter a = hitter(encounter.a, time);
    Hitter b = hitter(encounter.b, time);
    if (!swarm_.holds(a.position.flat) || !swarm_.holds(b.position.flat)) return;
    const Raised normal = 1 / length(b.position - a.position) * (b.position - a.position);
    const double approach = dot(a.velocity - b.velocity, normal);
    const double closing = dot(a.mote.velocity - b.mote.velocity, normal);
    const double shared_mass = a.mass() * b.mass() / (a.mass() + b.mass());

    double restitution = 0;
    Raised impulse = shared_mass * (a.velocity - b.velocity);  // On b.
    if (a.reaction() == Reaction::bounce && b.reaction() == Reaction::bounce) {
        restitution = restitution_at(
            approach, dot(a.emitter.kick + b.emitter.kick, normal) / 2,
            std::max(a.emitter.settings.restitution, b.emitter.settings.restitution));
        impulse = (1 + restitution) * shared_mass * std::max(approach, 0.0) * normal;
    } else if ((a.reaction() == Reaction::vanish) != (b.reaction() == Reaction::vanish)) {
        impulse = a.reaction() == Reaction::vanish ? a.mass() * a.velocity : -b.mass() * b.velocity;
    }
    a.velocity -= 1 / a.mass() * impulse;
    b.velocity += 1 / b.mass() * impulse;
    log_.add({encounter.parties, a.position + a.emitter.settings.radius * normal, normal, 0,
              std::max(approach, 0.0), std::max(0.0, dot(impulse, normal))});

    for (const Hitter* each : {&a, &b}) {
        count_hit(*each, closing, restitution);
        set_path(*each, each->velocity, time);
    }
    look_again(a, time);
    look_again(b, time);
}

void Hits::take_all() {
    forecast_.start(swarm_, stage_);
    while (const std::optional<Encounter> encounter = forecast_.next(swarm_)) {
        if (encounter->parties.second.is_particle()) {
            hit_particle(*encounter);
        } else {
            hit_solid(*encounter);
        }
    }
}

void Hits::finish_moves() {
    const double seconds = stage_.step_seconds;
    const Bounds map = swarm_.map;
    const Emitter* emitters = swarm_.emitters.data();
    Mote* const first = swarm_.motes.data();
    Mote* end = first + swarm_.motes.size();
    for (Mote* mote = first; mote != end;) {
        const Emitter& emitter = emitters[mote->party.emitter()];
        const Raised position = mote->at(seconds);
        if (mote->gone || emitter.has_expired(mote->party) ||
            !overlaps(map, {position.flat, position.flat})) {
            *mote = *--end;
            continue;
        }
        if (mote->diverted) mote->velocity = true_velocities_[mote->party.bits()];
        *mote = {position, mote->velocity + emitter.kick, mote->party, mote->volley};
        ++mote;
    }
    swarm_.motes.resize(static_cast<std::size_t>(end - first));
}

}  // namespace

void fly(Swarm& swarm, Forecast& forecast, Stage& stage, Riders& riders, ContactLog& log) {
    Hits hits(swarm, forecast, stage, riders, log);
    hits.take_all();
    if (swarm.steps++ % steps_between_sorts == 0) swarm.grid.sort(swarm.motes);
    hits.finish_moves();
}

}  // namespace shapekit
