#include "formats/rube/joints.h"

#include <cmath>

#include "base/words.h"
#include "formats/rube/values.h"
#include "geometry/vector.h"

// Box2D counts a joint's angle from `refAngle` and its travel from where the anchors meet. Ours
// count from where the bodies start.

namespace shapekit::rube {
namespace {

class JointMaker {
public:
    JointMaker(Importer& importer, JsonFile& json, Node node, const Body& a, const Body& b)
        : importer_(importer),
          values_{json.reader()},
          node_(node),
          place_(json.place(node)),
          frame_a_(Affine::of(a.pose)),
          angle_(b.pose.angle - a.pose.angle - number("refAngle")),
          joint_{.name = std::string(json.reader().text(node["name"]).value_or("")),
                 .a = a.handle,
                 .b = b.handle,
                 .anchor_a = frame_a_(values_.vector(node["anchorA"])),
                 .anchor_b = Affine::of(b.pose)(values_.vector(node["anchorB"])),
                 .collide = values_.flag(node["collideConnected"])} {}

    void add(std::string_view type) {
        if (type == "revolute") {
            read_limits(angle_);
            read_motor("maxMotorTorque");
        } else if (type == "prismatic") {
            joint_.type = JointType::prismatic;
            read_limits(read_axis());
            read_motor("maxMotorForce");
        } else if (type == "wheel") {
            joint_.type = JointType::wheel;
            const double travel = read_axis();
            read_limits(travel);
            read_spring("springFrequency", "springDampingRatio", 0 - travel);
            read_motor("maxMotorTorque");
        } else if (type == "weld") {
            joint_.type = JointType::weld;
            read_spring("frequency", "dampingRatio", 0 - angle_);
        } else if (type == "distance") {
            joint_.type = JointType::distance;
            if (node_["length"]) joint_.length = number("length");
            read_spring("frequency", "dampingRatio", std::nullopt);
        } else if (type == "rope") {
            joint_.type = JointType::distance;
            joint_.limits = {0, number("maxLength")};
        } else {
            importer_.set_aside("joint of the type " + quote(type), place_);
            return;
        }
        note_losses();
        importer_.add_joint(joint_, place_);
    }

private:
    double number(std::string_view key) const { return values_.number(node_[key]); }

    /// Gives the travel at the start.
    double read_axis() {
        const Node given = node_["localAxisA"] ? node_["localAxisA"] : node_["localAxis1"];
        joint_.axis = frame_a_.direction(values_.vector(given));
        if (!(length(joint_.axis) > 0)) return 0;
        joint_.axis = joint_.axis / length(joint_.axis);
        const double travel = dot(joint_.anchor_b - joint_.anchor_a, joint_.axis);
        joint_.anchor_a += travel * joint_.axis;
        return travel;
    }

    void read_limits(double start) {
        if (values_.flag(node_["enableLimit"]))
            joint_.limits = {number("lowerLimit") - start, number("upperLimit") - start};
    }

    void read_motor(std::string_view strength) {
        if (values_.flag(node_["enableMotor"]))
            joint_.motor = {number("motorSpeed"), number(strength)};
    }

    void read_spring(std::string_view hertz, std::string_view ratio, std::optional<double> target) {
        if (number(hertz) > 0) joint_.spring = {number(hertz), number(ratio), target};
    }

    void note_losses() {
        constexpr double angular_slop = 0.035;  // Box2D's, in radians.
        const bool holds_angle = joint_.type == JointType::prismatic ||
                                 (joint_.type == JointType::weld && !joint_.spring);
        if (holds_angle && std::abs(angle_) > angular_slop)
            importer_.set_aside("reference angle", place_, 1,
                                "the joint keeps its bodies at the angle that they start at");
        if (number("stiffness") != 0) importer_.set_aside("joint stiffness", place_);
    }

    Importer& importer_;
    Values values_;
    Node node_;
    Place place_;
    Affine frame_a_;
    double angle_;  ///< At the start, as Box2D counts it.
    JointSettings joint_;
};

}  // namespace

void add_joint(Importer& importer, JsonFile& json, Node joint, std::span<const Body> bodies) {
    if (!importer.is_level()) {
        importer.set_aside("joint", json.place(joint));
        return;
    }
    DocumentReader& reader = json.reader();
    const auto index = [&](std::string_view key) {
        return reader.integer(reader.required(joint, key), 0, std::ssize(bodies) - 1);
    };
    const std::optional<std::string_view> type = reader.text(reader.required(joint, "type"));
    const std::optional<std::int64_t> first = index("bodyA");
    const std::optional<std::int64_t> second = index("bodyB");
    if (!type || !first || !second) return;
    const Body& a = bodies[static_cast<std::size_t>(*first)];
    const Body& b = bodies[static_cast<std::size_t>(*second)];
    if (a.is_active && b.is_active) {
        JointMaker(importer, json, joint, a, b).add(*type);
    } else {
        importer.set_aside("joint of an inactive body", json.place(joint));
    }
}

}  // namespace shapekit::rube
