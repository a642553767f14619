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

using Ends = std::pair<b2BodyId, b2BodyId>;

template <class Def>
Def between(Def def, const Joint& joint, Ends ends) {
    const b2Vec2 axis = b2Normalize(to_point<b2Vec2>(joint.axis));
    const auto frame = [&](b2BodyId body, Vec anchor) {
        return b2Transform{b2Body_GetLocalPoint(body, b2ToPos(to_point<b2Vec2>(anchor))),
                           b2InvMulRot(b2Body_GetRotation(body), {axis.x, axis.y})};
    };
    std::tie(def.base.bodyIdA, def.base.bodyIdB) = ends;
    def.base.localFrameA = frame(ends.first, joint.anchor_a);
    def.base.localFrameB = frame(ends.second, joint.anchor_b);
    return def;
}

template <class Def>
Def driven(Def def, const Joint& joint, float Def::* lower, float Def::* upper,
           float Def::* max_force) {
    const auto take = [&](const std::optional<Vec>& given, float& first, float& second) {
        if (given) std::tie(first, second) = std::pair(narrow(given->x), narrow(given->y));
        return given.has_value();
    };
    def.enableLimit = take(joint.limits, def.*lower, def.*upper);
    def.enableMotor = take(joint.motor, def.motorSpeed, def.*max_force);
    def.enableSpring = take(joint.spring, def.hertz, def.dampingRatio);
    return def;
}

b2JointId create_joint(b2WorldId world, const Joint& joint, Ends ends) {
    if (joint.type == "revolute") {
        using Def = b2RevoluteJointDef;
        const Def def = driven(between(b2DefaultRevoluteJointDef(), joint, ends), joint,
                               &Def::lowerAngle, &Def::upperAngle, &Def::maxMotorTorque);
        return b2CreateRevoluteJoint(world, &def);
    }
    if (joint.type == "prismatic") {
        using Def = b2PrismaticJointDef;
        const Def def = driven(between(b2DefaultPrismaticJointDef(), joint, ends), joint,
                               &Def::lowerTranslation, &Def::upperTranslation, &Def::maxMotorForce);
        return b2CreatePrismaticJoint(world, &def);
    }
    if (joint.type == "wheel") {
        using Def = b2WheelJointDef;
        const Def def =
            driven(between(b2DefaultWheelJointDef(), joint, ends), joint, &Def::lowerTranslation,
                   &Def::upperTranslation, &Def::maxMotorTorque);
        return b2CreateWheelJoint(world, &def);
    }
    if (joint.type == "distance") {
        using Def = b2DistanceJointDef;
        Def def = driven(between(b2DefaultDistanceJointDef(), joint, ends), joint, &Def::minLength,
                         &Def::maxLength, &Def::maxMotorForce);
        def.length = b2Distance(to_point<b2Vec2>(joint.anchor_a), to_point<b2Vec2>(joint.anchor_b));
        def.enableSpring |= def.enableLimit;  // Its rope is a spring of 0 Hz with limits.
        return b2CreateDistanceJoint(world, &def);
    }
    if (joint.type != "weld") throw std::runtime_error("unknown joint type '" + joint.type + "'");
    const b2WeldJointDef def = between(b2DefaultWeldJointDef(), joint, ends);
    return b2CreateWeldJoint(world, &def);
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
        if (!scene.joints.empty()) add_joints(scene);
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

    std::optional<double> worst_joint_error() const override {
        float worst = 0;
        for (const b2JointId id : joints_) worst = std::max(worst, b2Joint_GetLinearSeparation(id));
        return worst;
    }

private:
    void add_joints(const Scene& scene) {
        const b2BodyDef ground = b2DefaultBodyDef();
        std::map<std::string, b2BodyId> ids{{"", b2CreateBody(world_, &ground)}};
        for (std::size_t i = 0; i < bodies_.size(); ++i) ids[scene.bodies[i].name] = bodies_[i];
        for (const Joint& joint : scene.joints)
            joints_.push_back(create_joint(world_, joint, {ids.at(joint.a), ids.at(joint.b)}));
    }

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
    std::vector<b2JointId> joints_;
};

}  // namespace

std::unique_ptr<Engine> Engine::create(const Scene& scene, int threads) {
    return std::make_unique<World>(scene, threads);
}

}  // namespace peer

#endif
