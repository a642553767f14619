#include "world/particles/emitter.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace shapekit {
namespace {

/// A spread's range is found from the arcs at the edges of this many equal sectors.
constexpr int sectors = 16;

/// No arc is followed for longer or further, however weak gravity is.
constexpr double longest_arc_seconds = 600;
constexpr double longest_arc_meters = 1e5;

/// SplitMix64 (Steele, Lea and Flood, 2014). The standard distributions differ between libraries.
std::uint64_t next_random(std::uint64_t& state) {
    std::uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// From 0 to below 1.
double next_fraction(std::uint64_t& state) {
    return static_cast<double>(next_random(state) >> 11) * 0x1p-53;
}

/// Each emitter has its own sequence, so that adding one does not change the others' particles.
std::uint64_t sequence_for(std::uint64_t seed, std::size_t index) {
    std::uint64_t state = next_random(seed) + index;
    return next_random(state);
}

/// Rounds up, though not a product that only rounding took above a whole number.
double whole_above(double count) { return std::ceil(count * (1 - 1e-12)); }

}  // namespace

struct Emitter::EmitterAim {
    double angle = 0;
    double spread = 0;
    Rotation pitch;

    /// `part` runs from 0 to 1 across the spread.
    MapVec3 direction(double part) const {
        return {Rotation::of(angle + spread * (part - 0.5))({pitch.cos, 0}), pitch.sin};
    }
};

Emitter::Emitter(EmitterSettings checked, std::size_t index, const Space& space, std::uint64_t seed)
    : settings(std::move(checked)),
      gravity_dv(settings.gravity_scale * space.env.dt * space.env.gravity),
      index_(index),
      random_(sequence_for(seed, index)) {}

double Emitter::take_due(const Space& space) {
    steps_ += 1;
    const double streamed = whole_above(settings.per_second * steps_ * space.env.dt);
    const double due = streamed - std::exchange(streamed_, streamed) +
                       static_cast<double>(std::exchange(shots_, 0) * settings.count);
    if (settings.from && space.engine.state(space.bodies.index_of(*settings.from)).removed)
        return 0;
    return due;
}

Bounds Emitter::source(const Space& space) const {
    if (!settings.from)
        return settings.region.value_or(Bounds{settings.position, settings.position});
    const Vec2 centroid = space.centroid(space.bodies.index_of(*settings.from));
    return {centroid, centroid};
}

Emitter::EmitterAim Emitter::aim(const Space& space) const {
    const bool every_way = !settings.from && settings.region && !settings.angle;
    double angle = settings.angle.value_or(0);
    double pitch = settings.pitch;
    if (settings.from) {
        const Orientation facing = space.orientation(space.bodies.index_of(*settings.from));
        angle += facing.yaw();
        pitch += facing.pitch();
    }
    if (!space.env.map_view) {
        // There is nothing but the plane to be raised in: towards +y, whichever way it faces.
        const bool leftwards =
            std::abs(std::remainder(angle, 2 * std::numbers::pi)) > std::numbers::pi / 2;
        angle += leftwards ? -pitch : pitch;
        pitch = 0;
    }
    return {angle, settings.spread.value_or(every_way ? 2 * std::numbers::pi : 0),
            Rotation::of(pitch)};
}

Bounds Emitter::range(const Space& space) const {
    const Bounds start = source(space);
    const MapVec3 gravity = settings.gravity_scale * space.env.gravity;
    if (dot(gravity, gravity) == 0 || settings.speed == 0) return start;
    const double longest =
        std::min({settings.lifetime.value_or(longest_arc_seconds), longest_arc_seconds,
                  longest_arc_meters * space.env.meter / std::abs(settings.speed)});
    const EmitterAim fan = aim(space);
    Bounds arcs{};
    for (int edge = 0; edge <= (fan.spread == 0 ? 0 : sectors); ++edge) {
        const MapVec3 velocity =
            settings.speed * fan.direction(static_cast<double>(edge) / sectors);
        const double to_top = -dot(velocity, gravity) / dot(gravity, gravity);
        for (const double seconds : {to_top, 2 * to_top}) {
            const double time = std::clamp(seconds, 0.0, longest);
            arcs = merged(arcs, time * (velocity.xy + time / 2 * gravity.xy));
        }
    }
    return {start.min + arcs.min, start.max + arcs.max};
}

void Emitter::emit(std::size_t count, const Space& space, std::vector<FreeParticle>& particles) {
    const Bounds area = source(space);
    const Vec2 size = area.max - area.min;
    const EmitterAim fan = aim(space);
    std::optional<double> elevation = space.env.map_view ? settings.elevation : 0;
    if (settings.from) {
        const VerticalState vertical = space.vertical_of(space.bodies.index_of(*settings.from));
        elevation = vertical.elevation + vertical.height / 2;
    }
    for (std::size_t i = 0; i < count; ++i) {
        Vec2 start = area.min;
        start.x += size.x * next_fraction(random_);
        start.y += size.y * next_fraction(random_);
        const MapVec3 direction = fan.direction(next_fraction(random_));
        particles.push_back(
            {.position = {start, elevation ? *elevation
                                           : space.env.ground.height(start) + space.env.meter / 2},
             .velocity = settings.speed * direction + 0.5 * gravity_dv,
             .key = Participant::of_particle(index_, emitted_++)});
    }
    if (settings.lifetime)
        batches_.push_back({steps_ - 1 + whole_above(*settings.lifetime / space.env.dt), emitted_});
}

void Emitter::age() {
    for (; !batches_.empty() && batches_.front().last_step <= steps_; batches_.pop_front())
        expired_ = batches_.front().end;
}

}  // namespace shapekit
