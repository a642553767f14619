#pragma once

#include <shapekit/scene.h>

#include <optional>
#include <span>
#include <vector>

#include "run/record_expression.h"
#include "run/step_report.h"
#include "scene/scene_data.h"

namespace shapekit {

/// Fails, as `RecordExpression::fault` does, if a name matches nothing that the expression can be
/// about, or several bodies where it needs one.
Result<void> check_names(const RecordExpression& expression, const Scene& scene);

/// Takes one expression's value from one run. The expression must outlive this.
class Recorder {
public:
    /// The scene's groups have their ids in `world`, which has not been stepped.
    Recorder(const RecordExpression& expression, const SceneData& scene, const World& world);

    /// Call after each step.
    void watch(const StepReport& step);

    /// As it would be if the run ended now. Nothing for what has not happened.
    std::optional<double> value(const World& world) const;

private:
    void watch_extreme(const World& world);
    void watch_contacts(const World& world, std::span<const Event> events);
    void watch_rest(const World& world);
    bool is_between_operands(const World& world, const Event& event) const;
    std::optional<double> rest_time(const World& world) const;
    double seconds(std::uint64_t steps) const { return static_cast<double>(steps) / rate_; }

    const RecordExpression* expression_;
    double rate_;
    double units_per_meter_;
    std::vector<BodyId> bodies_;  ///< Of the operand; only those that move, if they are watched.
    bool has_bodies_ = false;
    std::optional<double> value_;
    std::optional<std::uint64_t> last_move_;  ///< The last step at which one was not at rest.
};

}  // namespace shapekit
