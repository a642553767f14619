#include "dynamics/mass.h"

#include <algorithm>

#include "geometry/vector.h"
#include "geometry/weights.h"

namespace shapekit {

BodyMass Weigher::weigh(const RigidBody& body) {
    std::vector<double> shares =
        densities_of(body.shape, body.shape_materials, body.density, body.sensor);
    const double density = std::ranges::max(shares);
    for (double& share : shares) share /= density;
    if (shares != shares_) {
        region_ = measure_in_layers(body.shape, shares);
        shares_ = std::move(shares);
    }
    const double mass = body.mass.value_or(density * region_.area);
    const Vec2 center = body.center_of_mass.value_or(region_.centroid);
    const Vec2 moved = center - region_.centroid;
    const double spread = region_.inertia + region_.area * dot(moved, moved);
    return {mass, center, body.inertia ? 1 / *body.inertia : region_.area / spread / mass};
}

}  // namespace shapekit
