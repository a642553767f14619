#include <shapekit/text.h>

#include <array>
#include <memory>
#include <numbers>

#include "formats/export/blueprint.h"
#include "formats/export/exporting.h"
#include "formats/export/reshape.h"
#include "formats/foreign.h"
#include "formats/template/template.h"
#include "geometry/piece.h"

// What a template sees. shapekit-template(5) describes it, and users' templates depend on it.

namespace shapekit {
namespace {

/// Builds an object, a field a call.
struct Datum {
    TemplateObject fields;

    Datum& add(std::string_view key, decltype(TemplateValue::is) value) {
        fields.push_back({key, std::move(value)});
        return *this;
    }
    Datum& flag(std::string_view key, bool value) { return add(key, value); }
    Datum& number(std::string_view key, double value) { return add(key, value); }
    Datum& count(std::string_view key, std::size_t n) {
        return number(key, static_cast<double>(n));
    }
    Datum& text(std::string_view key, std::string value) { return add(key, std::move(value)); }
    Datum& place(Vec2 point) { return number("x", point.x).number("y", point.y); }
    Datum& vector(std::string_view key, Vec2 value) { return object(key, Datum().place(value)); }

    /// False unless it `exists`.
    Datum& object(std::string_view key, Datum& inner, bool exists = true) {
        return exists ? add(key, std::move(inner.fields)) : flag(key, false);
    }

    Datum& number_if(std::string_view key, std::optional<double> value) {
        return value ? number(key, *value) : flag(key, false);
    }

    Datum& pose(const Pose& pose) {
        return place(pose.position)
            .number("angle", pose.angle)
            .number("degrees", pose.angle * 180 / std::numbers::pi);
    }

    Datum& names(const std::string& name, const std::string& word) {
        return text("name", name).text("quoted", json_string(name)).text("identifier", word);
    }

    Datum& list(std::string_view key, const TemplateList& items) {
        return add(key, [items]() -> Result<TemplateList> { return items; });
    }

    /// The ring must outlive the object.
    Datum& vertices(const Ring& ring) {
        const auto vertex = [&ring](std::size_t i) { return Datum().place(ring[i]).take(); };
        return count("vertex_count", ring.size()).list("vertices", {ring.size(), vertex});
    }

    Datum& surface(const PartSurface& own) {
        return number("density", own.density)
            .number("friction", own.friction)
            .number("restitution", own.restitution)
            .flag("sensor", own.sensor)
            .object("one_way", Datum().place(own.one_way), own.one_way != Vec2{})
            .object("surface_velocity", Datum().place(own.velocity), own.velocity != Vec2{});
    }

    /// A word of `words`, and a flag for each.
    Datum& choice(std::span<const std::string_view> words, auto chosen) {
        const auto index = static_cast<std::size_t>(chosen);
        for (std::size_t i = 0; i < words.size(); ++i) flag(words[i], i == index);
        return text("type", std::string(words[index]));
    }

    TemplateObject take() { return std::move(fields); }
};

TemplateObject shape_data(const Part& part) {
    const bool is_capsule = part.kind == PartKind::capsule;
    Datum capsule;
    if (is_capsule) {
        capsule.pose(part.pose).number("radius", part.radius()).number("height", part.size.y);
        capsule.number("x1", part.points[0].x).number("y1", part.points[0].y);
        capsule.number("x2", part.points[1].x).number("y2", part.points[1].y);
    }
    Datum box;
    box.pose(part.pose).number("width", part.size.x).number("height", part.size.y);
    return Datum()
        .object("circle", Datum().place(part.pose.position).number("radius", part.radius()),
                part.kind == PartKind::circle)
        .object("capsule", capsule, is_capsule)
        .object("polygon",
                Datum().vertices(part.points).object("box", box, part.kind == PartKind::box),
                !part.is_round())
        .surface(part.surface)
        .take();
}

/// Of its solid shapes, or of its sensors if it has no others.
Result<TemplateList> outline_data(const EngineBody& body) {
    std::vector<Part> parts = body.parts;
    if (!leading_surface(parts).sensor)
        std::erase_if(parts, [](const Part& part) { return part.surface.sensor; });
    Result<Region> region = covered_region(pieces_of(parts));
    if (!region) return region.error();
    const auto rings = std::make_shared<const Region>(*std::move(region));
    return TemplateList{
        rings->size(), [rings](std::size_t i) {
            const Ring& ring = (*rings)[i];
            return Datum().flag("hole", signed_area(ring) < 0).vertices(ring).take();
        }};
}

TemplateObject body_data(const EngineBody& body, const std::string& word) {
    static constexpr auto types =
        std::to_array<std::string_view>({"static", "kinematic", "dynamic"});
    const BodySettings& own = body.settings;
    const auto shape = [&body](std::size_t i) { return shape_data(body.parts[i]); };
    Datum data;
    data.names(own.name, word).choice(types, own.type).pose(own.pose);
    data.surface(leading_surface(body.parts)).number("mass", body.mass);
    data.vector("center_of_mass", body.center).number("inertia", body.inertia);
    data.vector("velocity", own.velocity).number("angular_velocity", own.angular_velocity);
    data.number("damping", own.damping).number("angular_damping", own.angular_damping);
    data.number("gravity_scale", own.gravity_scale).flag("fixed_rotation", own.fixed_rotation);
    data.count("belongs_to", own.filter.belongs_to)
        .count("collides_with", own.filter.collides_with);
    data.number("group", body.group).count("shape_count", body.parts.size());
    data.list("shapes", {body.parts.size(), shape});
    return data.add("outlines", [&body] { return outline_data(body); }).take();
}

class LevelData {
public:
    explicit LevelData(const Blueprint& level) : level_(level) {
        std::array<NameClaims, 3> claims;
        for (const EngineBody& body : level.bodies)
            bodies_.push_back(claims[0].claim(symbol(body.settings.name)));
        for (const JointSettings& joint : level.joints)
            joints_.push_back(claims[1].claim(symbol(joint.name.empty() ? "joint" : joint.name)));
        for (const LevelPoint& point : level.points)
            points_.push_back(claims[2].claim(symbol(point.name)));
    }

