#include "world/walking.h"

#include <algorithm>

#include "world/map/map_walk.h"

namespace shapekit {

void Walking::add(BodyIndex body, const BodySettings& settings) {
    if (settings.step_height > 0 || settings.max_slope)
        walkers_[body].gait = {settings.step_height, settings.max_slope};
}

void Walking::track(BodyIndex body) {
    if (space_.engine.type(body) != BodyType::dynamic) return;
    walkers_[body].is_tracked = true;
    new_.push_back(body);
}

void Walking::place(BodyIndex body) {
    placed_.insert(body);
    const auto found = walkers_.find(body);
    if (found == walkers_.end() || !found->second.is_tracked) return;
    found->second.footing.reset();
    found->second.ground_velocity = {};
    new_.push_back(body);
}

void Walking::reshape(BodyIndex body) {
    const auto found = walkers_.find(body);
    if (found != walkers_.end() && found->second.is_tracked) new_.push_back(body);
}

void Walking::retire(BodyIndex body) {
    if (walkers_.erase(body) > 0) std::erase(new_, body);
}

std::optional<Stance> Walking::stance_of(BodyIndex body) const {
    const auto found = walkers_.find(body);
    return Stance::of(space_, body, found == walkers_.end() ? Gait{} : found->second.gait);
}

bool Walking::is_standing(BodyIndex body) const {
    const auto found = walkers_.find(body);
    if (found != walkers_.end() && found->second.is_tracked)
        return found->second.footing.has_value();
    const std::optional<Stance> stance = stance_of(body);
    return stance && !placed_.contains(body) && has_footing(space_, body, *stance);
}

bool Walking::is_tracked_standing(BodyIndex body) const {
    const auto found = walkers_.find(body);
    return found != walkers_.end() && found->second.footing;
}

void Walking::set_footing(BodyIndex body, Walker& walker, const std::optional<Footing>& footing) {
    walker.footing = footing;
    if (footing)
        walker.ground_velocity = velocity_of_ground(space_, body, *footing) + footing->belt;
}

std::vector<BodyIndex> Walking::begin_step() {
    std::vector<BodyIndex> standing = std::exchange(new_, {});
    std::erase_if(standing, [&](BodyIndex body) {
        walkers_.at(body).footing.reset();
        const std::optional<Stance> stance = stance_of(body);
        if (!stance) return true;
        const std::optional<Footing> footing = probe_footing(space_, body, *stance);
        if (!footing ||
            is_leaving(space_, body, *stance, *footing, space_.engine.state(body).velocity))
            return true;
        set_footing(body, walkers_.at(body), footing);
        return false;
    });
    return standing;
}

void Walking::keep_on_lift(BodyIndex lift, Vec2 change) {
    if (space_.env.map_view) return;
    const std::vector<PlacedPiece> deck = space_.engine.solid_pieces(lift);
    if (deck.empty()) return;
    std::optional<BodyIndex> last;
    for (const PlacedPiece& piece :
         space_.engine.obstacles(lift, bounds_around(deck, 2 * deck.front().slop))) {
        const BodyIndex body = piece.body;
        if (std::exchange(last, body) == body) continue;
        const auto walker = walkers_.find(body);
        const bool rides = space_.bodies[body].kind == Kind::player ||
                           (walker != walkers_.end() && walker->second.has_walked);
        const std::optional<Stance> stance = rides ? stance_of(body) : std::nullopt;
        const auto footing = stance ? probe_footing(space_, body, *stance) : std::nullopt;
        if (!footing || footing->ground != lift) continue;
        const RigidState state = space_.engine.state(body);
        const double drop = dot(change, footing->normal) / dot(stance->up, footing->normal);
        if (drop < 0 && !is_leaving(space_, body, *stance, *footing, state.velocity + change))
            space_.engine.set_velocity(body, state.velocity + drop * stance->up,
                                       state.angular_velocity);
    }
}

void Walking::let_go(BodyIndex body, const MassObject& mass) {
    const auto found = walkers_.find(body);
    if (found == walkers_.end() || !found->second.footing) return;
    const std::optional<Stance> stance = stance_of(body);
    if (!stance) return;
    const Vec2 gain = mass.velocity - space_.engine.state(body).velocity;
    const Vec2 push = mass.acceleration + space_.engine.inverse_mass(body) * mass.force;
    if (dot(gain, stance->up) > 1e-6 * length(gain) || dot(push, stance->up) > stance->gravity)
        found->second.footing.reset();
}

void Walking::walk(BodyIndex body, double speed, MassObject& mass) {
    const Vec2 wanted = speed * Rotation::of(space_.orientation(body).yaw())({1, 0});
    if (space_.engine.type(body) != BodyType::dynamic) {
        mass.velocity = wanted;
        return;
    }
    Walker& walker = walkers_[body];
    walker.has_walked = true;
    if (space_.env.map_view) {
        walk_on_map(space_, body, map_.map_body(body), walker.gait, wanted, walker.ground_velocity,
                    mass, limiter_);
        return;
    }
    const std::optional<Stance> stance = stance_of(body);
    if (!stance) {
        limiter_.limit_velocity(space_, body, wanted, std::nullopt, mass);
        return;
    }
    if (walker.footing && (space_.engine.state(walker.footing->ground).removed ||
                           is_leaving(space_, body, *stance, *walker.footing, mass.velocity)))
        walker.footing.reset();
    strides_.try_emplace(body, space_, body, walker.gait, *stance, wanted)
        .first->second.begin(walker.footing, walker.ground_velocity, mass, limiter_);
}

void Walking::observe(BodyIndex body, Walker& walker) {
    if (space_.env.map_view) {
        if (space_.vertical[body].standing)
            walker.ground_velocity =
                velocity_under(space_, map_.map_body(body), space_.engine.state(body).center).xy;
        return;
    }
    const std::optional<Stance> stance = stance_of(body);
    if (!stance) return;
    const auto stride = strides_.find(body);
    const auto kept = stride != strides_.end() ? stride->second.finish() : std::nullopt;
    set_footing(body, walker, kept ? kept : find_footing(space_, body, *stance));
}

void Walking::end_step() {
    placed_.clear();
    if (walkers_.empty()) return;
    limiter_.end_step(space_);
    for (const BodyIndex body : space_.engine.stepped_bodies()) {
        const auto found = walkers_.find(body);
        if (found != walkers_.end() && found->second.is_tracked) observe(body, found->second);
    }
    strides_.clear();
}

}  // namespace shapekit
