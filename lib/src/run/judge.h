#pragma once

#include <memory>
#include <vector>

#include "run/step_report.h"
#include "scene/scene_data.h"

namespace shapekit {

/// What `Expectations` does, for a run that may share its world.
class Judge {
public:
    /// The scene's groups have their ids in that world.
    explicit Judge(std::shared_ptr<const SceneData> scene);
    Judge(Judge&& other) noexcept;
    Judge& operator=(Judge&& other) noexcept;
    ~Judge();

    bool follows_bodies() const;
    void watch(const StepReport& step);
    std::vector<ExpectationResult> results(const World& world) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
