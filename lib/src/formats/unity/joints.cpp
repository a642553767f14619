#include "formats/unity/joints.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "geometry/vector.h"

// As in Unity, a is the body that has the joint, and b the one that it is connected to. So a
// positive motor speed turns the owner clockwise.

namespace shapekit::unity {
namespace {

constexpr double degree = std::numbers::pi / 180;

bool is_enabled_joint(const Objects& objects, const Object& component) {
    return component.type().ends_with("Joint2D") &&
           objects.properties(component)["m_Enabled"].flag(true);
}

bool enables_collision(const Property& joint) {
    return joint.either("m_EnableCollision", "m_CollideConnected").flag();
}

std::optional<double> break_threshold(const Property& joint, std::string_view key) {
    constexpr int disable = 2;  // The actions before it leave the joint whole.
    if (!joint[key] || joint[key].text() == "Infinity" ||
        joint["m_BreakAction"].integer(disable) < disable)
        return std::nullopt;
    return std::max(joint[key].number(), 1e-9);
}

std::optional<JointSpring> spring_in(const Property& spring, std::optional<double> target = {}) {
    const double hertz = spring["m_Frequency"].number();
    if (hertz <= 0) return std::nullopt;
    return JointSpring{hertz, spring["m_DampingRatio"].number(), target};
}

class JointReader {
public:
    JointReader(Importer& importer, const Property& properties, const Entity& own,
                const Entity* connected)
        : importer_(importer), properties_(properties), own_(own) {
        joint_.anchor_a = own.world.flat()(properties["m_Anchor"].vec2());
        joint_.anchor_b = properties["m_ConnectedAnchor"].vec2();
        if (connected != nullptr) joint_.anchor_b = connected->world.flat()(joint_.anchor_b);
        joint_.break_force = break_threshold(properties, "m_BreakForce");
        joint_.break_torque = break_threshold(properties, "m_BreakTorque");
        joint_.collide = enables_collision(properties);
    }

    /// All but its name and bodies. Nothing if there is no such joint here.
    std::optional<JointSettings> read(std::string_view type) && {
        using Kind = std::pair<std::string_view, void (JointReader::*)()>;
        constexpr auto kinds = std::to_array<Kind>({
            {"HingeJoint2D", &JointReader::hinge},
            {"DistanceJoint2D", &JointReader::distance},
            {"SpringJoint2D", &JointReader::spring},
            {"SliderJoint2D", &JointReader::slider},
            {"WheelJoint2D", &JointReader::wheel},
            {"FixedJoint2D", &JointReader::fixed},
            {"RelativeJoint2D", &JointReader::relative},
            {"TargetJoint2D", &JointReader::target},
        });
        for (const auto& [name, read_kind] : kinds) {
            if (name != type) continue;
            (this->*read_kind)();
            return std::move(joint_);
        }
        return std::nullopt;
    }

private:
    /// What Unity configures it works out again as the scene starts, so the saved value may be old.
    void configure_anchor() {
        if (properties_["m_AutoConfigureConnectedAnchor"].flag()) joint_.anchor_b = joint_.anchor_a;
    }

    void read_motor(double unit) {
        const Property motor = properties_["m_Motor"];
        if (properties_["m_UseMotor"].flag())
            joint_.motor = {motor["m_MotorSpeed"].number() * unit,
                            motor["m_MaximumMotorForce"].number(10000)};
    }

    void limit(double lower, double upper) {
        if (properties_["m_UseLimits"].flag())
            joint_.limits = {std::min(lower, upper), std::max(lower, upper)};
    }

    void set_axis(const Property& angle) {
        joint_.axis = Affine::rotation(own_.pose.angle)
                          .direction(Affine::rotation_in_degrees(angle.number()).x);
    }

    /// Unity measures travel between the anchors, and not from where they start.
    double start() const { return dot(joint_.anchor_b - joint_.anchor_a, joint_.axis); }

