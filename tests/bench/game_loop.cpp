// Times a world's queries beside Box2D 3's, and its snapshots beside its step, on one thread.
//
//     bench_game_loop [BODIES [QUERIES]]

#include <fmt/core.h>
#include <shapekit/world.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <random>
#include <string>

// Box2D 2.4 has a header of the same name, which is all that a linter may find.
#if defined(WITH_BOX2D3) && __has_include(<box2d/id.h>)
#include <box2d/box2d.h>
#define HAS_PEER
#endif

namespace {

using namespace shapekit;

/// In milliseconds: the median of seven.
double time_of(const auto& work) {
    std::array<double, 7> times{};
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        work();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                   .count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

Compound square(double half) {
    return *Compound::from_pieces({{{{-half, -half}, {half, -half}, {half, half}, {-half, half}}}});
}

/// Unit boxes and balls in turn, scattered 3 m apart, with lines of up to 28 m among them.
struct Field {
    Field(int bodies, int queries) {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> any(-1, 1);
        const int columns = static_cast<int>(std::ceil(std::sqrt(bodies)));
        for (int i = 0; i < bodies; ++i) {
            const int row = i / columns;
            poses.push_back({{3 * (i % columns) + 0.7 * any(random), 3 * row + 0.7 * any(random)},
                             3 * any(random)});
        }
        for (int i = 0; i < queries; ++i)
            lines.push_back({1.5 * columns * Vec2{1 + any(random), 1 + any(random)},
                             20 * Vec2{any(random), any(random)}});
    }

    /// The time for all the lines, and the sum of what `ask` counts.
    std::pair<double, std::size_t> measure(const auto& ask) const {
        std::size_t found = 0;
        const double time = time_of([&] {
            found = 0;
            for (const auto& [origin, move] : lines) found += ask(origin, move);
        });
        return {time, found};
    }

    std::vector<Pose> poses;
    std::vector<std::array<Vec2, 2>> lines;
};

void show(std::string_view what, std::pair<double, std::size_t> result) {
    fmt::print("  {:<44}{:10.2f} ms{:10} found\n", what, result.first, result.second);
}

constexpr double half_box = 2;

void time_queries(const Field& field, BodyType type) {
    World world = *World::create({.gravity = Vec2{}});
    const std::array shapes{square(0.5), *Compound::from_pieces({{.radius = 0.5}})};
    for (const Pose& pose : field.poses)
        *world.add({.shape = shapes[world.body_count() % 2], .type = type, .pose = pose});
    (void)world.step();
    show("rays", field.measure([&](Vec2 origin, Vec2 move) {
        return world.cast_ray(origin, move) ? 1U : 0U;
    }));
    const Vec2 half{half_box, half_box};
    show("boxes", field.measure([&](Vec2 at, Vec2) {
        return world.bodies_in({at - half, at + half}).size();
    }));
    const Compound box = square(half_box);
    show("boxes as shapes",
         field.measure([&](Vec2 at, Vec2) { return world.bodies_in(box, {at}).size(); }));
}

#ifdef HAS_PEER
b2Vec2 narrow(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

void time_peer_queries(const Field& field, BodyType type) {
    b2WorldDef settings = b2DefaultWorldDef();
    settings.gravity = {};
    const b2WorldId world = b2CreateWorld(&settings);
    const b2ShapeDef surface = b2DefaultShapeDef();
    const b2Polygon crate = b2MakeSquare(0.5f);
    const b2Circle ball{{}, 0.5f};
    for (std::size_t i = 0; i < field.poses.size(); ++i) {
        b2BodyDef body = b2DefaultBodyDef();
        body.type = type == BodyType::fixed ? b2_staticBody : b2_dynamicBody;
        body.position = b2ToPos(narrow(field.poses[i].position));
        body.rotation = b2MakeRot(static_cast<float>(field.poses[i].angle));
        const b2BodyId id = b2CreateBody(world, &body);
        i % 2 == 0 ? b2CreatePolygonShape(id, &surface, &crate)
                   : b2CreateCircleShape(id, &surface, &ball);
    }
    b2World_RebuildStaticTree(world);
    b2World_Step(world, 1 / 60.0f, 4);
    const b2QueryFilter all = b2DefaultQueryFilter();
    show("Box2D 3: rays, but for starts inside", field.measure([&](Vec2 origin, Vec2 move) {
        return b2World_CastRayClosest(world, b2ToPos(narrow(origin)), narrow(move), all).hit ? 1U
                                                                                             : 0U;
    }));
    const auto count = [](b2ShapeId, void* found) {
        return ++*static_cast<std::size_t*>(found) > 0;
    };
    const b2Polygon box = b2MakeSquare(half_box);
    const b2ShapeProxy proxy = b2MakeProxy(box.vertices, box.count, 0);
    show("Box2D 3: boxes", field.measure([&](Vec2 at, Vec2) {
        std::size_t found = 0;
        b2World_OverlapShape(world, b2ToPos(narrow(at)), &proxy, all, count, &found);
        return found;
    }));
    show("Box2D 3: boxes against loose bounds only", field.measure([&](Vec2 at, Vec2) {
        std::size_t found = 0;
        b2World_OverlapAABB(world, b2ToPos(narrow(at)), {box.vertices[0], box.vertices[2]}, all,
                            count, &found);
        return found;
    }));
    b2DestroyWorld(world);
}
#else
void time_peer_queries(const Field& /*field*/, BodyType /*type*/) {
    fmt::print("  Box2D 3 is not installed\n");
}
#endif

/// Crates in stacks of ten, which never sleep, on a floor of tiles.
void time_snapshots(int crates, int tiles) {
    World world = *World::create({.sleep = false});
    const Compound crate = square(0.5);
    for (int i = 0; i < tiles; ++i)
        *world.add({.shape = crate, .type = BodyType::fixed, .pose = {{1.0 * i, -0.5}}});
    for (int i = 0; i < crates; ++i) {
        const int stack = i / 10;
        *world.add({.shape = crate, .pose = {{2.0 * stack, 0.5 + i % 10}}});
    }
    for (int i = 0; i < 60; ++i) (void)world.step();
    const double step = time_of([&] { (void)world.step(); });
    const double both = time_of([&] { (void)world.restore(world.snapshot()); });
    fmt::print("{:7} crates on {:7} tiles: a step {:.4f} ms, a snapshot and a restore {:.4f} ms\n",
               crates, tiles, step, both);
}

}  // namespace

int main(int count, char** words) {
    const int bodies = count > 1 ? std::stoi(words[1]) : 10'000;
    const Field field(bodies, count > 2 ? std::stoi(words[2]) : 100'000);
    for (const BodyType type : {BodyType::fixed, BodyType::dynamic}) {
        fmt::print("{} queries into {} {} bodies\n", field.lines.size(), bodies,
                   type == BodyType::fixed ? "fixed" : "dynamic");
        time_queries(field, type);
        time_peer_queries(field, type);
    }
    time_snapshots(bodies, bodies / 5);
    time_snapshots(100, 100);
    time_snapshots(100, 10 * bodies);
}
