#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <vector>

#include "base/hash.h"
#include "dynamics/engine.h"
#include "geometry/vector.h"
#include "support/catch.h"
#include "support/pieces.h"

namespace shapekit::test {

inline constexpr Vec2 no_gravity{};

inline Compound ball(double radius) { return compound({circle(radius)}); }
inline Compound slab(double width, double height) { return compound({box(width, height)}); }

inline Compound regular_polygon(int sides, double radius) {
    Piece piece;
    for (int i = 0; i < sides; ++i)
        piece.vertices.push_back(Rotation::of(2 * std::numbers::pi * i / sides)({radius, 0}));
    return compound({piece});
}

/// Circles, polygons and compounds that fit in a circle of radius 0.55 `scale`.
inline std::vector<Compound> assorted_shapes(double scale = 1) {
    const double k = scale;
    return {
        ball(0.25 * k),
        ball(0.5 * k),
        slab(0.7 * k, 0.7 * k),
        slab(k, 0.3 * k),
        regular_polygon(3, 0.5 * k),
        regular_polygon(7, 0.5 * k),
        compound({box(0.8 * k, 0.25 * k, {0, 0.25 * k}), box(0.25 * k, 0.6 * k, {0, -0.175 * k})}),
        compound({circle(0.25 * k, {0.25 * k, 0}), box(0.5 * k, 0.2 * k, {-0.25 * k, 0})})};
}

/// Random numbers that are the same with every standard library.
struct Dice {
    explicit Dice(unsigned seed) : random(seed) {}

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random()) / 4294967296.0;
    }
    Vec2 within(double reach) { return {between(-reach, reach), between(-reach, reach)}; }
    const Compound& pick(const std::vector<Compound>& all) { return all[random() % all.size()]; }

    std::mt19937 random;
};

/// An engine that keeps its events. Sleep is off unless asked for.
struct Rig : Engine {
    struct Logged : ContactEvent {
        int step;
    };

    explicit Rig(const EngineSettings& settings) : Engine(settings) {}
    explicit Rig(Vec2 gravity = {0, -10}, bool sleep = false)
        : Engine({.gravity = gravity, .sleep = sleep, .isa = best_isa()}) {}

    /// Its top is at `at`.
    BodyIndex floor(Vec2 at = {}, double width = 240) {
        return add({slab(width, 2), BodyType::fixed, {at - Vec2{0, 1}}});
    }

    /// Of unit boxes standing on `at`; returns the top one.
    BodyIndex pyramid(int base, Vec2 at = {}) {
        const Compound crate = slab(1, 1);
        for (int row = 0; row < base; ++row) {
            for (int column = 0; column < base - row; ++column)
                add({.shape = crate,
                     .pose = {at + Vec2{column - (base - row - 1) / 2.0, row + 0.5}}});
        }
        return static_cast<BodyIndex>(body_count() - 1);
    }

    /// Assorted bodies about to fall into a bin whose floor is at `at`.
    void pile(int columns, int rows, unsigned seed, Vec2 at = {}, double scale = 1) {
        const double half = (0.6 * columns + 1) * scale;
        add({compound({box(2 * half, scale, {0, -scale / 2}), box(scale, 200 * scale, {-half, 0}),
                       box(scale, 200 * scale, {half, 0})}),
             BodyType::fixed,
             {at}});
        const std::vector<Compound> shapes = assorted_shapes(scale);
        Dice dice(seed);
        for (int i = 0; i < columns * rows; ++i) {
            const int row = i / columns;
            const Vec2 spot{1.2 * (i % columns - (columns - 1) / 2.0), 1 + 1.2 * row};
            add({.shape = dice.pick(shapes),
                 .pose = {at + scale * (spot + dice.within(0.04)), dice.between(-3, 3)},
                 .density = 1 / (scale * scale),
                 .restitution = i % 7 == 0 ? 0.5 : 0});
        }
    }

    void run(int count = 1) {
        for (int i = 0; i < count; ++i) {
            if (step()) FAIL("diverged");
            ++steps;
            for (const ContactEvent& touch : events()) log.push_back({touch, steps});
        }
    }

    Vec2 at(BodyIndex body) const { return state(body).pose.position; }
    Vec2 velocity(BodyIndex body) const { return state(body).velocity; }

    std::vector<Logged> logged(BodyIndex a, BodyIndex b) const {
        std::vector<Logged> found = log;
        std::erase_if(found,
                      [&](const ContactEvent& touch) { return touch.a != a || touch.b != b; });
        return found;
    }

    /// Of the states of `count` bodies from `first` on.
    std::uint64_t hash(BodyIndex first, std::size_t count) const {
        std::uint64_t digest = 0;
        for (BodyIndex body = first; body < first + count; ++body) {
            const RigidState s = state(body);
            const std::array numbers{s.center.x,   s.center.y,   s.pose.angle,
                                     s.velocity.x, s.velocity.y, s.angular_velocity};
            digest = hash_bytes(std::as_bytes(std::span(numbers)), digest);
        }
        return digest;
    }

    int steps = 0;
    std::vector<Logged> log;
};

}  // namespace shapekit::test