    TemplateObject top() const {
        const auto body = [this](std::size_t i) { return body_data(level_.bodies[i], bodies_[i]); };
        const auto joint = [this](std::size_t i) { return joint_data(i); };
        const auto point = [this](std::size_t i) {
            const LevelPoint& own = level_.points[i];
            return Datum().names(own.name, points_[i]).place(own.position).take();
        };
        const std::string& name = level_.options.name;
        Datum data;
        data.object("file", Datum().names(name, symbol(name))).vector("gravity", level_.gravity);
        data.flag("y_down", level_.y_axis == YAxis::down).number("units_per_meter", level_.meter());
        data.number("rate", level_.world.rate.value_or(60));
        data.count("body_count", bodies_.size()).list("bodies", {bodies_.size(), body});
        data.count("joint_count", joints_.size()).list("joints", {joints_.size(), joint});
        return data.list("points", {points_.size(), point}).take();
    }

private:
    void add_end(Datum& data, std::string_view key, std::optional<BodyId> body) const {
        Datum end;
        if (body)
            end.names(level_.bodies[*body].settings.name, bodies_[*body]).count("index", *body);
        data.object(key, end, body.has_value());
    }

    TemplateObject joint_data(std::size_t index) const {
        static constexpr auto types =
            std::to_array<std::string_view>({"revolute", "distance", "prismatic", "wheel", "weld"});
        const JointSettings& own = level_.joints[index];
        const auto [lower, upper] = own.limits.value_or(JointLimits{});
        const auto [speed, max_force] = own.motor.value_or(JointMotor{});
        const JointSpring spring = own.spring.value_or(JointSpring{});
        Datum data;
        data.names(own.name, joints_[index]).choice(types, own.type).flag("collide", own.collide);
        add_end(data, "a", own.a);
        add_end(data, "b", own.b);
        data.vector("anchor_a", own.anchor_a).vector("anchor_b", own.anchor_b);
        data.vector("local_anchor_a", level_.body_a(own).to_local(own.anchor_a));
        data.vector("local_anchor_b", level_.bodies[own.b].to_local(own.anchor_b));
        data.vector("axis", own.axis).number("length", own.length.value_or(0));
        data.object("limits", Datum().number("lower", lower).number("upper", upper),
                    own.limits.has_value());
        data.object("motor", Datum().number("speed", speed).number("max_force", max_force),
                    own.motor.has_value());
        data.object("spring",
                    Datum()
                        .number("hertz", spring.hertz)
                        .number("damping_ratio", spring.damping_ratio)
                        .number("target", spring.target.value_or(0)),
                    own.spring.has_value());
        data.number_if("break_force", own.break_force);
        return data.number_if("break_torque", own.break_torque).take();
    }

    const Blueprint& level_;
    std::vector<std::string> bodies_;  ///< Their identifiers.
    std::vector<std::string> joints_;
    std::vector<std::string> points_;
};

}  // namespace

Result<void> write_template(const Blueprint& level, Exported& out) {
    const LevelData data(level);
    Result<std::string> text = level.options.mustache->render(data.top());
    if (!text) return text.error();
    out.content = *std::move(text);
    out.lose("collision exception", level.apart.size());
    return {};
}

}  // namespace shapekit
