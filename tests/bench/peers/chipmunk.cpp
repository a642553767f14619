// Chipmunk 7 with 10 iterations, and otherwise its defaults.

#include <chipmunk/chipmunk.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <stdexcept>

#include "peer.h"

namespace peer {
namespace {

// Chipmunk multiplies the two frictions and the two restitutions of a pair. To get the scene
// format's rules, shapes carry the square root of their friction, and a callback picks the larger
// restitution in scenes that have any.
class World final : public Engine {
public:
    World(const Scene& scene) : space_(new_space()) {
        cpSpaceSetGravity(space_, to_point<cpVect>(scene.gravity));
        cpSpaceSetIterations(space_, 10);
        if (scene.sleep) cpSpaceSetSleepTimeThreshold(space_, 0.5);
        cpCollisionHandler* handler = cpSpaceAddDefaultCollisionHandler(space_);
        handler->userData = &begin_contacts;
        handler->beginFunc = count_contact;
        for (const Body& body : scene.bodies) {
            add(body, scene.shapes.at(body.shape));
            if (body.restitution > 0) handler->preSolveFunc = use_larger_restitution;
        }
    }
    ~World() override {
        cpSpaceFree(space_);
        for (cpShape* shape : shapes_) cpShapeFree(shape);
        for (cpBody* body : bodies_) cpBodyFree(body);
    }

    void step(double seconds) override { cpSpaceStep(space_, seconds); }

    State state(std::size_t index) const override {
        const cpBody* body = bodies_[index];
        const cpVect position = cpBodyGetPosition(body);
        const cpVect velocity = cpBodyGetVelocity(body);
        return {{position.x, position.y}, cpBodyGetAngle(body), {velocity.x, velocity.y}};
    }

private:
    // A Chipmunk built with assertions, as Debian's is, prints a banner. Send it to stderr.
    static cpSpace* new_space() {
        const int saved_stdout = dup(STDOUT_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        cpSpace* space = cpSpaceNew();
        std::fflush(stdout);
        dup2(saved_stdout, STDOUT_FILENO);
        close(saved_stdout);
        return space;
    }

    static cpBool count_contact(cpArbiter* /*arbiter*/, cpSpace* /*space*/, cpDataPointer counter) {
        ++*static_cast<std::int64_t*>(counter);
        return cpTrue;
    }

    static cpBool use_larger_restitution(cpArbiter* arbiter, cpSpace* /*space*/,
                                         cpDataPointer /*data*/) {
        cpShape* a = nullptr;
        cpShape* b = nullptr;
        cpArbiterGetShapes(arbiter, &a, &b);
        cpArbiterSetRestitution(arbiter,
                                std::max(cpShapeGetElasticity(a), cpShapeGetElasticity(b)));
        return cpTrue;
    }

    static cpBody* new_body(BodyType type) {
        if (type == BodyType::fixed) return cpBodyNewStatic();
        return type == BodyType::kinematic ? cpBodyNewKinematic() : cpBodyNew(0, 0);
    }

    static cpShape* new_shape(cpBody* body, const Piece& piece) {
        if (piece.corners.empty())
            return cpCircleShapeNew(body, piece.radius, to_point<cpVect>(piece.centre));
        const auto corners = to_points<cpVect>(piece.corners);
        return cpPolyShapeNewRaw(body, static_cast<int>(corners.size()), corners.data(), 0);
    }

    void add(const Body& body, const Shape& shape) {
        cpBody* created = bodies_.emplace_back(cpSpaceAddBody(space_, new_body(body.type)));
        cpBodySetAngle(created, body.start.angle);
        cpBodySetPosition(created, to_point<cpVect>(body.start.position));
        for (const Piece& piece : shape) {
            cpShape* added =
                shapes_.emplace_back(cpSpaceAddShape(space_, new_shape(created, piece)));
            cpShapeSetFriction(added, std::sqrt(body.friction));
            cpShapeSetElasticity(added, body.restitution);
            if (body.type == BodyType::dynamic) cpShapeSetDensity(added, body.density);
        }
        cpBodySetVelocity(created, to_point<cpVect>(body.start.velocity));
        cpBodySetAngularVelocity(created, body.angular_velocity);
    }

    cpSpace* space_;
    std::vector<cpBody*> bodies_;
    std::vector<cpShape*> shapes_;
};

}  // namespace

std::unique_ptr<Engine> Engine::create(const Scene& scene, int threads) {
    if (threads != 1) throw std::runtime_error("this engine takes one thread");
    return std::make_unique<World>(scene);
}

}  // namespace peer
