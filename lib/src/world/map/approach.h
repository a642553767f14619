#pragma once

#include "world/stage.h"

namespace shapekit {

/// Whether two bodies, one of which is above the other as a step begins, must meet at their sides
/// in that step: their heights come to overlap, and not so that one could land on the other.
bool meet_side_on(const Stage& stage, BodyIndex a, BodyIndex b);

}  // namespace shapekit
