#include "draw/page_json.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "base/name_pattern.h"
#include "draw/recorded_frames.h"

namespace shapekit::draw {

std::string point_json(Vec2 point, double quantum) {
    return fmt::format("{},{}", quantized(point.x, quantum), quantized(point.y, quantum));
}

std::string points_json(std::span<const Vec2> points, double quantum) {
    return json_list(points, [&](Vec2 point) { return point_json(point, quantum); });
}

std::string color_json(Color color) {
    return color.shows() ? json_string(hex_of(color, true)) : "null";
}

std::string style_json(std::string_view name, const PaintStyle& paint) {
    return fmt::format(R"({{"name":"{}","fill":{},"line":{},"width":{},"dash":{},"hatch":{}}})",
                       name, color_json(paint.fill), color_json(paint.line), paint.width,
                       paint.dash, color_json(paint.hatch));
}

std::string name_json(std::string_view name, std::size_t most) {
    const std::string_view stem = stem_of(name);
    return json_string(shortened(stem, most) + shortened(name.substr(stem.size()), 21));
}

std::string side_json(const World& world, std::span<const BodyId> shown, BodyId id,
                      std::uint64_t particle) {
    const auto found = std::ranges::lower_bound(shown, id);
    return found != shown.end() && *found == id ? std::to_string(found - shown.begin())
                                                : name_json(world.name(id, particle));
}

}  // namespace shapekit::draw
