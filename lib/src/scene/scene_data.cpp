#include "scene/scene_data.h"

#include <fmt/core.h>

#include <algorithm>

namespace shapekit {

Pose BodyGroup::pose(std::uint32_t copy) const {
    const std::uint32_t column = columns == 0 ? copy : copy % columns;
    const std::uint32_t row = columns == 0 ? copy : copy / columns;
    const Vec2 shift{offset.x * column, offset.y * row};
    return {first.pose.position + shift, first.pose.angle};
}

std::string BodyGroup::name(std::uint32_t copy) const {
    return first_number ? fmt::format("{}#{}", first.name, *first_number + copy) : first.name;
}

BodySettings BodyGroup::body(std::uint32_t copy) const {
    BodySettings settings = first;
    if (first_number) settings.name = name(copy);
    settings.pose = pose(copy);
    return settings;
}

std::size_t SceneData::group_of(BodyId body) const {
    const auto after = std::ranges::upper_bound(groups.base(), body, {}, &BodyGroup::first_id);
    return static_cast<std::size_t>(after - groups.base().begin()) - 1;
}

}  // namespace shapekit
