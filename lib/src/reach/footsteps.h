#pragma once

#include <deque>

#include "reach/stage.h"

namespace shapekit::reach {

/// The steps that the player has taken, as a tree whose root is the start.
class Footsteps {
public:
    using Index = std::size_t;
    static constexpr Index start = 0;

    struct Step {
        Index before = start;
        double walk = 0;
        Vec2 position;  ///< In the world, after the step.
        bool jumps = false;
        bool standing = false;
    };

    explicit Footsteps(const Stage& stage)
        : stage_(&stage), steps_{{.position = stage.player.pose.position}} {}

    const Step& operator[](Index step) const { return steps_[step]; }

    Index add(const Step& step) {
        steps_.push_back(step);
        return steps_.size() - 1;
    }

    /// Keeps all that there are from `forget`.
    void keep() { kept_ = steps_.size(); }
    void forget() { steps_.resize(kept_); }

    Way way_to(Index last) const;

    /// The positions from the last ground before this step.
    std::vector<Vec2> flight_to(Index last) const;

    /// The positions on the ways to all of these, as lines that share only their ends.
    std::vector<std::vector<Vec2>> paths_to(std::span<const Index> ends) const;

private:
    const Stage* stage_;
    std::deque<Step> steps_;
    std::size_t kept_ = 1;
};

}  // namespace shapekit::reach
