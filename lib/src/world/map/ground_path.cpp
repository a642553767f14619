#include "world/map/ground_path.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

// A step is cut into arcs of constant acceleration, each within one cell of the ground z = h(x, y).
// There the gradient is G, and the only second derivative is the twist T = h_xy. The unit normal
// is n = (-G, 1) / sqrt(1 + G . G). The body has the push p, weight w and load k of `PointMass`.
//
// Sliding. The constraint z = h gives z' = G . v and z'' = G . a + 2 T v_x v_y. With the ground's
// force L (-G, 1), Newton's law is a = p - L G, and so
//
//   L = (w + G . p + 2 k T v_x v_y) / (1 + G . G)       N = L sqrt(1 + G . G)
//
// Friction f is at most mu N, against the velocity that the arc would otherwise end with. An arc
// takes only its direction from this. Its final speed comes from the balance of energy, so no
// error of integration can add up; the same balance pays for the vertical motion of a load:
//
//   K = (v . v + k z'^2) / 2       K' = K + p . dx + f . ds - w dz
//
// Flying. The gap z - h is a parabola in time, and the body hits at its root. A hit at the speed of
// approach c gives the impulse P = (1 + e) c along n, and at most mu P against the slip.
//
// Creases. A crease stands for a tight curve, whose force does no work. It turns the velocity about
// the crease, which for a vector in the first face is a reflection: with b = n + n',
//
//   v' = v - 2 (v . b) b / (b . b)
//
// A hollow crease then takes mu |v' - v| of the speed. Over a ridge, the body flies on instead if
// |v' - v| is over the liftoff speed. A sharp crease at the foot of a cliff is a hit.
//
// Grooves. Swings across a hollow crease grow ever shorter, and endlessly many would fit in a step.
// Once they are very short the body is put in the crease. The two faces together can then give any
// gradient between theirs, so it stays while neither draws it away, and moves as if on ground that
// is level across the crease. A pit is a groove along both axes.

namespace shapekit {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr std::array axes{&Vec2::x, &Vec2::y};
using Axis = double Vec2::*;

/// A body that needs more arcs than this waits where it is for the next step.
constexpr int most_arcs = 4096;

/// In radians: the most that the ground's normal may turn along one arc.
constexpr double most_turn = 0.05;

/// In seconds: a swing out of a groove that would turn back sooner is not made.
constexpr double shortest_swing = 1.0 / 240;

/// In metres a second: what is left of a speed of 0 by rounding.
constexpr double rounding_speed = 1e-9;

constexpr double gentle_cosine = 0.94;  ///< Of 20 degrees.

/// When gap + rate t + acceleration t^2 / 2 first goes below 0, for a gap of at least 0.
double time_to_close(double gap, double rate, double acceleration) {
    const double discriminant = rate * rate - 2 * acceleration * gap;
    if (discriminant < 0) return never;
    if (rate < 0) return 2 * gap / (std::sqrt(discriminant) - rate);
    return acceleration < 0 ? (rate + std::sqrt(discriminant)) / -acceleration : never;
}

MapVec3 along(Vec2 gradient, Vec2 planar) { return {planar, dot(gradient, planar)}; }

class GroundTracer {
public:
    GroundTracer(const PointMass& start, const Environment& env)
        : env_(env), path_{.end = start, .highest = start.position.z} {}

    GroundPath run();

private:
    /// The ground that bears a standing body.
    struct Footing : Ground::Bilinear {
        Vec2 push;  ///< Without the part that a groove bears.
        bool groove = false;
    };

    Footing face() const;
    double pull(Vec2 gradient, Axis axis, double way) const;
    double parting_acceleration(const Ground::Bilinear& patch) const;
    double advance(const Bounds& cell, Vec2 acceleration, double seconds);
    double fly(double seconds);
    double slide(double seconds);
    void cross_creases(const Footing& from, Vec2 gradient);
    void cross(Axis axis, Vec2 before, Vec2 after);
    void meet(const MapVec3& normal, double grazing_speed);

    const Environment& env_;
    GroundPath path_;
    PointMass& body_ = path_.end;
    MapVec3& position_ = body_.position;
    MapVec3& velocity_ = body_.velocity;
};

/// The acceleration from rest on a slope along one axis; `way` is 1 or -1.
double GroundTracer::pull(Vec2 gradient, Axis axis, double way) const {
    const double slope = gradient.*axis;
    return way * (body_.push.*axis - body_.weight * slope) / (1 + slope * slope);
}

GroundTracer::Footing GroundTracer::face() const {
    Vec2 heading = velocity_.xy;
    Footing face{env_.ground.patch(position_.xy, heading), body_.push};
    std::array<bool, 2> held{};
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const Axis axis = axes[i];
        if (heading.*axis != 0 || position_.xy.*axis != face.cell.min.*axis) continue;
        if (pull(face.gradient, axis, 1) > 0) continue;
        heading.*axis = -1;
        face = {env_.ground.patch(position_.xy, heading), body_.push};
        held[i] = pull(face.gradient, axis, -1) <= 0;
    }
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (!held[i]) continue;
        face.gradient.*axes[i] = face.push.*axes[i] = face.twist = 0;
        face.groove = true;
    }
    return face;
}

