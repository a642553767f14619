#pragma once

#include <shapekit/scene.h>

#include <span>
#include <vector>

#include "draw/scene_style.h"

namespace shapekit::draw {

/// Chooses the part of the world to show: the bounds of what moves, and the terrain and static
/// bodies near them. What is further from the level than the level is wide is left out.
class Framing {
public:
    /// `world` has not been stepped. `bodies` must outlive this.
    Framing(const Scene& scene, const std::vector<DrawnBody>& bodies, const World& world);

    /// Takes in where the moving bodies and the particles are now.
    void include(const World& world, std::span<const Particle> particles);

    /// Takes in a place where something that moves has been.
    void include(const Bounds& bounds);

    Bounds bounds() const;

private:
    const std::vector<DrawnBody>* bodies_;
    Bounds static_;       ///< Of the terrain and the static bodies.
    Bounds moving_;       ///< Of the other bodies, the emitters, the particles and anchors.
    Bounds limit_;        ///< What is outside it does not enlarge `moving_`.
    double largest_ = 0;  ///< The longer side of the largest body that moves.
};

}  // namespace shapekit::draw
