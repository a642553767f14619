#include "run/recorder.h"

#include <fmt/core.h>
#include <shapekit/expectations.h>
#include <shapekit/text.h>

#include <algorithm>
#include <array>

#include "base/name_pattern.h"
#include "run/body_search.h"
#include "run/rest.h"
#include "world/motion.h"

namespace shapekit {
namespace {

using Function = RecordExpression::Function;
using Quantity = RecordExpression::Quantity;

double quantity_of(const BodyState& state, Quantity quantity) {
    switch (quantity) {
        case Quantity::x:
            return state.pose.position.x;
        case Quantity::y:
            return state.pose.position.y;
        case Quantity::velocity_x:
            return state.velocity.x;
        case Quantity::velocity_y:
            return state.velocity.y;
        case Quantity::angle:
            return state.pose.angle;
        case Quantity::angular_velocity:
            return state.angular_velocity;
        case Quantity::elevation:
            return state.elevation;
        default:
            return speed_of(state);
    }
}

/// Those of the operand. Where only their motion counts, one static body stands for all.
std::vector<BodyId> bodies_to_record(const RecordExpression& expression, const SceneData& scene) {
    std::vector<BodyId> bodies = bodies_matching(scene, expression.operands.front().pattern);
    constexpr std::array places{Quantity::x, Quantity::y, Quantity::angle, Quantity::elevation};
    if (expression.function == Function::final_value ||
        std::ranges::count(places, expression.quantity) > 0)
        return bodies;
    const auto is_static = [&](BodyId id) {
        return scene.group_with(id).first.type == BodyType::fixed;
    };
    if (const auto first = std::ranges::find_if(bodies, is_static); first != bodies.end())
        bodies.erase(std::remove_if(first + 1, bodies.end(), is_static), bodies.end());
    return bodies;
}

}  // namespace

Result<void> check_names(const RecordExpression& expression, const Scene& scene) {
    const SceneData& data = *data_of(scene);
    for (const auto& [pattern, offset] : expression.operands) {
        if (expression.is_about_contacts() && matches_participant(data, pattern)) continue;
        const std::vector<BodyId> bodies = bodies_matching(data, pattern);
        if (bodies.empty())
            return expression.fault(Rule::unknown_name, offset, quote(pattern) + " matches no body",
                                    name_suggestion(data, pattern));
        if (bodies.size() == 1 || expression.function != Function::final_value) continue;
        return expression.fault(Rule::bad_value, offset,
                                fmt::format("{} matches {} bodies", quote(pattern), bodies.size()),
                                fmt::format("name one, such as {}; max(...) and min(...) take many",
                                            quote(scene.body(bodies.front()).name)));
    }
    return {};
}

Recorder::Recorder(const RecordExpression& expression, const SceneData& scene, const World& world)
    : expression_(&expression),
      rate_(scene.settings.rate),
      units_per_meter_(scene.settings.units_per_meter) {
    if (!expression.is_about_contacts())
        bodies_ = scene.memo->bodies(expression.text,
                                     [&] { return bodies_to_record(expression, scene); });
    if (expression.function == Function::hits) value_ = 0;
    watch({world});
    if (expression.function != Function::final_value) {
        has_bodies_ = !bodies_.empty();
        std::erase_if(bodies_, [&](BodyId body) { return world.type(body) == BodyType::fixed; });
    }
}

void Recorder::watch(const StepReport& step) {
    switch (expression_->function) {
        case Function::max:
        case Function::min:
            watch_extreme(step.world);
            break;
        case Function::touch:
        case Function::hits:
            watch_contacts(step.world, step.events);
            break;
        case Function::rest:
            watch_rest(step.world);
            break;
        case Function::final_value:
            break;
    }
}

void Recorder::watch_extreme(const World& world) {
    const bool is_max = expression_->function == Function::max;
    for (const BodyId body : bodies_) {
        const double now = quantity_of(motion_of(world, body), expression_->quantity);
        if (!value_ || (is_max ? now > *value_ : now < *value_)) value_ = now;
    }
}

void Recorder::watch_contacts(const World& world, std::span<const Event> events) {
    const bool counts = expression_->function == Function::hits;
    for (const Event& event : events) {
        if (!counts && value_) return;
        if (event.type != EventType::begin || !is_between_operands(world, event)) continue;
        if (counts) {
            value_ = value_.value_or(0) + 1;
        } else if (expression_->quantity == Quantity::time) {
            value_ = seconds(world.step_count());
        } else {
            value_ = expression_->quantity == Quantity::speed ? event.speed : event.impulse;
        }
    }
}

bool Recorder::is_between_operands(const World& world, const Event& event) const {
    const std::string a = world.name(event.a, event.particle_a);
    const std::string b = world.name(event.b, event.particle_b);
    const std::string& first = expression_->operands[0].pattern;
    const std::string& second = expression_->operands[1].pattern;
    return (matches_name(first, a) && matches_name(second, b)) ||
           (matches_name(first, b) && matches_name(second, a));
}

void Recorder::watch_rest(const World& world) {
    const auto moves = [&](BodyId body) {
        const BodyState state = motion_of(world, body);
        return !state.removed && !is_at_rest(state, units_per_meter_);
    };
    if (std::ranges::any_of(bodies_, moves)) last_move_ = world.step_count();
}

std::optional<double> Recorder::rest_time(const World& world) const {
    if (!has_bodies_) return std::nullopt;
    if (!last_move_) return 0.0;
    const auto is_out = [&](BodyId body) {
        const BodyState state = motion_of(world, body);
        return state.asleep || state.removed;
    };
    if (seconds(world.step_count() - *last_move_) < settling_seconds &&
        !std::ranges::all_of(bodies_, is_out))
        return std::nullopt;
    return seconds(*last_move_ + 1);
}

std::optional<double> Recorder::value(const World& world) const {
    if (expression_->function == Function::rest) return rest_time(world);
    if (expression_->function != Function::final_value) return value_;
    if (bodies_.size() != 1) return std::nullopt;
    return quantity_of(motion_of(world, bodies_.front()), expression_->quantity);
}

}  // namespace shapekit
