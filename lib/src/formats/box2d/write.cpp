#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "formats/box2d/runtime.h"
#include "formats/export/blueprint.h"
#include "formats/export/c_text.h"
#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "geometry/vector.h"

// A header for Box2D 3: tables, and the functions of `box2d_runtime` that build from them.

namespace shapekit {
namespace {

constexpr std::string_view box2d_functions = R"(
/* A world with the level's gravity. Box2D's length unit is global, and is set here. */
static inline b2WorldId {name}_create_world(void) {{
    b2SetLengthUnitsPerMeter({meter});
    b2WorldDef def = b2DefaultWorldDef();
    const b2Vec2 gravity = {gravity};
    def.gravity = gravity;
    def.enableSleep = {sleep};
    return b2CreateWorld(&def);
}}

/* Builds the bodies and joints. Each array takes their ids, or is NULL. */
static inline bool {name}_create(b2WorldId world, b2BodyId* bodies, b2JointId* joints) {{
{callbacks}    return shapekit_b2_create(world, {bodies}, {macro}_BODY_COUNT, {joints}, {macro}_JOINT_COUNT, bodies, joints);
}}
)";

/// Box2D's own sine and cosine are good to three digits.
std::string c_rotation(double angle) { return c_point(Rotation::of(angle)({1, 0})); }

std::string c_frame(const EngineBody& body, Vec2 anchor, double angle) {
    return fmt::format("{{{}, {}}}", c_point(body.to_local(anchor)),
                       c_rotation(angle - body.settings.pose.angle));
}

class Box2dWriter {
public:
    Box2dWriter(const Blueprint& level, Exported& out)
        : level_(level),
          out_(out),
          name_(lower_case(symbol(level.options.name))),
          macro_(c_macro_name(name_)) {
        for (const char* taken : {"BODY_COUNT", "JOINT_COUNT"}) macro_names_.claim(taken);
    }

    void write() {
        for (const EngineBody& body : level_.bodies) add_body(body);
        for (const JointSettings& joint : level_.joints) add_joint(joint);
        for (const auto& [a, b] : level_.apart) add_joint({.a = a, .b = b}, "b2_filterJoint");
        for (const auto& [name, position] : level_.points) define("POINT", name, c_point(position));
        std::string& text = out_.content;
        text = fmt::format(
            "/* Bodies and joints for Box2D 3, written by shapekit. y points {0}. */\n"
            "#ifndef SHAPEKIT_B2_LEVEL_{1}\n#define SHAPEKIT_B2_LEVEL_{1}\n\n{2}\n"
            "#define {1}_TIME_STEP {3}\n#define {1}_BODY_COUNT {4}\n#define {1}_JOINT_COUNT {5}\n\n"
            "/* Places in the arrays of bodies and joints. */\n{6}",
            level_.y_axis == YAxis::up ? "up" : "down", macro_, box2d_runtime,
            c_float(1 / level_.world.rate.value_or(60)), level_.bodies.size(), joint_count_,
            macros_);
        for (const CArray* array : {&points_, &surfaces_, &shapes_, &bodies_, &joints_})
            text += array->definition();
        text += functions() + "\n#endif\n";
    }

private:
    std::string functions() const {
        using fmt::arg;
        return fmt::format(
            fmt::runtime(box2d_functions), arg("name", name_), arg("macro", macro_),
            arg("meter", c_float(level_.meter())), arg("gravity", c_point(level_.gravity)),
            arg("sleep", level_.world.sleep), arg("bodies", bodies_.pointer()),
            arg("joints", joints_.pointer()),
            arg("callbacks", has_one_way_
                                 ? "    b2World_SetPreSolveCallback(world, shapekit_b2_pre_solve, "
                                   "shapekit_b2_pre_continuous, NULL);\n"
                                 : ""));
    }

    void define(std::string_view kind, std::string_view name, const auto& value) {
        const std::string word = macro_names_.claim(fmt::format("{}_{}", kind, c_macro_name(name)));
        macros_ += fmt::format("#define {}_{} {}\n", macro_, word, value);
    }

    std::string surface_pointer(const EngineBody& body, const PartSurface& surface) {
        const bool is_one_way = surface.one_way != Vec2{} && !surface.sensor;
        has_one_way_ = has_one_way_ || is_one_way;
        if (surface.one_way != Vec2{} && surface.sensor) out_.lose("one-way sensor side");
        return surfaces_.add(
            fmt::format("    {{{}, {}, {}, {}, {}, {}}},\n", c_float(surface.density),
                        c_float(surface.friction), c_float(surface.restitution),
                        c_float(belt_speed(surface.velocity, level_.up_in(body))), surface.sensor,
                        c_point(is_one_way ? surface.one_way : Vec2{})),
            1);
    }

    std::string shape_row(const EngineBody& body, Part part) {
        constexpr auto kinds = std::to_array<std::string_view>(
            {"CIRCLE", "CAPSULE", "BOX", "POLYGON", "LOOP", "CHAIN"});
        // Box2D refuses a capsule that is this short, and a loop of three points.
        if (part.is_round() && part.size.y - part.size.x < 0.0051 * level_.meter())
            part.kind = PartKind::circle;
        Ring& points = part.points;
        if (part.kind == PartKind::loop && points.size() == 3)
            points.push_back((points.front() + points.back()) / 2);
        if (part.kind == PartKind::circle) points = {part.pose.position};
        if (part.kind == PartKind::box)
            points = {part.pose.position, part.size / 2, Rotation::of(part.pose.angle)({1, 0})};
        std::string row = "   ";
        for (const Vec2 point : points) row += fmt::format(" {},", c_point(point));
        return fmt::format("    {{SHAPEKIT_B2_{}, {}, {}, {}, {}}},\n",
                           kinds.at(static_cast<std::size_t>(part.kind)),
                           points_.add(row + '\n', points.size()), points.size(),
                           c_float(part.is_round() ? part.radius() : 0),
                           surface_pointer(body, part.surface));
    }

