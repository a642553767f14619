#pragma once

#include <algorithm>
#include <array>
#include <numbers>
#include <random>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/worlds.h"

// Seeded families of walkers. The tests speak in metres, with x ahead and y up; each seed lays that
// out with its own units, rate, gravity, handedness and hero.

namespace shapekit::test {

enum class Foot : std::uint8_t { box, ball, capsule };

/// Where the hero is after a step.
struct Sample {
    Vec2 at;
    Vec2 velocity;
    bool standing = false;
};

class Yard {
public:
    explicit Yard(unsigned seed)
        : random_(seed),
          meter_(std::array{1.0, 32.0, 0.1}[random_() % 3]),
          angle_(std::array{0.0, 0.0, std::numbers::pi / 2, 2.3}[random_() % 4]),
          hand_(random_() % 2 == 0 ? 1 : -1),
          foot(static_cast<Foot>(seed % 3)),
          rate(std::array{30, 60, 60, 144}[random_() % 4]),
          gravity(draw(8, 35)),
          speed(seed % 7 == 6 ? draw(0.3, 1) : draw(1, 8)),
          world(*World::create({.gravity = to_world({0, -gravity}),
                                .rate = static_cast<double>(rate),
                                .units_per_meter = meter_})) {}

    double draw(double low, double high) {
        return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
    }

    Vec2 to_world(Vec2 local) const { return Rotation::of(angle_)(in_body(local)); }
    double to_world(double angle) const { return hand_ * angle; }
    Vec2 in_body(Vec2 local) const { return meter_ * Vec2{local.x, hand_ * local.y}; }

    Vec2 to_local(Vec2 vector) const {
        const Vec2 turned = Rotation::of(-angle_)(vector) / meter_;
        return {turned.x, hand_ * turned.y};
    }

    Piece polygon(std::vector<Vec2> corners) const {
        for (Vec2& corner : corners) corner = in_body(corner);
        if (hand_ < 0) std::ranges::reverse(corners);
        return {corners};
    }

    Piece slab(Vec2 low, Vec2 high) const {
        return polygon({low, {high.x, low.y}, high, {low.x, high.y}});
    }

    BodyId add(std::vector<Piece> pieces, BodySettings body = {.type = BodyType::fixed}) {
        body.shape = compound(std::move(pieces));
        body.pose = {to_world(body.pose.position), angle_};
        body.velocity = to_world(body.velocity);
        return *world.add(body);
    }

    /// Solid below the line: as one body, or as one for each stretch.
    void add_ground(const std::vector<Vec2>& line) {
        std::vector<Piece> columns;
        for (std::size_t i = 1; i < line.size(); ++i) {
            if (line[i - 1].x < line[i].x)
                columns.push_back(
                    polygon({{line[i - 1].x, -9}, {line[i].x, -9}, line[i], line[i - 1]}));
        }
        if (random_() % 2 == 0) {
            add(columns);
            return;
        }
        for (const Piece& column : columns) add({column});
    }

    /// It is 0.8 wide, has its origin at its sole, and walks at `speed` unless `script` is set.
    void add_hero(BodySettings body = {}) {
        std::vector<Piece> pieces{circle(0.4 * meter_, in_body({0, 0.4}))};
        if (foot == Foot::box) pieces = {slab({-0.4, 0}, {0.4, 1.8})};
        if (foot == Foot::capsule) {
            pieces.push_back(slab({-0.4, 0.4}, {0.4, 1.4}));
            pieces.push_back(circle(0.4 * meter_, in_body({0, 1.4})));
        }
        body.mass = body.mass.value_or(std::pow(10, draw(-1, 2)));
        body.friction = draw(0, 1.5);
        body.fixed_rotation = true;
        body.kind = Kind::player;
        body.step_height *= meter_;
        body.object = puppet([this](Puppet& self, const Tick& tick) {
            if (script) {
                script(self, tick);
            } else {
                self.walk(speed * meter_);
            }
        });
        hero = add(pieces, body);
    }

    Sample sample(BodyId body) const {
        const BodyState state = world.state(body);
        return {to_local(state.pose.position), to_local(state.velocity), state.standing};
    }

    std::vector<Sample> watch(double seconds) {
        std::vector<Sample> samples;
        for (long i = std::lround(seconds * rate); i > 0; --i) {
            for (const Event& event : run(world, 1))
                begins += event.type == EventType::begin ? 1 : 0;
            samples.push_back(sample(hero));
        }
        return samples;
    }

    /// For as long as it takes to walk that far.
    std::vector<Sample> walk(double distance) { return watch(distance / speed); }

    double seconds() const { return static_cast<double>(world.step_count()) / rate; }
    double meter() const { return meter_; }

private:
    std::mt19937 random_;
    double meter_;
    double angle_;
    double hand_;

public:
    Foot foot;
    int rate;
    double gravity;
    double speed;
    World world;
    BodyId hero = 0;
    Puppet::Script script;
    int begins = 0;
};

void for_each_yard(const auto& check, unsigned yards = 18) {
    for (unsigned seed = 0; seed < yards; ++seed) {
        Yard yard(seed);
        CAPTURE(seed, yard.foot, yard.rate, yard.gravity, yard.speed, yard.meter());
        check(yard);
    }
}

inline long airborne(const std::vector<Sample>& samples) {
    return std::ranges::count(samples, false, &Sample::standing);
}

inline double highest(const std::vector<Sample>& samples) {
    return std::ranges::max(samples, {}, [](const Sample& each) { return each.at.y; }).at.y;
}

}  // namespace shapekit::test
