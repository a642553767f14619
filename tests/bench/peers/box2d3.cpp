// Box2D 3 with 4 substeps, contact events on, and otherwise its defaults.

// Box2D 2.4 has a header of the same name, which is all that a linter may find.
#if __has_include(<box2d/id.h>)

#include <box2d/box2d.h>

#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "peer.h"

namespace peer {
namespace {

b2BodyType type_of(const Body& body) {
    if (body.type == BodyType::fixed) return b2_staticBody;
    return body.type == BodyType::kinematic ? b2_kinematicBody : b2_dynamicBody;
}

class World final : public Engine {
public:
    World(const Scene& scene, int threads) {
        b2SetLogFcn(
            [](const char* message) { std::fprintf(stderr, "%s\n", message); });  // Not stdout.
        b2WorldDef def = b2DefaultWorldDef();
        def.gravity = to_point<b2Vec2>(scene.gravity);
        def.enableSleep = scene.sleep;
        def.workerCount = threads;
        world_ = b2CreateWorld(&def);
        for (const Body& body : scene.bodies) add(body, scene.shapes.at(body.shape));
    }
    ~World() override { b2DestroyWorld(world_); }

    void step(double seconds) override {
        b2World_Step(world_, narrow(seconds), 4);
        begin_contacts += b2World_GetContactEvents(world_).beginCount;
    }

    State state(std::size_t index) const override {
        const auto pose = b2Body_GetTransform(bodies_[index]);
        const b2Vec2 velocity = b2Body_GetLinearVelocity(bodies_[index]);
        return {{pose.p.x, pose.p.y}, std::atan2(pose.q.s, pose.q.c), {velocity.x, velocity.y}};
    }

private:
    void add(const Body& body, const Shape& shape) {
        b2BodyDef def = b2DefaultBodyDef();
        def.type = type_of(body);
        def.position = b2ToPos(to_point<b2Vec2>(body.start.position));
        // b2MakeRot approximates sine and cosine, which would tilt the scene.
        def.rotation = {narrow(std::cos(body.start.angle)), narrow(std::sin(body.start.angle))};
        const b2BodyId id = bodies_.emplace_back(b2CreateBody(world_, &def));

        b2ShapeDef surface = b2DefaultShapeDef();
        surface.density = narrow(body.density);
        surface.material.friction = narrow(body.friction);
        surface.material.restitution = narrow(body.restitution);
        surface.enableContactEvents = true;
        for (const Piece& piece : shape) {
            if (piece.corners.empty()) {
                const b2Circle circle{to_point<b2Vec2>(piece.centre), narrow(piece.radius)};
                b2CreateCircleShape(id, &surface, &circle);
            } else {
                const auto corners = to_points<b2Vec2>(piece.corners);
                const b2Hull hull = b2ComputeHull(corners.data(), static_cast<int>(corners.size()));
                if (hull.count == 0)
                    throw std::runtime_error("degenerate polygon in '" + body.shape + "'");
                const b2Polygon polygon = b2MakePolygon(&hull, 0);
                b2CreatePolygonShape(id, &surface, &polygon);
            }
        }
        b2Body_SetLinearVelocity(id, to_point<b2Vec2>(body.start.velocity));
        b2Body_SetAngularVelocity(id, narrow(body.angular_velocity));
    }

    b2WorldId world_;
    std::vector<b2BodyId> bodies_;
};

}  // namespace

std::unique_ptr<Engine> Engine::create(const Scene& scene, int threads) {
    return std::make_unique<World>(scene, threads);
}

}  // namespace peer

#endif
