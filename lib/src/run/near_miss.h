#pragma once

#include <optional>
#include <vector>

#include "scene/scene_data.h"

namespace shapekit {

/// How near two bodies came.
struct NearMiss {
    std::uint64_t step = 0;
    BodyId a = 0;
    BodyId b = 0;
    double distance = 0;
};

/// Finds the first of the least distances between pairs of a scene's bodies. An exact distance
/// costs as much as a small scene's whole step, so poses are put by, and most are then ruled out by
/// bounds.
class NearestApproach {
public:
    explicit NearestApproach(const SceneData& scene) : scene_(&scene) {}

    void add(std::uint64_t step, BodyId a, const BodyState& at_a, BodyId b, const BodyState& at_b);

    std::optional<NearMiss> nearest() const;

private:
    struct Passing {
        std::uint64_t step = 0;
        BodyId a = 0;
        BodyId b = 0;
        Pose pose_a;
        Pose pose_b;
        double rise = 0;  ///< From a's elevation to b's.
    };

    const BodySettings& body(BodyId id) const { return scene_->group_with(id).first; }
    const IndexedCompound* indexed(const Compound& shape) const;
    std::vector<double> lower_bounds() const;
    NearMiss measure(const Passing& passing) const;

    const SceneData* scene_;
    std::optional<NearMiss> settled_;  ///< Of those before `waiting_`.
    std::vector<Passing> waiting_;
    mutable std::vector<std::shared_ptr<const IndexedCompound>> large_shapes_;
};

}  // namespace shapekit