    void add_body(const EngineBody& body) {
        constexpr auto types = std::to_array<std::string_view>({"static", "kinematic", "dynamic"});
        const BodySettings& own = body.settings;
        std::string rows;
        for (const Part& part : body.parts) rows += shape_row(body, part);
        define("BODY", own.name, &body - level_.bodies.data());
        bodies_.append(
            fmt::format("    {{{}, b2_{}Body, {}, {}, {}, {}, {}, {}, {}, {},\n"
                        "     {{{}, {}, {}}}, {{{:#x}, {:#x}, {}}}, {}, {}}},\n",
                        c_string(own.name), types.at(static_cast<std::size_t>(own.type)),
                        c_point(own.pose.position), c_rotation(own.pose.angle),
                        c_point(own.velocity), c_float(own.angular_velocity), c_float(own.damping),
                        c_float(own.angular_damping), c_float(own.gravity_scale),
                        own.fixed_rotation, c_float(body.mass), c_point(body.center),
                        c_float(body.inertia), own.filter.belongs_to, own.filter.collides_with,
                        body.group, shapes_.add(rows, body.parts.size()), body.parts.size()),
            1);
    }

    /// Box2D's wheels and welds have springs that rest at 0, and its angles stay within a turn.
    JointSettings expressible(JointSettings joint) {
        constexpr double widest = 0.99 * std::numbers::pi;
        const double target = joint.spring ? joint.spring->target.value_or(0) : 0;
        if (joint.type == JointType::wheel) {
            joint.anchor_a += target * joint.axis;
            if (joint.limits)
                joint.limits = {joint.limits->lower - target, joint.limits->upper - target};
        }
        if (joint.type == JointType::revolute && joint.limits) {
            const JointLimits given = *joint.limits;
            joint.limits = {std::clamp(given.lower, -widest, widest),
                            std::clamp(given.upper, -widest, widest)};
            if (joint.limits != given)
                out_.lose("joint limit", 1, "Box2D's reach just under half a turn each way");
        }
        return joint;
    }

    void add_joint(const JointSettings& given, std::string_view type = {}) {
        constexpr auto types =
            std::to_array<std::string_view>({"b2_revoluteJoint", "b2_distanceJoint",
                                             "b2_prismaticJoint", "b2_wheelJoint", "b2_weldJoint"});
        const JointSettings joint = expressible(given);
        const JointLimits limits = joint.limits.value_or(JointLimits{});
        const JointMotor motor = joint.motor.value_or(JointMotor{});
        const JointSpring spring = joint.spring.value_or(JointSpring{});
        const double angle = portable::atan2(joint.axis.y, joint.axis.x);
        const double target = joint.type == JointType::distance
                                  ? std::max(joint.length.value_or(0), 0.005 * level_.meter())
                                  : spring.target.value_or(0);
        if (!joint.name.empty()) define("JOINT", joint.name, joint_count_);
        ++joint_count_;
        joints_.append(
            fmt::format("    {{{}, {}, {}, {}, {}, {},\n     {}, {}, {}, {}, {}, {}, {}, {}, {}, "
                        "{}, {}, {}}},\n",
                        c_string(joint.name),
                        type.empty() ? types.at(static_cast<std::size_t>(joint.type)) : type,
                        joint.a ? std::int64_t{*joint.a} : -1, joint.b,
                        c_frame(level_.body_a(joint), joint.anchor_a,
                                angle + (joint.type == JointType::weld ? target : 0)),
                        c_frame(level_.bodies[joint.b], joint.anchor_b, angle), joint.collide,
                        c_float(joint.break_force.value_or(0)),
                        c_float(joint.break_torque.value_or(0)), joint.limits.has_value(),
                        c_float(limits.lower), c_float(limits.upper), joint.motor.has_value(),
                        c_float(motor.speed), c_float(motor.max_force), c_float(spring.hertz),
                        c_float(spring.damping_ratio), c_float(target)),
            1);
    }

    const Blueprint& level_;
    Exported& out_;
    std::string name_;
    std::string macro_;
    CArray points_{"static const b2Vec2", name_ + "_points"};
    CArray surfaces_{"static const ShapekitB2Surface", name_ + "_surfaces"};
    CArray shapes_{"static const ShapekitB2Shape", name_ + "_shapes"};
    CArray bodies_{"static const ShapekitB2Body", name_ + "_bodies"};
    CArray joints_{"static const ShapekitB2Joint", name_ + "_joints"};
    NameClaims macro_names_;
    std::string macros_;
    std::size_t joint_count_ = 0;
    bool has_one_way_ = false;
};

}  // namespace

Result<void> write_box2d(const Blueprint& level, Exported& out) {
    Box2dWriter(level, out).write();
    return {};
}

}  // namespace shapekit
