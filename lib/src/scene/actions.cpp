#include "scene/actions.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <utility>

#include "base/name_pattern.h"
#include "base/words.h"
#include "world/scheduled_object.h"

namespace shapekit {

class Script::Object final : public ScheduledObject {
public:
    Object(std::shared_ptr<const Script> script, std::string name,
           std::shared_ptr<ActionWarnings> warnings, JointId first_joint)
        : script_(std::move(script)),
          name_(std::move(name)),
          warnings_(std::move(warnings)),
          first_joint_(first_joint) {}

    std::shared_ptr<ScheduledObject> clone(bool for_same_world) const override {
        auto copy = std::make_shared<Object>(*this);
        if (!for_same_world) copy->warnings_ = nullptr;
        return copy;
    }

    bool needs_footing() const override { return script_->needs_footing_; }

    void update(const Tick& tick) override {
        const std::vector<Action>& timed = script_->timed_;
        while (next_ < timed.size() && timed[next_].first_step <= step()) {
            running_.push_back({&timed[next_++]});
        }
        for (auto& [action, has_acted] : running_) {
            if (!is_allowed(*action)) continue;
            const bool is_repeat = std::exchange(has_acted, true);
            apply(*action, !is_repeat || !action->if_standing.has_value());
            if (action->plain_jump && !state().standing) warn_of_jump(*action, tick);
        }
        std::erase_if(running_,
                      [&](const Running& each) { return each.action->last_step <= step(); });
    }

    std::optional<std::uint64_t> next_update() const override {
        if (!running_.empty()) return step() + 1;
        if (next_ < script_->timed_.size()) return script_->timed_[next_].first_step;
        return std::nullopt;
    }

    void on_hit(const Hit& hit) override {
        for (const Action& action : script_->on_hit_) {
            if (step() < action.first_step || step() > action.last_step) continue;
            if (action.on_hit && matches_name(*action.on_hit, hit.name) && is_allowed(action))
                apply(action, true);
        }
    }

private:
    struct Running {
        const Action* action;
        bool has_acted = false;
    };

    bool is_allowed(const Action& action) const {
        return action.if_standing.value_or(state().standing) == state().standing;
    }

    void warn_of_jump(const Action& action, const Tick& tick) {
        if (!warnings_ || !warnings_->sources.insert(&action).second) return;
        warnings_->findings.push_back(
            {.rule = Rule::bad_value,
             .severity = Severity::warning,
             .location = action.plain_jump.value_or(Location{}),
             .message = fmt::format("{} jumped in mid-air at step {} ({:.4g} s)", quote(name_),
                                    tick.step, tick.time),
             .help = "add `if: grounded` to jump only from the ground, or `if: airborne` if this "
                     "is meant"});
    }

    void apply(const Action& action, bool may_jump) {
        MassObject& mass = mass_object();
        if (action.turn) turn(action.turn->pitch, action.turn->yaw);
        if (action.velocity) mass.velocity = *action.velocity;
        if (action.angular_velocity) mass.angular_velocity = *action.angular_velocity;
        if (action.impulse) mass.apply_impulse(*action.impulse);
        if (action.force) mass.force += *action.force;
        if (action.acceleration) mass.acceleration += *action.acceleration;
        if (action.torque) mass.torque += *action.torque;
        if (action.walk) walk(*action.walk);
        if (action.jump && may_jump) jump(*action.jump);
        if (action.collides_with && *action.collides_with != filter().collides_with) {
            Filter changed = filter();
            changed.collides_with = *action.collides_with;
            set_filter(std::move(changed));
        }
        if (action.fire) fire(*action.fire);
        if (action.drive) set_motor(first_joint_ + action.drive->joint, action.drive->motor);
        if (action.breaks) remove_joint(first_joint_ + *action.breaks);
        if (action.remove) remove();
    }

    std::shared_ptr<const Script> script_;
    std::string name_;
    std::shared_ptr<ActionWarnings> warnings_;
    JointId first_joint_;
    std::size_t next_ = 0;  ///< The first timed action that has not started.
    std::vector<Running> running_;
};

Script::Script(std::vector<Action> actions)
    : needs_footing_(std::ranges::any_of(actions, [](const Action& action) {
          return action.walk || action.jump || action.if_standing;
      })) {
    for (Action& action : actions) (action.on_hit ? on_hit_ : timed_).push_back(std::move(action));
    std::ranges::stable_sort(timed_, {}, &Action::first_step);
}

std::shared_ptr<const Script> Script::own_part(bool with_hits) const {
    std::vector<Action> actions = timed_;
    if (with_hits) actions.insert(actions.end(), on_hit_.begin(), on_hit_.end());
    std::erase_if(actions, [](const Action& each) { return !each.remove && !each.collides_with; });
    for (Action& action : actions) {
        action.fire.reset();
        action.drive.reset();
        action.breaks.reset();
    }
    return actions.empty() ? nullptr : std::make_shared<Script>(std::move(actions));
}

std::shared_ptr<GameObject> Script::make_object(std::shared_ptr<const Script> script,
                                                std::string name,
                                                std::shared_ptr<ActionWarnings> warnings,
                                                JointId first_joint) {
    return std::make_shared<Object>(std::move(script), std::move(name), std::move(warnings),
                                    first_joint);
}

}  // namespace shapekit
