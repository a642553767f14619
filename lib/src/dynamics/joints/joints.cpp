#include "dynamics/joints/joints.h"

#include <algorithm>
#include <utility>

namespace shapekit {
namespace {

/// What cannot move gets a slot at the anchor, which keeps its accuracy in a level of any size.
bool has_own_slot(std::optional<BodyIndex> body, const Bodies& bodies) {
    return body && bodies.info[*body].type != BodyType::fixed;
}

}  // namespace

JointIndex Joints::add(const JointSettings& settings, Bodies& bodies) {
    const auto slot_of = [&](std::optional<BodyIndex> body, Vec2 anchor) {
        return body && has_own_slot(body, bodies) ? bodies.info[*body].slot
                                                  : bodies.add_anchor(settings.b, anchor);
    };
    const Slot a = slot_of(settings.a, settings.anchor_a);
    const Slot b = slot_of(settings.b, settings.anchor_b);
    const auto index = static_cast<JointIndex>(all.size());
    all.put(index, true, Joint(settings, bodies, a, b));
    mark(all[index]);
    make_room(bodies);
    if (settings.a) at_body_.edit(*settings.a).push_back(index);
    at_body_.edit(settings.b).push_back(index);
    return index;
}

void Joints::make_room(const Bodies& bodies) {
    at_body_.grow_to(bodies.info.size());
    assembly_of_.grow_to(bodies.owner.size());
}

void Joints::reweigh(BodyIndex body) {
    for (const JointIndex joint : of_body(body)) mark(all[joint]);
}

void Joints::set_motor(JointIndex joint, const std::optional<JointMotor>& motor) {
    const auto before = all[joint].roles.values;
    all[joint].set_motor(motor);
    if (all[joint].roles.values != before) mark(all[joint]);
}

void Joints::remove(JointIndex joint, const Bodies& bodies) {
    Joint& gone = all[joint];
    gone.broken = true;
    all.settle(joint);
    ++broken_count_;
    last_states_.grow_to(joint + 1);
    last_states_.edit(joint) = gone.state(bodies);
    if (gone.body_a) std::erase(at_body_.edit(*gone.body_a), joint);
    std::erase(at_body_.edit(gone.body_b), joint);
    mark(gone);
}

void Joints::release_anchors(JointIndex joint, Bodies& bodies) const {
    if (!has_own_slot(all[joint].body_a, bodies)) bodies.release_anchor(all[joint].a);
    if (!has_own_slot(all[joint].body_b, bodies)) bodies.release_anchor(all[joint].b);
}

void Joints::mark(const Joint& joint) { changed_.insert(changed_.end(), {joint.a, joint.b}); }

bool Joints::keeps_apart(BodyIndex a, BodyIndex b) const {
    if (of_body(a).size() > of_body(b).size()) std::swap(a, b);
    return std::ranges::any_of(of_body(a), [&](JointIndex joint) {
        return !all[joint].collide && (all[joint].body_a == b || all[joint].body_b == b);
    });
}

bool Joints::assemble(const Bodies& bodies) {
    if (changed_.empty()) return false;
    reached_.resize(bodies.owner.size());
    std::vector<std::shared_ptr<const Assembly>> made;
    for (const Slot slot : std::exchange(changed_, {})) {
        if (!bodies.is_dynamic(slot) || reached_[slot] != 0) continue;
        assembly_of_.edit(slot) = nullptr;
        if (of_body(bodies.owner[slot]).empty()) continue;
        made.push_back(std::make_shared<Assembly>(connected_to(slot, bodies), all.all(), bodies,
                                                  eliminations_));
    }
    for (const auto& assembly : made) {
        for (const Slot slot : assembly->slots) {
            assembly_of_.edit(slot) = assembly;
            reached_[slot] = 0;
        }
    }
    return true;
}

/// In rising order. It marks their dynamic bodies as reached.
std::vector<JointIndex> Joints::connected_to(Slot start, const Bodies& bodies) {
    std::vector<JointIndex> found;
    reached_[start] = 1;
    for (std::vector<Slot> open{start}; !open.empty();) {
        const Slot slot = open.back();
        open.pop_back();
        for (const JointIndex joint : of_body(bodies.owner[slot])) {
            const Slot other = all[joint].a == slot ? all[joint].b : all[joint].a;
            if (!bodies.is_dynamic(other) || other > slot) found.push_back(joint);
            if (bodies.is_dynamic(other) && std::exchange(reached_[other], 1) == 0)
                open.push_back(other);
        }
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace shapekit
