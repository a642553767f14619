#include <shapekit/query.h>

#include <random>
#include <set>

#include "geometry/map_vec3.h"
#include "support/catch.h"
#include "support/worlds.h"
#include "world/participant.h"

namespace shapekit::test {
namespace {

/// Large particles pass through bodies here: they would start in them, and be put out.
constexpr double least_large = 0.2;

struct Ball {
    Participant participant;
    MapVec3 position;
    MapVec3 move;  ///< In a step.
    double radius = 0;
    double mass = 0;
    Compound shape;
};

struct Block {
    Participant participant;
    Compound shape;
    Pose pose;
    Vec2 move;
};

/// One step of elastic particles with no grid: it tests every pair, takes the earliest hit, and
/// starts again. It shares no geometry with the particles' own code.
class EveryPair {
public:
    std::vector<Ball> balls;
    std::vector<Block> blocks;

    std::set<ParticipantPair> step() {
        std::set<ParticipantPair> hits;
        for (double left = 1; left > 0;) {
            Next next{left};
            for (Ball& ball : balls) {
                for (Ball* other = &ball + 1; other != balls.data() + balls.size(); ++other)
                    test(ball, *other, next);
                if (ball.radius >= least_large) continue;
                for (const Block& block : blocks) test(ball, block, next);
            }
            for (Ball& ball : balls) ball.position += next.wait * ball.move;
            for (Block& block : blocks) block.pose.position += next.wait * block.move;
            left -= next.wait;
            if (next.ball != nullptr) hits.insert(bounce(next));
        }
        return hits;
    }

private:
    struct Next {
        double wait;
        Ball* ball = nullptr;
        Ball* other = nullptr;
        const Block* block = nullptr;
        MapVec3 normal;
    };

    static void test(Ball& a, Ball& b, Next& next) {
        const MapVec3 gap = b.position - a.position;
        const MapVec3 move = b.move - a.move;
        const double reach = a.radius + b.radius;
        const double nearest = -dot(gap, move) / dot(move, move);
        if (nearest <= 0 || length(gap) < 0.99 * reach) return;
        const double miss = length(gap + nearest * move);
        if (miss >= reach) return;
        const double wait =
            std::max(0.0, nearest - std::sqrt(reach * reach - miss * miss) / length(move));
        const MapVec3 touch = gap + wait * move;
        if (wait < next.wait) next = {wait, &a, &b, nullptr, 1 / length(touch) * touch};
    }

    static void test(Ball& ball, const Block& block, Next& next) {
        const Vec2 move = ball.move.xy - block.move;
        const auto hit =
            first_impact(ball.shape, {ball.position.xy}, move, block.shape, block.pose);
        if (hit && hit->fraction < next.wait && dot(hit->normal, move) > 0)
            next = {hit->fraction, &ball, nullptr, &block, {hit->normal}};
    }

    static ParticipantPair bounce(const Next& next) {
        Ball& a = *next.ball;
        if (next.block != nullptr) {
            a.move -= 2 * dot(a.move - MapVec3{next.block->move}, next.normal) * next.normal;
            return {next.block->participant, a.participant};
        }
        Ball& b = *next.other;
        const double change = 2 * dot(a.move - b.move, next.normal) / (a.mass + b.mass);
        a.move -= change * b.mass * next.normal;
        b.move += change * a.mass * next.normal;
        return {a.participant, b.participant};
    }
};

/// Slow dust with a few large, a huge and a few very fast particles, among fixed and moving bodies.
struct RandomScene {
    explicit RandomScene(unsigned seed)
        : random(seed),
          map_view(seed % 3 == 0),
          world(*World::create({.gravity = map_view ? std::nullopt : std::optional(Vec2{}),
                                .persist_events = true,
                                .view = map_view ? View::map : View::side,
                                .grid = {Bounds{{-300, -300}, {300, 300}}, between(0.1, 3)},
                                .seed = seed})) {
        for (int i = 0; i < 4; ++i) add_body({i % 2 == 0 ? -2.0 : 2.0, i < 2 ? -2.0 : 2.0});
        add_emitter(200, between(0.03, 0.08), between(0.5, 8));
        add_emitter(seed % 4, between(least_large, 0.5), 1);
        add_emitter(seed % 4 == 1 ? 1 : 0, between(1.5, 3), between(0, 20));
        add_emitter(seed % 2 == 0 ? 2 : 20, 0.02, between(30, 500));
        run(world, 1);
    }

    double between(double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    }

    void add_body(Vec2 position) {
        const bool moves = between(0, 1) < 0.5;
        shapes.push_back(between(0, 1) < 0.3 ? disc(0.6) : block(0.1, between(0.5, 2)));
        BodySettings body{.shape = shapes.back(),
                          .type = moves ? BodyType::kinematic : BodyType::fixed,
                          .pose = {position, between(0, 3)},
                          .velocity = moves ? between(-1, 2) * position : Vec2{},
                          .height = 1000};
        body.filter.belongs_to = group_mask(2);
        REQUIRE(world.add(body));
    }

    void add_emitter(std::size_t count, double radius, double speed) {
        emitters.push_back(
            {.region = Bounds{{-4, -4}, {4, 4}},
             .elevation = map_view ? std::optional(500 + between(0, 0.05)) : std::nullopt,
             .speed = speed,
             .count = count,
             .radius = radius,
             .mass = between(1, 3),
             .gravity_scale = 0});
        if (radius < least_large) emitters.back().filter.collides_with |= group_mask(2);
        world.fire(*world.add_emitter(emitters.back()));
    }

    EveryPair copy() const {
        EveryPair all;
        for (const Particle& p : world.particles()) {
            const EmitterSettings& kind = emitters[p.emitter - first_emitter_id];
            all.balls.push_back({Participant::of(p.emitter, p.number),
                                 {p.position, p.elevation},
                                 {p.velocity / 60, p.climb / 60},
                                 kind.radius,
                                 kind.mass,
                                 disc(kind.radius)});
        }
        for (BodyId id = 0; id < shapes.size(); ++id)
            all.blocks.push_back({Participant::of(id), shapes[id], world.state(id).pose,
                                  world.state(id).velocity / 60});
        return all;
    }

    std::mt19937 random;
    bool map_view;
    World world;
    std::vector<Compound> shapes;
    std::vector<EmitterSettings> emitters;
};

TEST_CASE("the grid finds exactly the hits that testing every pair finds", "[particles]") {
    std::size_t total = 0;
    for (unsigned seed = 0; seed < 8; ++seed) {
        RandomScene scene(seed);
        for (int step = 0; step < 2; ++step) {
            CAPTURE(seed, step);
            EveryPair reference = scene.copy();
            const std::set<ParticipantPair> expected = reference.step();
            std::set<ParticipantPair> found;
            for (const Event& event : run(scene.world, 1))
                if (event.type != EventType::end && is_emitter(event.b))
                    found.insert(pair_of(event));
            REQUIRE(found == expected);
            total += found.size();

            const std::vector<Ball> balls = scene.copy().balls;
            REQUIRE(balls.size() == reference.balls.size());
            for (std::size_t i = 0; i < balls.size(); ++i)
                REQUIRE(length(balls[i].position - reference.balls[i].position) < 1e-3);
        }
    }
    CHECK(total > 200);
}

}  // namespace
}  // namespace shapekit::test
