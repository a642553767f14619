#pragma once

#include <shapekit/scene.h>

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "draw/picture.h"

// A scene's joints, as pictures and the playback page both show them: a link between the anchors,
// a rail between the limits of a travel, and marks.

namespace shapekit::draw {

/// Indexes `joint_marks`. The first five are in the order of `JointType`.
enum class JointMarkId : std::uint8_t { revolute, distance, prismatic, wheel, weld, world, broken };

struct JointMark {
    std::string_view name;
    std::vector<Vec2> outline;  ///< About its anchor, with y down, in `joint_mark_size`s.
    PaintStyle paint;
};

/// They differ in form, so that none is known by its colour alone.
std::array<JointMark, 7> joint_marks();

inline constexpr double joint_mark_size = 4;  ///< In pixels, at most.

enum class LinkStyle : std::uint8_t { straight, dashed, coil };

/// What is needed to draw a joint, besides the poses of its bodies.
struct DrawnJoint {
    JointMarkId mark = JointMarkId::revolute;
    LinkStyle link = LinkStyle::straight;
    std::optional<BodyId> a;
    BodyId b = 0;
    Vec2 anchor_a;                            ///< In a's frame, or else the world's.
    Vec2 anchor_b;                            ///< In b's frame.
    std::optional<std::array<Vec2, 2>> rail;  ///< Its ends, in the frame of `anchor_a`.
};

/// By id. `world` has not been stepped.
std::vector<DrawnJoint> drawn_joints(const World& world);

}  // namespace shapekit::draw
