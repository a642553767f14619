#pragma once

#include <string_view>

namespace shapekit {

/// The types and functions that every header for Box2D starts with, in C99 that is also C++.
inline constexpr std::string_view box2d_runtime = R"c(#ifndef SHAPEKIT_B2_RUNTIME
#define SHAPEKIT_B2_RUNTIME

#include <box2d/box2d.h>
#include <float.h>
#include <stdlib.h>

typedef struct ShapekitB2Surface {
    float density, friction, restitution;
    float belt_speed;
    bool is_sensor;
    b2Vec2 one_way; /* The side that is solid, in the body's frame; zero for all. */
} ShapekitB2Surface;

typedef enum ShapekitB2Kind {
    SHAPEKIT_B2_CIRCLE,  /* Its point is its centre. */
    SHAPEKIT_B2_CAPSULE, /* Its points are the centres of its caps. */
    SHAPEKIT_B2_BOX,     /* Its points are its centre, half its size, and its x axis. */
    SHAPEKIT_B2_POLYGON,
    SHAPEKIT_B2_LOOP,
    SHAPEKIT_B2_CHAIN
} ShapekitB2Kind;

typedef struct ShapekitB2Shape {
    ShapekitB2Kind kind;
    const b2Vec2* points;
    int point_count;
    float radius;
    const ShapekitB2Surface* surface;
} ShapekitB2Shape;

typedef struct ShapekitB2Body {
    const char* name; /* UTF-8. */
    b2BodyType type;
    b2Vec2 position;
    b2Rot rotation;
    b2Vec2 velocity;
    float angular_velocity, damping, angular_damping, gravity_scale;
    bool fixed_rotation;
    b2MassData mass; /* At a mass of 0, Box2D works it out. */
    b2Filter filter;
    const ShapekitB2Shape* shapes;
    int shape_count;
} ShapekitB2Body;

typedef struct ShapekitB2Joint {
    const char* name;
    b2JointType type;
    int a, b; /* -1 is the world. */
    b2Transform frame_a, frame_b;
    bool collide;
    float break_force, break_torque;
    bool has_limit;
    float lower, upper;
    bool has_motor;
    float speed, max_force;
    float hertz, damping_ratio, target;
} ShapekitB2Joint;

/* A one-way shape's userMaterialId is this mark and its side, so that userData stays yours. */
#define SHAPEKIT_B2_ONE_WAY 0x4f4e4557u

static inline uint64_t shapekit_b2_pack_side(b2Vec2 side) {
    if (side.x == 0 && side.y == 0) return 0;
    return (uint64_t)SHAPEKIT_B2_ONE_WAY << 32 | (uint64_t)(30000.5f + 30000 * side.x) << 16 |
           (uint64_t)(30000.5f + 30000 * side.y);
}

/* Whether `other`, which lies along `normal` from the shape, goes through it. */
static inline bool shapekit_b2_passes(b2ShapeId shape, b2ShapeId other, b2Vec2 normal, float depth) {
    const uint64_t id = b2Shape_GetSurfaceMaterial(shape).userMaterialId;
    if (id >> 32 != SHAPEKIT_B2_ONE_WAY) return false;
    const b2BodyId body = b2Shape_GetBody(shape);
    const b2Vec2 side = {(float)(id >> 16 & 0xffff) / 30000 - 1, (float)(id & 0xffff) / 30000 - 1};
    if (b2Dot(b2RotateVector(b2Body_GetRotation(body), side), normal) < 0.49f) return true;
    const float meter = b2GetLengthUnitsPerMeter();
    if (depth < 0.01f * meter) return false;
    /* A landing can sink in by a quarter of the body, but is not on its way up. */
    const b2Vec2 half = b2AABB_Extents(b2Shape_GetAABB(other));
    const b2Vec2 velocity =
        b2Sub(b2Body_GetLinearVelocity(b2Shape_GetBody(other)), b2Body_GetLinearVelocity(body));
    return depth > 0.5f * b2MinFloat(half.x, half.y) || b2Dot(velocity, normal) > 0.5f * meter;
}

/* One-way shapes need these two callbacks. If the world has its own, call these from them. */
static inline void shapekit_b2_pre_solve(b2ShapeId a, b2ShapeId b, b2Manifold* manifold, void* context) {
    float depth = 0;
    for (int i = 0; i < manifold->pointCount; ++i)
        depth = b2MaxFloat(depth, -manifold->points[i].separation);
    if (shapekit_b2_passes(a, b, manifold->normal, depth) ||
        shapekit_b2_passes(b, a, b2Neg(manifold->normal), depth))
        manifold->pointCount = 0;
    (void)context;
}

static inline bool shapekit_b2_pre_continuous(b2ShapeId a, b2ShapeId b, b2Pos point, b2Vec2 normal, void* context) {
    (void)point;
    (void)context;
    return !shapekit_b2_passes(a, b, normal, 0) && !shapekit_b2_passes(b, a, b2Neg(normal), 0);
}

static inline void shapekit_b2_create_shape(b2BodyId body, const ShapekitB2Shape* from, b2Filter filter) {
    const b2Vec2* points = from->points;
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = from->surface->density;
    def.material.friction = from->surface->friction;
    def.material.restitution = from->surface->restitution;
    def.material.tangentSpeed = from->surface->belt_speed;
    def.material.userMaterialId = shapekit_b2_pack_side(from->surface->one_way);
    def.enablePreSolveEvents = def.material.userMaterialId != 0;
    def.isSensor = from->surface->is_sensor;
    def.enableSensorEvents = true;
    def.updateBodyMass = false;
    def.filter = filter;
    if (from->kind == SHAPEKIT_B2_CIRCLE) {
        const b2Circle circle = {points[0], from->radius};
        b2CreateCircleShape(body, &def, &circle);
    } else if (from->kind == SHAPEKIT_B2_CAPSULE) {
        const b2Capsule capsule = {points[0], points[1], from->radius};
        b2CreateCapsuleShape(body, &def, &capsule);
    } else if (from->kind == SHAPEKIT_B2_BOX) {
        const b2Rot rotation = {points[2].x, points[2].y};
        const b2Polygon box = b2MakeOffsetBox(points[1].x, points[1].y, points[0], rotation);
        b2CreatePolygonShape(body, &def, &box);
    } else if (from->kind == SHAPEKIT_B2_POLYGON) {
        const b2Hull hull = b2ComputeHull(points, from->point_count);
        const b2Polygon polygon = b2MakePolygon(&hull, 0);
        b2CreatePolygonShape(body, &def, &polygon);
    } else {
        b2ChainDef chain = b2DefaultChainDef();
        chain.points = points;
        chain.count = from->point_count;
        chain.materials = &def.material;
        chain.materialCount = 1;
        chain.filter = filter;
        chain.isLoop = from->kind == SHAPEKIT_B2_LOOP;
        chain.enableSensorEvents = true;
        b2CreateChain(body, &chain);
    }
}

/* To make one elsewhere or of another type, pass a changed copy. */
static inline b2BodyId shapekit_b2_create_body(b2WorldId world, const ShapekitB2Body* from) {
    b2BodyDef def = b2DefaultBodyDef();
    def.name = from->name;
    def.type = from->type;
    def.position = b2ToPos(from->position);
    def.rotation = from->rotation;
    def.linearDamping = from->damping;
    def.angularDamping = from->angular_damping;
    def.gravityScale = from->gravity_scale;
    def.motionLocks.angularZ = from->fixed_rotation;
    const b2BodyId body = b2CreateBody(world, &def);
    for (int i = 0; i < from->shape_count; ++i)
        shapekit_b2_create_shape(body, from->shapes + i, from->filter);
    b2Body_ApplyMassFromShapes(body);
    b2MassData mass = from->mass;
    if (from->type != b2_dynamicBody) mass.mass = mass.rotationalInertia = 0;
    if (from->mass.mass > 0) b2Body_SetMassData(body, mass);
    b2Body_SetLinearVelocity(body, from->velocity);
    b2Body_SetAngularVelocity(body, from->angular_velocity);
    return body;
}

#define SHAPEKIT_B2_DRIVE(Type, least, most, force) \
    b2##Type##JointDef def = b2Default##Type##JointDef(); \
    def.base = base; \
    def.enableSpring = from->hertz > 0; \
    def.hertz = from->hertz; \
    def.dampingRatio = from->damping_ratio; \
    def.enableLimit = from->has_limit; \
    def.least = from->has_limit ? from->lower : def.least; \
    def.most = from->has_limit ? from->upper : def.most; \
    def.enableMotor = from->has_motor; \
    def.motorSpeed = from->speed; \
    def.force = from->max_force

static inline b2JointId shapekit_b2_create_joint(b2WorldId world, const ShapekitB2Joint* from, b2BodyId a, b2BodyId b) {
    b2FilterJointDef filter = b2DefaultFilterJointDef();
    b2JointDef base = filter.base;
    base.bodyIdA = a;
    base.bodyIdB = b;
    base.localFrameA = from->frame_a;
    base.localFrameB = from->frame_b;
    base.collideConnected = from->collide;
    base.forceThreshold = from->break_force > 0 ? from->break_force : FLT_MAX;
    base.torqueThreshold = from->break_torque > 0 ? from->break_torque : FLT_MAX;
    if (from->type == b2_revoluteJoint) {
        SHAPEKIT_B2_DRIVE(Revolute, lowerAngle, upperAngle, maxMotorTorque);
        def.targetAngle = from->target;
        return b2CreateRevoluteJoint(world, &def);
    }
    if (from->type == b2_distanceJoint) {
        SHAPEKIT_B2_DRIVE(Distance, minLength, maxLength, maxMotorForce);
        def.enableSpring = def.enableSpring || def.enableLimit || def.enableMotor;
        def.length = from->target;
        return b2CreateDistanceJoint(world, &def);
    }
    if (from->type == b2_prismaticJoint) {
        SHAPEKIT_B2_DRIVE(Prismatic, lowerTranslation, upperTranslation, maxMotorForce);
        def.targetTranslation = from->target;
        return b2CreatePrismaticJoint(world, &def);
    }
    if (from->type == b2_wheelJoint) {
        SHAPEKIT_B2_DRIVE(Wheel, lowerTranslation, upperTranslation, maxMotorTorque);
        return b2CreateWheelJoint(world, &def);
    }
    if (from->type == b2_weldJoint) {
        b2WeldJointDef def = b2DefaultWeldJointDef();
        def.base = base;
        def.angularHertz = from->hertz;
        def.angularDampingRatio = from->damping_ratio;
        return b2CreateWeldJoint(world, &def);
    }
    filter.base = base;
    return b2CreateFilterJoint(world, &filter);
}

/* Either array of ids may be NULL. Says whether there was memory enough. */
static inline bool shapekit_b2_create(b2WorldId world, const ShapekitB2Body* bodies, int body_count,
                                      const ShapekitB2Joint* joints, int joint_count,
                                      b2BodyId* body_ids, b2JointId* joint_ids) {
    b2BodyId* ids = body_ids ? body_ids : (b2BodyId*)calloc((size_t)body_count + 1, sizeof *ids);
    b2BodyId ground = b2_nullBodyId;
    if (!ids) return false;
    for (int i = 0; i < body_count; ++i) ids[i] = shapekit_b2_create_body(world, bodies + i);
    for (int i = 0; i < joint_count; ++i) {
        const ShapekitB2Joint* joint = joints + i;
        const b2BodyDef def = b2DefaultBodyDef();
        if (joint->a < 0 && B2_IS_NULL(ground)) ground = b2CreateBody(world, &def);
        const b2JointId id =
            shapekit_b2_create_joint(world, joint, joint->a < 0 ? ground : ids[joint->a], ids[joint->b]);
        if (joint_ids) joint_ids[i] = id;
    }
    if (!body_ids) free(ids);
    return true;
}

/* Call this after each step, for joints to break. */
static inline void shapekit_b2_break_joints(b2WorldId world) {
    const b2JointEvents events = b2World_GetJointEvents(world);
    for (int i = 0; i < events.count; ++i) {
        if (b2Joint_IsValid(events.jointEvents[i].jointId)) b2DestroyJoint(events.jointEvents[i].jointId);
    }
}

#endif
)c";

}  // namespace shapekit
