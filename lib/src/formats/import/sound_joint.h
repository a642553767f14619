#pragma once

#include <shapekit/joint.h>

#include <optional>
#include <string_view>

namespace shapekit {

struct JointEnd {
    std::optional<BodyId> body;  ///< Unset: the world.
    bool is_dynamic = false;
};

/// Makes of another engine's joint one between `a` and `b` that a world and a scene accept, without
/// the settings that do nothing. If it cannot, gives what to count it as, such as "joint that ...".
std::string_view make_sound(JointSettings& joint, JointEnd a, JointEnd b);

}  // namespace shapekit