/// The second derivative of the gap z - h in free flight.
double GroundTracer::parting_acceleration(const Ground::Bilinear& patch) const {
    return -body_.weight / body_.load - dot(patch.gradient, body_.push) -
           2 * patch.twist * velocity_.xy.x * velocity_.xy.y;
}

/// Moves in the plane for `seconds`, or until it is exactly on the cell's edge. Returns the time.
double GroundTracer::advance(const Bounds& cell, Vec2 acceleration, double seconds) {
    Vec2& at = position_.xy;
    Axis exit = nullptr;
    double edge = 0;
    for (const Axis axis : axes) {
        for (const auto& [line, way] : {std::pair(cell.min.*axis, 1.0), {cell.max.*axis, -1.0}}) {
            if (std::isinf(line)) continue;
            const double gap = way * (at.*axis - line);
            const double rate = way * velocity_.xy.*axis;
            if (gap == 0 && rate == 0 && way * acceleration.*axis < 0) acceleration.*axis = 0;
            const double time = time_to_close(gap, rate, way * acceleration.*axis);
            if (time > seconds) continue;
            seconds = time;
            exit = axis;
            edge = line;
        }
    }
    at = at + seconds * (velocity_.xy + seconds / 2 * acceleration);
    for (const Axis axis : axes) at.*axis = std::clamp(at.*axis, cell.min.*axis, cell.max.*axis);
    if (exit != nullptr) at.*exit = edge;
    velocity_.xy = velocity_.xy + seconds * acceleration;
    path_.acceleration = path_.acceleration + seconds / env_.dt * acceleration;
    return seconds;
}

double GroundTracer::fly(double seconds) {
    Vec2 heading = velocity_.xy;
    for (const Axis axis : axes)
        if (heading.*axis == 0) heading.*axis = body_.push.*axis;
    const Ground::Bilinear patch = env_.ground.patch(position_.xy, heading);
    double rate = velocity_.z - dot(patch.gradient, velocity_.xy);
    if (std::abs(rate) < rounding_speed * env_.meter) rate = 0;
    const double gap = std::max(0.0, position_.z - env_.ground.height(position_.xy));
    const double landing = time_to_close(gap, rate, parting_acceleration(patch));

    const Vec2 from = position_.xy;
    seconds = advance(patch.cell, body_.push, std::min(seconds, landing));
    const double gain = -body_.weight / body_.load * seconds;
    position_.z += (velocity_.z + gain / 2) * seconds;
    velocity_.z += gain;
    if (seconds == landing) {
        position_.z = env_.ground.height(position_.xy);
        meet(Ground::normal_of(patch.gradient_after(position_.xy - from)),
             least_bounce_speed * env_.meter);
    }
    return seconds;
}

double GroundTracer::slide(double seconds) {
    if (length(velocity_) < rounding_speed * env_.meter) velocity_ = {};
    const Footing ground = face();
    const Vec2 gradient = ground.gradient;
    const double energy = body_.kinetic_energy();
    velocity_ = along(gradient, velocity_.xy);
    body_.scale_to(energy, never);
    const double speed = length(velocity_);
    // It leaves twisted ground if it would be parting at the liftoff speed a cell further on.
    if (!ground.groove &&
        parting_acceleration(ground) * env_.ground.cell() > liftoff_speed * env_.meter * speed) {
        body_.standing = false;
        return 0;
    }

    const double secant = std::sqrt(1 + dot(gradient, gradient));
    const double bend = 2 * body_.load * ground.twist * velocity_.xy.x * velocity_.xy.y;
    const double pressure = (body_.weight + dot(gradient, ground.push) + bend) / secant;
    const MapVec3 drive = along(gradient, ground.push - pressure / secant * gradient);
    const double grip = body_.friction * std::max(pressure, 0.0);
    if (speed == 0 && length(drive) <= grip) return seconds;
    if (ground.twist != 0)
        seconds = std::min(seconds, time_to_close(most_turn * secant / std::abs(ground.twist),
                                                  -length(velocity_.xy), -length(drive.xy)));
    if (grip > 0 && speed > 0)  // Friction turns round where the body stops.
        seconds = std::min(seconds, time_to_close(speed, dot(drive, velocity_) / speed - grip, 0));
    const MapVec3 friction = -clamp_length(1 / seconds * velocity_ + drive, grip);

    const Vec2 from = position_.xy;
    seconds = advance(ground.cell, drive.xy + friction.xy, seconds);
    const Vec2 move = position_.xy - from;
    const double rise = dot(gradient, move) + ground.twist * move.x * move.y;
    position_.z = env_.ground.height(position_.xy);
    velocity_ = along(ground.gradient_after(move), velocity_.xy);
    const double work =
        dot(ground.push, move) + std::min(0.0, dot(friction, {move, rise})) - body_.weight * rise;
    body_.scale_to(energy + work, 2);
    cross_creases(ground, ground.gradient_after(move));
    return seconds;
}

