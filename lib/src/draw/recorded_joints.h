#pragma once

#include <shapekit/world.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "draw/joint_style.h"

namespace shapekit::draw {

/// What the playback page needs of a run's joints. Its size is bounded, whatever the run's.
class RecordedJoints {
public:
    /// `world` has not been stepped, and must outlive this.
    explicit RecordedJoints(const World& world);

    /// Call after every step, with the breaks that are to be listed.
    void add_step(std::span<const JointBreak> listed);

    /// The keys `joints` and `breaks` and their marks, as page/joints.js and page/run.js read them.
    /// `shown` are the page's bodies, ascending. What is left out is said in `notes`.
    std::string json(std::span<const BodyId> shown, double quantum,
                     std::vector<std::string>& notes) const;

private:
    std::string joint_json(JointId id, std::span<const BodyId> shown, double quantum) const;

    const World& world_;
    std::vector<DrawnJoint> joints_;
    std::vector<std::uint64_t> broken_at_;  ///< By joint: the step, or 0.
    std::vector<JointBreak> listed_;
    std::uint64_t listed_count_ = 0;  ///< Those that did not fit included.
};

}  // namespace shapekit::draw
