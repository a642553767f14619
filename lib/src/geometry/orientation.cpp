#include <shapekit/orientation.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "geometry/vector.h"

namespace shapekit {
namespace {

/// The turn `b`, then the turn `a`.
Quaternion operator*(const Quaternion& a, const Quaternion& b) {
    return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

Quaternion normalized(const Quaternion& q) {
    const double size = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
    return {q.w / size, q.x / size, q.y / size, q.z / size};
}

Rotation half_of(double angle) {
    if (!std::isfinite(angle)) throw std::out_of_range("the angle of a turn must be finite");
    return Rotation::of(angle / 2);
}

Quaternion about_y(double angle) {
    const Rotation half = half_of(angle);
    return {half.cos, 0, half.sin, 0};
}

Quaternion about_z(double angle) {
    const Rotation half = half_of(angle);
    return {half.cos, 0, 0, half.sin};
}

}  // namespace

Orientation Orientation::upright(double pitch_limit) {
    if (std::isnan(pitch_limit) || pitch_limit < 0 || pitch_limit > std::numbers::pi / 2)
        throw std::out_of_range("a pitch limit must be from 0 to pi / 2");
    Orientation orientation;
    orientation.pitch_limit_ = pitch_limit;
    return orientation;
}

void Orientation::rotate(double pitch, double yaw) {
    const Quaternion left = about_y(yaw);
    const Quaternion raise = about_z(pitch);
    if (!pitch_limit_) {
        quaternion_ = normalized(quaternion_ * left * raise);
        return;
    }
    // Made anew from a level turn and a pitch, so that rounding cannot add up to a roll.
    const Quaternion level = normalized({quaternion_.w, 0, quaternion_.y, 0});
    const double raised = std::clamp(this->pitch() + pitch, -*pitch_limit_, *pitch_limit_);
    quaternion_ = left * level * about_z(raised);
}

void Orientation::swivel(double yaw) { quaternion_ = normalized(about_y(yaw) * quaternion_); }

Vec3 Orientation::normal() const {
    const auto& [w, x, y, z] = quaternion_;
    return {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)};
}

Vec3 Orientation::up() const {
    const auto& [w, x, y, z] = quaternion_;
    return {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)};
}

Vec3 Orientation::perpendicular() const {
    const auto& [w, x, y, z] = quaternion_;
    return {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)};
}

double Orientation::pitch() const {
    const Vec3 facing = normal();
    const double angle = portable::atan2(facing.y, length(Vec2{facing.x, facing.z}));
    return pitch_limit_ ? std::clamp(angle, -*pitch_limit_, *pitch_limit_) : angle;
}

double Orientation::yaw() const {
    const Vec3 facing = normal();
    if (length(Vec2{facing.x, facing.z}) > 1e-7) return portable::atan2(0 - facing.z, facing.x);
    // Facing straight up or down, only Perpendicular still tells which way it was going.
    const Vec3 right = perpendicular();
    return portable::atan2(right.x, right.z);
}

}  // namespace shapekit