void GroundTracer::cross_creases(const Footing& from, Vec2 gradient) {
    for (const Axis axis : axes) {
        const double speed = velocity_.xy.*axis;
        const Vec2 edge = speed > 0 ? from.cell.max : from.cell.min;
        if (!body_.standing || speed == 0 || position_.xy.*axis != edge.*axis) continue;
        const Vec2 before = gradient;
        gradient.*axis = env_.ground.patch(position_.xy, velocity_.xy).gradient.*axis;
        if (gradient != before) cross(axis, before, gradient);
        if (velocity_.xy.*axis == 0) gradient.*axis = 0;
    }
}

/// Takes a sliding body over a crease between two gradients, which differ along `axis`.
void GroundTracer::cross(Axis axis, Vec2 before, Vec2 after) {
    const double way = velocity_.xy.*axis > 0 ? 1 : -1;
    const bool hollow = way * (after.*axis - before.*axis) > 0;
    const MapVec3 first = Ground::normal_of(before);
    const MapVec3 second = Ground::normal_of(after);
    const MapVec3 bisector = first + second;
    const MapVec3 turn = -2 * dot(velocity_, bisector) / dot(bisector, bisector) * bisector;
    if (!hollow && length(turn) > liftoff_speed * env_.meter) {
        body_.standing = false;
        return;
    }
    if (hollow && dot(first, second) < gentle_cosine &&
        std::max(length(before), length(after)) > cliff_slope) {
        meet(second, 0);
    } else {
        const double rubbed = hollow ? body_.friction * length(turn) / length(velocity_) : 0;
        const double kept = std::max(0.0, 1 - rubbed);
        const double energy = body_.kinetic_energy();
        velocity_ += turn;
        body_.scale_to(kept * kept * energy, never);
    }

    const double onward = way * velocity_.xy.*axis;
    const bool turns_back =
        pull(before, axis, -way) <= 0 && onward < -pull(after, axis, way) * shortest_swing;
    if (!hollow || !body_.standing || (onward > 0 && !turns_back)) return;
    Vec2 planar{1, 1};
    planar.*axis = 0;
    const MapVec3 groove = along(after, planar);
    const double energy = body_.kinetic_energy();
    velocity_ = dot(velocity_, groove) / dot(groove, groove) * groove;
    body_.scale_to(energy, 1);
}

/// Gives a body on the ground a velocity along it, or away from it. One that only grazes the
/// ground, at a gentle angle and no faster than `grazing_speed`, is turned as by a crease.
void GroundTracer::meet(const MapVec3& normal, double grazing_speed) {
    const double closing = -dot(velocity_, normal);
    const double energy = body_.kinetic_energy();
    MapVec3 slip = velocity_ + closing * normal;
    const bool grazes =
        length(slip) >= gentle_cosine * length(velocity_) && closing <= grazing_speed;
    const double restitution =
        grazes || std::abs(closing) < negligible_speed * env_.meter
            ? 0
            : restitution_at(closing / env_.meter, body_.restitution, body_.friction);
    const double impulse = (1 + restitution) * std::max(closing, 0.0);
    if (!body_.standing || !grazes) {
        if (!path_.hit) path_.hit = {position_, normal, std::max(closing, 0.0)};
        path_.hit->impulse += impulse;
    }
    velocity_ = slip + restitution * std::abs(closing) * normal;
    body_.scale_to(energy, grazes || restitution == 1 ? never : 1);
    slip = velocity_ - dot(velocity_, normal) * normal;
    velocity_ -= clamp_length(slip, body_.friction * impulse);
    body_.scale_to(energy, 1);
    body_.standing = restitution == 0;
}

GroundPath GroundTracer::run() {
    // A contact or a game object may have left a standing body with any velocity.
    if (body_.standing && velocity_ != MapVec3{}) {
        const MapVec3 normal = Ground::normal_of(face().gradient);
        body_.standing = dot(velocity_, normal) <= liftoff_speed * env_.meter;
        if (body_.standing) meet(normal, never);
    }
    double left = env_.dt;
    for (int arc = 0; left > 0 && arc < most_arcs; ++arc) {
        left -= body_.standing ? slide(left) : fly(left);
        path_.highest = std::max(path_.highest, position_.z);
    }
    if (length(velocity_) < rounding_speed * env_.meter) velocity_ = {};
    if (body_.standing) path_.gradient = face().gradient;
    return path_;
}

}  // namespace

void PointMass::scale_to(double energy, double most) {
    if (const double present = kinetic_energy(); present > 0)
        velocity = std::min(std::sqrt(std::max(energy, 0.0) / present), most) * velocity;
}

GroundPath trace(const PointMass& start, const Environment& env) {
    return GroundTracer(start, env).run();
}

}  // namespace shapekit
