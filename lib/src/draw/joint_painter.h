#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "draw/joint_style.h"
#include "draw/layout.h"
#include "draw/panel.h"

namespace shapekit::draw {

/// Draws the joints of one step on a panel.
class JointPainter {
public:
    /// `body_size` is that of a usual body, in pixels; marks shrink so as not to hide it.
    JointPainter(const World& world, Panel& panel, double body_size);

    /// Draws those that are in view. False, with nothing drawn, if they are too many.
    bool add(std::span<const DrawnJoint> joints);

    /// Of the marks that were drawn.
    std::vector<LegendEntry> legend() const;

private:
    /// On the panel, a point of a body or else of the world.
    Vec2 pixel_of(std::optional<BodyId> body, Vec2 point) const;

    void add_lines(const DrawnJoint& joint);
    void add_marks(const DrawnJoint& joint, JointId id);
    void add_mark(JointMarkId mark, Vec2 at, JointId id);

    const World& world_;
    Panel& panel_;
    double size_;  ///< Of a mark, in pixels.
    std::array<JointMark, 7> marks_ = joint_marks();
    std::set<JointMarkId> used_;
};

}  // namespace shapekit::draw
