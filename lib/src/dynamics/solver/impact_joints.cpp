#include "dynamics/solver/impact_joints.h"

namespace shapekit {
namespace {

constexpr std::size_t most_joints = 64;

}  // namespace

std::span<ImpactJoint> ImpactJoints::list(const Context& context, const StepPlan& plan,
                                          const Schedule::Group& group, std::uint32_t island,
                                          const SolverBodies& bodies, const Tuning& tuning) {
    std::size_t count = 0;
    plan.islands.for_each_assembly(plan.islands.all[island],
                                   [&](const Assembly& one) { count += one.joints.size(); });
    if (count == 0 || count > most_joints) return {};
    const std::size_t first = listed_.size();
    const auto number_of = [&](Slot slot) {
        return static_cast<std::uint32_t>(plan.schedule.offset_of(group, slot) / sizeof(Twist));
    };
    plan.islands.for_each_assembly(plan.islands.all[island], [&](const Assembly& one) {
        for (const JointIndex index : one.joints) {
            const Joint& joint = context.joints.all[index];
            add(context, {index, number_of(joint.a), number_of(joint.b)}, bodies, tuning);
        }
    });
    return std::span(listed_).subspan(first);
}

/// An impact is too brief for a spring to act in, and a motor gets what a substep allows it.
void ImpactJoints::add(const Context& context, ImpactJoint ends, const SolverBodies& bodies,
                       const Tuning& tuning) {
    constexpr double any = std::numeric_limits<double>::infinity();
    const Joint& joint = context.joints.all[ends.joint];
    const PerCoordinate<JointEquation> equations = joint.equations(
        context.bodies, bodies.delta_position[ends.a], bodies.delta_position[ends.b]);
    for (const Coordinate c : coordinates) {
        ends.equation = equations[c];
        ends.most = joint.roles[c] == Role::locked ? any : 0;
        ends.least = -ends.most;
        if (joint.roles[c] == Role::driven) {
            const LimitsAndMotorOf<float>& drive = joint.drive(c);
            const double near =
                negligible_levers * (c == Coordinate::angle ? 1 : joint.scale.lever);
            const double motor = drive.max_force * tuning.substep;
            ends.most = equations[c].position < drive.lower + near ? any : motor;
            ends.least = equations[c].position > drive.upper - near ? -any : -motor;
        }
        if (ends.least < ends.most) listed_.push_back(ends);
    }
}

void ImpactJoints::add_loads(Context& context) {
    for (const ImpactJoint& row : listed_) {
        JointLoadOf<float>& load = context.joints.all[row.joint].load;
        const double force = row.impulse * context.settings.rate;
        load.x += static_cast<float>(force * row.equation.direction.x);
        load.y += static_cast<float>(force * row.equation.direction.y);
        if (row.equation.direction == Vec2{}) load.torque += static_cast<float>(force);
    }
    listed_.clear();
}

}  // namespace shapekit
