#include <fmt/core.h>

#include <array>

#include "formats/export/blueprint.h"
#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "formats/love/runtime.h"

// A Lua module for LOVE 11: tables, and the functions of `love_runtime` that build from them.

namespace shapekit {
namespace {

std::string lua_value(double value) { return plain_number(value); }
std::string lua_value(bool value) { return value ? "true" : "false"; }
std::string lua_value(const Ring& points) { return "{ " + coordinates(points, ", ", ", ") + " }"; }
std::string lua_value(Vec2 point) { return lua_value(Ring{point}); }

std::string lua_value(const std::string& text) {
    std::string literal = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool is_plain = byte >= ' ' && byte != 0x7f && c != '"' && c != '\\';
        literal += is_plain ? std::string(1, c) : fmt::format("\\{:03}", byte);
    }
    return literal + '"';
}

class LuaTable {
public:
    LuaTable& add(std::string_view key, const auto& value) {
        fields_ += fmt::format("{}{} = {}", fields_.empty() ? "" : ", ", key, lua_value(value));
        return *this;
    }

    template <class T>
    LuaTable& add_unless(std::string_view key, const T& value, const T& usual = {}) {
        return value == usual ? *this : add(key, value);
    }

    LuaTable& add_place(Vec2 point) { return add("x", point.x).add("y", point.y); }

    std::string text() const { return "{ " + fields_ + " }"; }

private:
    std::string fields_;
};

class LoveWriter {
public:
    LoveWriter(const Blueprint& level, Exported& out) : level_(level), out_(out) {}

    void write() {
        for (const EngineBody& body : level_.bodies) add_body(body);
        for (const JointSettings& joint : level_.joints) add_joint(joint);
        for (const auto& [a, b] : level_.apart)
            add_row("joint", joint_of({.a = a, .b = b}, "apart"));
        for (const auto& [name, position] : level_.points)
            add_row("point", LuaTable().add("name", name).add_place(position));
        if (level_.meter() < 1) out_.lose("length unit", 1, "LOVE's meter is at least 1 unit");
        out_.content = fmt::format(
            "-- Bodies and joints for love.physics, written by shapekit. y points down.\n"
            "local level = {{\n  meter = {},\n  gravity = {},\n  timeStep = 1 / {},\n  sleep = "
            "{},\n"
            "  needsPreSolve = {},\n  bodies = {{}},\n  joints = {{}},\n  points = "
            "{{}},\n}}\n{}{}{}{}",
            lua_value(std::max(level_.meter(), 1.0)), lua_value(level_.gravity),
            level_.world.rate.value_or(60), level_.world.sleep, needs_pre_solve_, love_preamble,
            rows_, row_count_ > rows_in_function ? "end)()\n" : "", love_runtime);
    }

private:
    /// A function of LuaJIT's can have 65,536 constants.
    static constexpr std::size_t rows_in_function = 4000;

    void add_row(std::string_view function, const LuaTable& table) {
        if (row_count_ > 0 && row_count_ % rows_in_function == 0)
            rows_ += row_count_ == rows_in_function ? ";(function()\n" : "end)();(function()\n";
        ++row_count_;
        rows_ += fmt::format("{} {}\n", function, table.text());
    }

    void add_shape(const Part& part) {
        const Ring& points = part.points;
        LuaTable table;
        if (part.kind == PartKind::circle) {
            table.add_place(part.pose.position).add("radius", part.radius());
        } else if (part.kind == PartKind::box) {
            table.add_place(part.pose.position).add("width", part.size.x);
            table.add("height", part.size.y).add("angle", part.pose.angle);
        } else if (part.kind == PartKind::chain) {
            table.add("chain", Ring(points.begin() + 1, points.end() - 1));
            table.add("before", points.front()).add("after", points.back());
        } else {
            table.add(part.kind == PartKind::loop ? "loop" : "polygon", points);
        }
        const PartSurface& surface = part.surface;
        table.add("density", surface.density).add("friction", surface.friction);
        table.add("restitution", surface.restitution).add_unless("sensor", surface.sensor);
        if (surface.sensor && surface.one_way != Vec2{}) out_.lose("one-way sensor side");
        if (!surface.sensor) {
            table.add_unless("oneWay", surface.one_way).add_unless("belt", surface.velocity);
            needs_pre_solve_ |= surface.one_way != Vec2{} || surface.velocity != Vec2{};
        }
        add_row("  shape", table);
    }

