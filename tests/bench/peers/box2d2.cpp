// Box2D 2.4 with 8 velocity and 3 position iterations, and otherwise its defaults.

#include <box2d/box2d.h>

#include <stdexcept>

#include "peer.h"

namespace peer {
namespace {

b2BodyType type_of(const Body& body) {
    if (body.type == BodyType::fixed) return b2_staticBody;
    return body.type == BodyType::kinematic ? b2_kinematicBody : b2_dynamicBody;
}

// NOLINTNEXTLINE(misc-multiple-inheritance): Box2D's listener is an interface with defaults.
class World final : public Engine, private b2ContactListener {
public:
    World(const Scene& scene) : world_(to_point<b2Vec2>(scene.gravity)) {
        world_.SetAllowSleeping(scene.sleep);
        world_.SetContactListener(this);
        for (const Body& body : scene.bodies) add(body, scene.shapes.at(body.shape));
    }

    void step(double seconds) override { world_.Step(narrow(seconds), 8, 3); }

    State state(std::size_t index) const override {
        const b2Body& body = *bodies_[index];
        const b2Vec2 position = body.GetPosition();
        const b2Vec2 velocity = body.GetLinearVelocity();
        return {{position.x, position.y}, body.GetAngle(), {velocity.x, velocity.y}};
    }

private:
    void BeginContact(b2Contact* /*contact*/) override { ++begin_contacts; }

    void add(const Body& body, const Shape& shape) {
        b2BodyDef def;
        def.type = type_of(body);
        def.position = to_point<b2Vec2>(body.start.position);
        def.angle = narrow(body.start.angle);
        b2Body* created = bodies_.emplace_back(world_.CreateBody(&def));

        for (const Piece& piece : shape) {
            b2CircleShape circle;
            b2PolygonShape polygon;
            b2FixtureDef fixture;
            fixture.density = narrow(body.density);
            fixture.friction = narrow(body.friction);
            fixture.restitution = narrow(body.restitution);
            if (piece.corners.empty()) {
                circle.m_p = to_point<b2Vec2>(piece.centre);
                circle.m_radius = narrow(piece.radius);
                fixture.shape = &circle;
            } else {
                const auto corners = to_points<b2Vec2>(piece.corners);
                polygon.Set(corners.data(), static_cast<int>(corners.size()));
                fixture.shape = &polygon;
            }
            created->CreateFixture(&fixture);
        }
        created->SetLinearVelocity(to_point<b2Vec2>(body.start.velocity));
        created->SetAngularVelocity(narrow(body.angular_velocity));
    }

    b2World world_;
    std::vector<b2Body*> bodies_;
};

}  // namespace

std::unique_ptr<Engine> Engine::create(const Scene& scene, int threads) {
    if (threads != 1) throw std::runtime_error("this engine takes one thread");
    return std::make_unique<World>(scene);
}

}  // namespace peer
