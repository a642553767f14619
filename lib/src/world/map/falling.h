#pragma once

#include <span>

#include "world/contact_log.h"
#include "world/map/footing.h"

namespace shapekit {

/// Two bodies whose footprints overlap while one is above the other.
struct Stacking {
    BodyIndex body;
    BodyIndex other;
    bool other_is_below;
    Vec2 point;  ///< In both footprints.
};

/// Finds a dynamic body's elevation once the engine has moved it in the plane: it falls, lands,
/// follows its support or meets a ceiling. `stackings` are the body's own, and those below it have
/// been dealt with. Logs what it touches above and below.
void fall(Stage& stage, BodyIndex body, Footing& footing, std::span<const Stacking> stackings,
          ContactLog& log);

}  // namespace shapekit
