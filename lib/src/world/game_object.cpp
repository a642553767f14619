#include <shapekit/game_object.h>

#include <cmath>
#include <numbers>

namespace shapekit {

GameObject::~GameObject() = default;

void GameObject::update(const Tick& /*tick*/) {}

void GameObject::on_hit(const Hit& /*hit*/) {}

void GameObject::turn(double pitch, double yaw) {
    const double before = orientation_.yaw();
    orientation_.rotate(pitch, yaw);
    // The body's angle counts whole turns, which the orientation cannot.
    const double extra = std::remainder(orientation_.yaw() - before - yaw, 2 * std::numbers::pi);
    requests_.turn = requests_.turn.value_or(0) + yaw + (std::abs(extra) < 1e-12 ? 0 : extra);
}

void GameObject::set_filter(Filter filter) {
    filter_ = std::move(filter);
    requests_.filter = true;
}

}  // namespace shapekit
