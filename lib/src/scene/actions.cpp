#include "scene/actions.h"

#include <algorithm>

#include "base/name_pattern.h"
#include "world/scheduled_object.h"

namespace shapekit {

class Script::Object final : public ScheduledObject {
public:
    explicit Object(std::shared_ptr<const Script> script) : script_(std::move(script)) {}

    void update(const Tick& /*tick*/) override {
        const std::vector<Action>& timed = script_->timed_;
        while (next_ < timed.size() && timed[next_].first_step <= step()) {
            running_.push_back(&timed[next_++]);
        }
        for (const Action* action : running_) apply(*action);
        std::erase_if(running_, [&](const Action* action) { return action->last_step <= step(); });
    }

    std::optional<std::uint64_t> next_update() const override {
        if (!running_.empty()) return step() + 1;
        if (next_ < script_->timed_.size()) return script_->timed_[next_].first_step;
        return std::nullopt;
    }

    void on_hit(const Hit& hit) override {
        for (const Action& action : script_->on_hit_) {
            if (step() < action.first_step || step() > action.last_step) continue;
            if (action.on_hit && matches_name(*action.on_hit, hit.name)) apply(action);
        }
    }

private:
    void apply(const Action& action) {
        MassObject& mass = mass_object();
        if (action.turn) turn(action.turn->pitch, action.turn->yaw);
        if (action.velocity) mass.velocity = *action.velocity;
        if (action.impulse) mass.apply_impulse(*action.impulse);
        if (action.force) mass.force += *action.force;
        if (action.acceleration) mass.acceleration += *action.acceleration;
        if (action.torque) mass.torque += *action.torque;
        if (action.walk) walk(*action.walk);
        if (action.jump) jump(*action.jump);
        if (action.collides_with && *action.collides_with != filter().collides_with) {
            Filter changed = filter();
            changed.collides_with = *action.collides_with;
            set_filter(std::move(changed));
        }
        if (action.fire) fire(*action.fire);
        if (action.remove) remove();
    }

    std::shared_ptr<const Script> script_;
    std::size_t next_ = 0;  ///< The first timed action that has not started.
    std::vector<const Action*> running_;
};

Script::Script(std::vector<Action> actions) {
    for (Action& action : actions) (action.on_hit ? on_hit_ : timed_).push_back(std::move(action));
    std::ranges::stable_sort(timed_, {}, &Action::first_step);
}

std::shared_ptr<GameObject> Script::make_object(std::shared_ptr<const Script> script) {
    return std::make_shared<Object>(std::move(script));
}

}  // namespace shapekit
