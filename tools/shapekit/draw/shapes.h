#pragma once

#include <shapekit/inspect.h>

#include <optional>
#include <string>

#include "draw/panel.h"

namespace shapekit::tool::draw {

enum class Arrangement : std::uint8_t {
    automatic,
    sheet,   ///< Each body in a panel of its own.
    placed,  ///< All in one panel, at their poses.
};

/// What a picture is to show, besides its subject.
struct Brief {
    std::string title;
    std::optional<Bounds> region;  ///< Unset: all that matters.
    std::optional<Backdrop> art;   ///< Goes under the shapes.
    Arrangement arrangement = Arrangement::automatic;
};

/// Of all the shapes that can be drawn, at their bodies' poses. Empty if there are none.
Bounds extent_of(const Asset& asset);

/// The bodies as written, with each finding marked and listed.
Picture shapes_picture(const Inspection& file, Brief brief);

}  // namespace shapekit::tool::draw
