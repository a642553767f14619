#include <limits>
#include <numbers>

#include "formats/unity/prefab_text.h"
#include "geometry/elementary.h"

namespace shapekit::unity {
namespace {

double in_degrees(double angle) { return angle * 180 / std::numbers::pi; }

PropertyLines spring_fields(const JointSettings& joint) {
    const JointSpring spring = joint.spring.value_or(JointSpring{});
    return PropertyLines()
        .add("m_DampingRatio", spring.damping_ratio)
        .add("m_Frequency", spring.hertz);
}

PropertyLines& add_motor(PropertyLines& fields, const JointSettings& joint) {
    const JointMotor motor = joint.motor.value_or(JointMotor{});
    const double speed = joint.type == JointType::prismatic ? motor.speed : in_degrees(motor.speed);
    return fields.add_flag("m_UseMotor", joint.motor.has_value())
        .add_map(
            "m_Motor",
            PropertyLines().add("m_MotorSpeed", speed).add("m_MaximumMotorForce", motor.max_force));
}

class JointComponents {
public:
    JointComponents(const Blueprint& level, const JointSettings& joint, Exported& out)
        : level_(level), joint_(joint), limits_(joint.limits.value_or(JointLimits{})), out_(out) {}

    std::vector<std::pair<UnityClass, PropertyLines>> make(std::int64_t rigidbody_b) && {
        rigidbody_b_ = rigidbody_b;
        if (!joint_.name.empty()) out_.lose("joint name");
        if (joint_.type == JointType::revolute) add_hinge();
        if (joint_.type == JointType::distance) add_distance();
        if (joint_.type == JointType::prismatic) add_slider();
        if (joint_.type == JointType::wheel) add_wheel();
        if (joint_.type == JointType::weld) add_fixed();
        return std::move(components_);
    }

private:
    double target() const { return joint_.spring ? joint_.spring->target.value_or(0) : 0; }

    double axis_angle() const {
        return in_degrees(portable::atan2(joint_.axis.y, joint_.axis.x) -
                          level_.body_a(joint_).settings.pose.angle);
    }

    /// Gives its fields so far. `shift` moves the first anchor.
    PropertyLines& add(UnityClass type, Vec2 shift = {}) {
        constexpr double never = std::numeric_limits<double>::infinity();
        constexpr int destroy = 3;
        return components_.emplace_back(type, PropertyLines())
            .second.add_flag("m_Enabled", true)
            .add("serializedVersion", 4)
            .add_flag("m_EnableCollision", joint_.collide)
            .add_reference("m_ConnectedRigidBody", rigidbody_b_)
            .add("m_BreakForce", joint_.break_force.value_or(never))
            .add("m_BreakTorque", joint_.break_torque.value_or(never))
            .add("m_BreakAction", destroy)
            .add_flag("m_AutoConfigureConnectedAnchor", false)
            .add("m_Anchor", level_.body_a(joint_).to_local(joint_.anchor_a + shift))
            .add("m_ConnectedAnchor", level_.bodies[joint_.b].to_local(joint_.anchor_b));
    }

    void add_hinge() {
        add_motor(add({233, "HingeJoint2D"}), joint_)
            .add_flag("m_UseLimits", joint_.limits.has_value())
            .add_map("m_AngleLimits", PropertyLines()
                                          .add("m_LowerAngle", in_degrees(limits_.lower))
                                          .add("m_UpperAngle", in_degrees(limits_.upper)));
        if (joint_.spring) add_fixed();
    }

    /// With a spring it bends, and so lends one to a hinge.
    void add_fixed() {
        add({255, "FixedJoint2D"}).add_lines(spring_fields(joint_).text());
        if (target() != 0) out_.lose("spring target", 1, "in Unity it rests as it starts");
    }

    void add_distance() {
        const auto add_rod = [&](UnityClass type, double length) -> PropertyLines& {
            return add(type).add_flag("m_AutoConfigureDistance", false).add("m_Distance", length);
        };
        const double length = joint_.length.value_or(0);
        if (joint_.spring)
            add_rod({231, "SpringJoint2D"}, length).add_lines(spring_fields(joint_).text());
        if (joint_.limits || (!joint_.spring && !joint_.motor))
            add_rod({232, "DistanceJoint2D"}, joint_.limits ? limits_.upper : length)
                .add_flag("m_MaxDistanceOnly", joint_.limits.has_value());
        if (limits_.lower > 0) out_.lose("joint limit", 1, "Unity's wheels and ropes lack it");
        if (joint_.motor) out_.lose("joint motor", 1, "Unity's distance joints have none");
    }

    void add_slider() {
        PropertyLines& fields = add({234, "SliderJoint2D"});
        fields.add_flag("m_AutoConfigureAngle", false).add("m_Angle", axis_angle());
        add_motor(fields, joint_)
            .add_flag("m_UseLimits", joint_.limits.has_value())
            .add_map("m_TranslationLimits", PropertyLines()
                                                .add("m_LowerTranslation", limits_.lower)
                                                .add("m_UpperTranslation", limits_.upper));
        if (joint_.spring) add_motor(add_suspension(), {});
    }

    /// It rests where its anchors meet.
    PropertyLines& add_suspension() {
        return add({235, "WheelJoint2D"}, target() * joint_.axis)
            .add_map("m_Suspension", spring_fields(joint_).add("m_Angle", axis_angle()));
    }

    void add_wheel() {
        add_motor(add_suspension(), joint_);
        if (joint_.limits) out_.lose("joint limit", 1, "Unity's wheels and ropes lack it");
    }

    const Blueprint& level_;
    const JointSettings& joint_;
    JointLimits limits_;
    Exported& out_;
    std::int64_t rigidbody_b_ = 0;
    std::vector<std::pair<UnityClass, PropertyLines>> components_;
};

}  // namespace

void write_joint(const Blueprint& level, const JointSettings& joint, PrefabText::Node a,
                 std::int64_t rigidbody_b, PrefabText& prefab, Exported& out) {
    for (const auto& [type, fields] : JointComponents(level, joint, out).make(rigidbody_b))
        prefab.add_component(a, type, fields);
}

}  // namespace shapekit::unity