    void add_body(const EngineBody& body) {
        constexpr auto types = std::to_array<const char*>({"static", "kinematic", "dynamic"});
        constexpr int least_group = -32768;
        const BodySettings& own = body.settings;
        LuaTable table;
        table.add("name", own.name);
        table.add("type", std::string(types.at(static_cast<std::size_t>(own.type))));
        table.add_place(own.pose.position).add("angle", own.pose.angle);
        if (body.is_dynamic() && body.mass > 0)
            table.add("mass", body.mass).add("center", body.center).add("inertia", body.inertia);
        table.add_unless("velocity", own.velocity);
        table.add_unless("angularVelocity", own.angular_velocity);
        table.add_unless("damping", own.damping).add_unless("angularDamping", own.angular_damping);
        table.add_unless("gravityScale", own.gravity_scale, 1.0);
        table.add_unless("fixedRotation", own.fixed_rotation);
        table.add("categories", 1.0 * own.filter.belongs_to);
        table.add("mask", 1.0 * own.filter.collides_with);
        if (body.group >= least_group) table.add_unless("group", 1.0 * body.group);
        if (body.group < least_group) out_.lose("filter table");
        if (!body.is_dynamic() && own.angular_velocity != 0 && body.center != Vec2{})
            out_.lose("kinematic pivot", 1, "in LOVE such a body turns about its origin");
        add_row("body", table);
        for (const Part& part : without_capsules(body.parts)) add_shape(part);
    }

    static LuaTable joint_of(const JointSettings& joint, const std::string& type) {
        LuaTable table;
        table.add("type", type);
        if (joint.a) table.add("a", *joint.a + 1.0);
        table.add("b", joint.b + 1.0).add("anchors", Ring{joint.anchor_a, joint.anchor_b});
        if (type == "prismatic" || type == "wheel") table.add("axis", joint.axis);
        return table.add_unless("collide", joint.collide);
    }

    /// A weld, a wheel or a distance joint, whichever has the spring that the joint needs.
    static LuaTable sprung(JointSettings joint) {
        const JointSpring spring = joint.spring.value_or(JointSpring{});
        const double target = spring.target.value_or(0);
        LuaTable table;
        if (joint.type == JointType::distance) {
            table = joint_of(joint, "distance").add("length", joint.length.value_or(0));
        } else if (joint.type == JointType::revolute || joint.type == JointType::weld) {
            table = joint_of(joint, "weld").add("angle", target);
        } else {
            joint.anchor_a += target * joint.axis;
            table = joint_of(joint, "wheel");
        }
        return table.add_unless("hertz", spring.hertz)
            .add_unless("dampingRatio", spring.damping_ratio);
    }

    /// LOVE's joints that together do what this one does.
    std::vector<LuaTable> tables_of(const JointSettings& joint) {
        const JointLimits limits = joint.limits.value_or(JointLimits{});
        std::vector<LuaTable> tables;
        if (joint.type == JointType::distance) {
            if (joint.spring || (!joint.limits && !joint.motor)) tables.push_back(sprung(joint));
            if (joint.limits) tables.push_back(joint_of(joint, "rope").add("length", limits.upper));
            if (tables.empty()) tables.push_back(joint_of(joint, "apart"));
            if (limits.lower > 0) out_.lose("joint limit", 1, "LOVE's wheels and ropes lack it");
            if (joint.motor) out_.lose("joint motor", 1, "LOVE's distance joints have none");
            return tables;
        }
        if (joint.type == JointType::weld || joint.type == JointType::wheel) {
            tables.push_back(sprung(joint));
            if (joint.limits) out_.lose("joint limit", 1, "LOVE's wheels and ropes lack it");
        } else {
            tables.push_back(
                joint_of(joint, joint.type == JointType::revolute ? "revolute" : "prismatic"));
            if (joint.limits) tables[0].add("limits", Vec2{limits.lower, limits.upper});
            if (joint.spring) tables.push_back(sprung(joint));
        }
        if (joint.motor)
            tables[0].add("speed", joint.motor->speed).add("maxForce", joint.motor->max_force);
        return tables;
    }

    void add_joint(const JointSettings& joint) {
        std::vector<LuaTable> tables = tables_of(joint);
        LuaTable& first = tables.front();
        first.add_unless("name", joint.name);
        first.add_unless("helpers", static_cast<double>(tables.size() - 1));
        first.add_unless("breakForce", joint.break_force.value_or(0));
        first.add_unless("breakTorque", joint.break_torque.value_or(0));
        for (const LuaTable& table : tables) add_row("joint", table);
    }

    const Blueprint& level_;
    Exported& out_;
    std::string rows_;
    std::size_t row_count_ = 0;
    bool needs_pre_solve_ = false;
};

}  // namespace

Result<void> write_love(const Blueprint& level, Exported& out) {
    LoveWriter(level, out).write();
    return {};
}

}  // namespace shapekit
