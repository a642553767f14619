#include "world/kinematics.h"

#include <utility>

namespace shapekit {

void Kinematics::follow(BodyIndex body, const BodyPath& path) {
    const RigidState state = space_.engine.state(body);
    const Follower follower{.route = Route(path),
                            .start = state.pose,
                            .arm = state.center - state.pose.position,
                            .offset = path.points.front()};
    place(body, follower);
    followers_.emplace(body, follower);
    under_way_.push_back(body);
}

void Kinematics::retire(BodyIndex body) {
    if (followers_.erase(body) > 0) std::erase(under_way_, body);
    turning_.erase(body);
}

/// The route is that of the centre of mass, about which the body may have turned.
void Kinematics::place(BodyIndex body, const Follower& follower) {
    const double angle = space_.engine.state(body).pose.angle;
    const Vec2 swing = follower.arm - Rotation::of(angle - follower.start.angle)(follower.arm);
    space_.engine.set_pose(body, {follower.start.position + follower.offset + swing, angle});
}

void Kinematics::turn(BodyIndex body, double angle, const Orientation& orientation) {
    const RigidState state = space_.engine.state(body);
    space_.bodies.set_orientation(body, state.pose.angle, orientation);
    if (angle == 0 || !space_.bodies[body].faces_its_angle) return;
    turning_.try_emplace(body, Turning{state.angular_velocity}).first->second.asked += angle;
}

double* Kinematics::own_spin(BodyIndex body) {
    const auto found = turning_.find(body);
    return found == turning_.end() ? nullptr : &found->second.own_spin;
}

void Kinematics::begin_turns() {
    for (auto next = turning_.begin(); next != turning_.end();) {
        auto& [body, turning] = *next;
        const RigidState state = space_.engine.state(body);
        const double angle = std::exchange(turning.asked, 0);
        space_.engine.set_velocity(body, state.velocity, turning.own_spin + angle * rate_);
        space_.disturb(body);
        turning.end_angle = state.pose.angle + angle + turning.own_spin / rate_;
        turning.orientation = space_.orientation(body);
        if (turning.own_spin != 0) turning.orientation.swivel(turning.own_spin / rate_);
        next = angle == 0 || state.removed ? turning_.erase(next) : std::next(next);
    }
}

std::vector<Kinematics::Swerve> Kinematics::begin_step() {
    begin_turns();
    std::vector<Swerve> swerves;
    std::erase_if(under_way_, [&](BodyIndex body) {
        const RigidState state = space_.engine.state(body);
        if (state.removed) return true;
        Follower& follower = followers_.at(body);
        const double seconds = static_cast<double>(++follower.steps) / rate_;
        const Vec2 from = std::exchange(follower.offset, follower.route.offset_at(seconds));
        const Vec2 velocity = rate_ * (follower.offset - from);
        const Vec2 change = velocity - std::exchange(follower.velocity, velocity);
        if (length(change) > 1e-6 * length(velocity)) swerves.push_back({body, change});
        if (velocity == Vec2{} && state.velocity == Vec2{})
            return follower.route.is_over_at(seconds);
        space_.engine.set_velocity(body, velocity, state.angular_velocity);
        space_.disturb(body);
        return false;
    });
    return swerves;
}

void Kinematics::end_step() {
    for (const auto& [body, turning] : turning_) {
        const RigidState state = space_.engine.state(body);
        const Rotation rest = Rotation::of(turning.end_angle - state.pose.angle);
        space_.engine.set_pose(
            body, {state.center + rest(state.pose.position - state.center), turning.end_angle});
        space_.bodies.set_orientation(body, space_.engine.state(body).pose.angle,
                                      turning.orientation);
    }
    for (const BodyIndex body : under_way_) {
        const Follower& follower = followers_.at(body);
        if (follower.velocity != Vec2{}) place(body, follower);
    }
}

}  // namespace shapekit
