#pragma once

#include <shapekit/world.h>

#include <random>

#include "geometry/vector.h"
#include "support/worlds.h"

namespace shapekit::test {

/// Draws worlds that have some of everything, and what a game might do to them.
class Playground {
public:
    explicit Playground(std::uint64_t seed) : random_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
    bool one_in(std::size_t count) { return below(count) == 0; }
    double within(double low, double high) {
        return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
    }

    /// Often in round numbers, so that things line up exactly.
    Vec2 point() {
        const Vec2 any{within(-12, 12), within(-2, 8)};
        return one_in(3) ? Vec2{std::round(2 * any.x) / 2, std::round(2 * any.y) / 2} : any;
    }
    Pose pose() { return {point(), one_in(2) ? 0 : within(-4, 4)}; }
    Vec2 push() { return {within(-4, 4), within(-4, 4)}; }

    Compound shape() {
        std::vector<Piece> pieces{one_in(3) ? circle(within(0.2, 0.6))
                                            : box(1, 0.5 * (1 + below(2)))};
        if (one_in(8)) {
            pieces[0] = {};
            for (int i = 0; i < 12; ++i)
                pieces[0].vertices.push_back(Rotation::of(0.52 * i)({0.6, 0}));
        }
        if (one_in(4)) {
            pieces.push_back(box(0.5, 1, {0.75, 0.25}));
            pieces.back().shape = 1;
        }
        return compound(std::move(pieces));
    }

    Filter filter() {
        return one_in(3)
                   ? Filter{static_cast<GroupMask>(below(4)), static_cast<GroupMask>(below(4))}
                   : Filter{};
    }

    BodySettings body() {
        BodySettings body{.name = "body",
                          .shape = shape(),
                          .pose = pose(),
                          .restitution = one_in(5) ? 0.5 : 0,
                          .damping = 0.5,
                          .angular_damping = 1,
                          .sensor = one_in(12),
                          .filter = filter()};
        if (one_in(4)) body.type = one_in(3) ? BodyType::kinematic : BodyType::fixed;
        if (body.type == BodyType::kinematic && one_in(2))
            body.path = {{{}, push()}, 2, 0.2, PathLoop::bounce};
        if (body.type != BodyType::dynamic && one_in(3)) body.one_way = {0, 1};
        if (one_in(10)) body.shape_materials = {{.friction = 0.1}, {.sensor = true}};
        return body;
    }

    /// The seed's remainder by 3 chooses the side view, flat ground from above, or hills.
    static World world(std::uint64_t seed, int threads = 1) {
        Playground draw(seed);
        WorldSettings settings{.units_per_meter = seed % 4 == 3 ? 2.0 : 1.0,
                               .threads = threads,
                               .view = seed % 3 == 0 ? View::side : View::map,
                               .seed = seed};
        for (int i = 0; i < 25 && seed % 3 == 0; ++i)
            settings.terrain.points.push_back({2.0 * i - 24, -3.0 - draw.below(2) * 0.5});
        if (seed % 3 == 2) settings.terrain.height_map = {{}, 5, {-16, -16}, 8};
        for (int i = 0; i < 25 && seed % 3 == 2; ++i)
            settings.terrain.height_map.heights.push_back(draw.within(0, 1));
        World world = *World::create(settings);
        const Compound tile = block(1, 1);
        for (int i = 0; i < 60; ++i) {
            if (i < 40)
                *world.add({.shape = tile, .type = BodyType::fixed, .pose = {{i - 19.5, -2.5}}});
            if (i % 2 == 0) *world.add(draw.body());
        }
        for (int i = 0; i < 12; ++i) draw.join(world);
        for (const Reaction reaction : {Reaction::bounce, Reaction::stick})
            *world.add_emitter({.position = draw.point(),
                                .spread = 6,
                                .speed = 6,
                                .count = 4,
                                .lifetime = 1,
                                .reaction = reaction});
        return world;
    }

    /// Makes one call that changes the world. It may be one that is refused.
    void meddle(World& world) {
        const BodyId id = below(world.body_count());
        switch (below(13)) {
            case 0:
            case 1:
                *world.add(body());
                break;
            case 2:
            case 3:
                world.remove(id);
                break;
            case 4:
                (void)world.set_pose(id, pose());
                break;
            case 5:
                (void)world.set_velocity(id, push());
                break;
            case 6:
                (void)world.set_filter(id, filter());
                break;
            case 7:
                (void)world.set_shape(id, shape());
                break;
            case 8:
                (void)world.set_mass(id, within(0.2, 5));
                break;
            case 9:
                (void)(one_in(2) ? world.apply_force(id, push()) : world.apply_impulse(id, push()));
                break;
            case 10:
                world.fire(first_emitter_id + below(2));
                break;
            case 11:
                work_joint(world);
                break;
            default:
                join(world);
        }
    }

private:
    void work_joint(World& world) {
        if (world.joint_count() == 0) return;
        const JointId joint = below(world.joint_count());
        if (one_in(2)) {
            world.remove_joint(joint);
        } else {
            (void)world.set_motor(joint, JointMotor{within(-2, 2), 20});
        }
    }

    void join(World& world) {
        const BodyId b = below(world.body_count());
        const Vec2 anchor = world.state(b).pose.position + 0.1 * push();
        JointSettings joint{.type = static_cast<JointType>(below(5)),
                            .b = b,
                            .anchor_a = anchor,
                            .anchor_b = anchor};
        for (const BodyId near : world.bodies_in({anchor - Vec2{1, 1}, anchor + Vec2{1, 1}}))
            if (near != b && near != terrain_id) joint.a = near;
        if (joint.type == JointType::distance) joint.anchor_a.y += 1;
        if (one_in(3)) joint.break_force = 15;
        (void)world.add_joint(joint);
    }

    std::mt19937_64 random_;
};

}  // namespace shapekit::test