    void hinge() {
        configure_anchor();
        read_motor(degree);
        const Property limits = properties_["m_AngleLimits"];
        limit(limits["m_LowerAngle"].number() * degree, limits["m_UpperAngle"].number() * degree);
    }

    void rod() {
        joint_.type = JointType::distance;
        const double saved = properties_["m_Distance"].number(1);
        const double apart = length(joint_.anchor_b - joint_.anchor_a);
        joint_.length =
            std::max(properties_["m_AutoConfigureDistance"].flag() ? apart : saved, 0.005);
    }

    void distance() {
        rod();
        if (properties_["m_MaxDistanceOnly"].flag()) joint_.limits = {0, joint_.length.value_or(0)};
    }

    void spring() {
        rod();
        joint_.spring = spring_in(properties_);
    }

    void slider() {
        joint_.type = JointType::prismatic;
        configure_anchor();
        set_axis(properties_["m_Angle"]);
        const Vec2 apart = joint_.anchor_b - joint_.anchor_a;
        if (properties_["m_AutoConfigureAngle"].flag() && length(apart) > 1e-4)
            joint_.axis = apart / length(apart);
        read_motor(1);
        const Property limits = properties_["m_TranslationLimits"];
        limit(limits["m_LowerTranslation"].number() - start(),
              limits["m_UpperTranslation"].number() - start());
    }

    void wheel() {
        joint_.type = JointType::wheel;
        configure_anchor();
        set_axis(properties_["m_Suspension"]["m_Angle"]);
        read_motor(degree);
        joint_.spring = spring_in(properties_["m_Suspension"], 0 - start());
    }

    void fixed() {
        joint_.type = JointType::weld;
        configure_anchor();
        joint_.spring = spring_in(properties_);
    }

    void relative() {
        joint_.type = JointType::weld;
        joint_.anchor_b = joint_.anchor_a;
        importer_.set_aside("force limit of a RelativeJoint2D", properties_.place(), 1,
                            "it welds its bodies as they are placed, whatever its offset");
    }

    void target() {
        const bool is_here = properties_["m_AutoConfigureTarget"].flag();
        joint_.anchor_b = is_here ? joint_.anchor_a : properties_["m_Target"].vec2();
        importer_.set_aside("spring of a TargetJoint2D", properties_.place(), 1,
                            "it pins its body to the target");
    }

    Importer& importer_;
    const Property& properties_;
    const Entity& own_;
    JointSettings joint_;
};

}  // namespace

bool shuns_ground(const Objects& objects, const Entity& entity) {
    return std::ranges::any_of(entity.components, [&](const Object* component) {
        if (!is_enabled_joint(objects, *component)) return false;
        const Property joint = objects.properties(*component);
        return joint["m_ConnectedRigidBody"].reference().id == 0 && !enables_collision(joint);
    });
}

void add_joints(Importer& importer, const Objects& objects, const Hierarchy& hierarchy,
                const Handles& handles) {
    for (const Object& component : objects.all()) {
        const Entity* own = hierarchy.owner(&component);
        if (!handles.contains(own) || !is_enabled_joint(objects, component)) continue;
        const Property properties = objects.properties(component);
        const Object* other = objects.follow(properties["m_ConnectedRigidBody"]);
        const Entity* connected = hierarchy.owner(other);
        if (other != nullptr && !handles.contains(connected)) {
            importer.set_aside("joint with an inactive or missing body", component.place());
            continue;
        }
        std::optional<JointSettings> joint =
            JointReader(importer, properties, *own, connected).read(component.type());
        if (!joint) {
            importer.set_aside(component.type(), component.place());
            continue;
        }
        joint->name = objects.properties(*own->object)["m_Name"].text();
        joint->a = handles.at(own);
        joint->b = connected == nullptr ? Importer::world : handles.at(connected);
        importer.add_joint(*joint, component.place());
    }
}

}  // namespace shapekit::unity
