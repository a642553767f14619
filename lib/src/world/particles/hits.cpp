#include "world/particles/hits.h"

#include <unordered_map>

namespace shapekit {
namespace {

using Slot = MoteGrid::Slot;

// Particles that lose energy in a heap can hit each other without end. So each hit is an effort,
// a gentle one most of all, and a particle that has spent this much waits for the next step.
constexpr std::uint16_t most_effort = 256;
constexpr std::uint16_t gentle_effort = 16;

constexpr std::uint64_t steps_between_sorts = 32;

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

/// The speed that a bounce takes from an approach. What a step or two of gravity gave does not
/// bounce, so that a particle can come to rest.
double speed_lost(double approach, double restitution, const Emitter& emitter,
                  const Raised& normal) {
    const bool settles = approach < 2 * std::abs(dot(emitter.kick, normal));
    return std::max(approach, 0.0) * (settles ? 1 : 1 + restitution);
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
    Target target_of(const Impact& impact, const Raised& position) const;
    void push(BodyIndex body, const Target& target, const Raised& impulse);
    void hit_solid(const Impact& impact);
    void hit_particle(const Impact& impact);
    void spend_effort(const Hitter& hitter, double closing) const;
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

void Hits::spend_effort(const Hitter& hitter, double closing) const {
    const bool gentle = closing * stage_.step_seconds < hitter.emitter.settings.radius;
    if (hitter.mote.effort < most_effort) hitter.mote.effort += gentle ? gentle_effort : 1;
    hitter.mote.gone = hitter.reaction() == Reaction::vanish;
    hitter.mote.volley = 0;
}

void Hits::set_path(const Hitter& hitter, Raised path, double time) {
    Mote& mote = hitter.mote;
    if (mote.gone) return;
    if (mote.effort >= most_effort) path = {};
    mote.position = hitter.position - time * stage_.step_seconds * path;
    mote.velocity = path;
    mote.diverted = path != hitter.velocity;
    if (mote.diverted) true_velocities_[mote.party.bits()] = hitter.velocity;
    swarm_.grid.reroute(hitter.slot, {hitter.position.flat, mote.at(stage_.step_seconds).flat,
                                      hitter.emitter.settings.radius});
}

void Hits::look_again(const Hitter& hitter, double time) {
    if (!hitter.mote.gone && hitter.mote.effort < most_effort)
        forecast_.look_again(swarm_, stage_, hitter.slot, time);
}

Target Hits::target_of(const Impact& impact, const Raised& position) const {
    if (impact.obstacle == nullptr) return {};
    const BodyIndex body = impact.obstacle->body();
    const Level level = stage_.level(body);
    const Vec2 arm = position.flat - impact.obstacle->center(impact.strike.time);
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

void Hits::hit_solid(const Impact& impact) {
    const auto& [time, normal, depth, closing] = impact.strike;
    Hitter one = hitter(impact.a, time);
    const EmitterSettings& settings = one.emitter.settings;
    if (!swarm_.holds(one.position.flat)) return;
    std::optional<BodyIndex> body;
    if (impact.obstacle != nullptr) {
        body = impact.obstacle->body();
    } else {
        one.position.up = stage_.ground.height(one.position.flat) + settings.radius;
    }

    const Target target = target_of(impact, one.position);
    const double approach = dot(target.velocity - one.velocity, normal);
    Contact contact{{impact.parties.second, impact.parties.first},
                    one.position - (settings.radius - depth) * normal,
                    normal,
                    depth,
                    std::max(approach, 0.0)};
    contact.sensor = body && stage_.traits(*body).sensor;
    if (contact.sensor) {
        log_.add(contact);
        return;
    }

    Raised impulse = one.mass() * one.velocity;
    if (settings.reaction == Reaction::stick) {
        impulse = target.impulse_to_join(one.velocity - target.velocity, one.mass());
    } else if (settings.reaction == Reaction::bounce) {
        const double restitution = std::max(settings.restitution, target.restitution);
        impulse = -speed_lost(approach, restitution, one.emitter, normal) /
                  (1 / one.mass() + target.give(normal)) * normal;
    }
    if (body) push(*body, target, impulse);
    contact.impulse = std::max(0.0, -dot(impulse, normal));
    log_.add(contact);

    spend_effort(one, closing);
    if (settings.reaction == Reaction::stick) {
        one.mote.gone = true;
        const auto own = [&](const Raised& point) {
            return body ? impact.obstacle->to_local(point, time) : point;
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

void Hits::hit_particle(const Impact& impact) {
    const double time = impact.strike.time;
    Hitter a = hitter(impact.a, time);
    Hitter b = hitter(impact.b, time);
    if (!swarm_.holds(a.position.flat) || !swarm_.holds(b.position.flat)) return;
    const Raised normal = 1 / length(b.position - a.position) * (b.position - a.position);
    const double approach = dot(a.velocity - b.velocity, normal);
    const double closing = dot(a.mote.velocity - b.mote.velocity, normal);
    const double shared_mass = a.mass() * b.mass() / (a.mass() + b.mass());

    Raised impulse = shared_mass * (a.velocity - b.velocity);  // On b.
    if (a.reaction() == Reaction::bounce && b.reaction() == Reaction::bounce) {
        const double restitution =
            std::max(a.emitter.settings.restitution, b.emitter.settings.restitution);
        impulse = shared_mass * speed_lost(approach, restitution, a.emitter, normal) * normal;
    } else if ((a.reaction() == Reaction::vanish) != (b.reaction() == Reaction::vanish)) {
        impulse = a.reaction() == Reaction::vanish ? a.mass() * a.velocity : -b.mass() * b.velocity;
    }
    a.velocity -= 1 / a.mass() * impulse;
    b.velocity += 1 / b.mass() * impulse;
    log_.add({impact.parties, a.position + a.emitter.settings.radius * normal, normal, 0,
              std::max(approach, 0.0), std::max(0.0, dot(impulse, normal))});

    for (const Hitter* each : {&a, &b}) {
        spend_effort(*each, closing);
        set_path(*each, each->velocity, time);
    }
    look_again(a, time);
    look_again(b, time);
}

void Hits::take_all() {
    forecast_.start(swarm_, stage_);
    while (const std::optional<Impact> impact = forecast_.next(swarm_)) {
        if (impact->parties.second.is_particle()) {
            hit_particle(*impact);
        } else {
            hit_solid(*impact);
        }
    }
}

void Hits::finish_moves() {
    std::vector<Mote>& motes = swarm_.motes;
    for (std::size_t i = 0; i < motes.size();) {
        Mote& mote = motes[i];
        const Emitter& emitter = swarm_.emitter(mote.party);
        mote.position = mote.at(stage_.step_seconds);
        if (mote.gone || emitter.has_expired(mote.party) || !swarm_.holds(mote.position.flat)) {
            mote = motes.back();
            motes.pop_back();
            continue;
        }
        if (mote.diverted) mote.velocity = true_velocities_[mote.party.bits()];
        mote.velocity += emitter.kick;
        mote.effort = 0;
        mote.diverted = false;
        ++i;
    }
}

}  // namespace

void fly(Swarm& swarm, Forecast& forecast, Stage& stage, Riders& riders, ContactLog& log) {
    Hits hits(swarm, forecast, stage, riders, log);
    hits.take_all();
    if (swarm.steps++ % steps_between_sorts == 0) swarm.grid.sort(swarm.motes);
    hits.finish_moves();
}

}  // namespace shapekit
