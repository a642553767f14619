#include "formats/sprite/origin.h"

#include <algorithm>
#include <array>

#include "base/findings.h"
#include "formats/materials.h"

namespace shapekit {
namespace {

std::optional<Vec2> origin_point(std::string_view text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) return {};
    const std::size_t second = std::min(text.find_first_not_of(' ', comma + 1), text.size());
    const std::optional<double> x = parse_number(text.substr(0, comma));
    const std::optional<double> y = parse_number(text.substr(second));
    return x && y && is_valid(Pose{{*x, *y}}) ? std::optional{Vec2{*x, *y}} : std::nullopt;
}

}  // namespace

Result<void> check_origin(std::string_view origin) {
    constexpr std::array<std::string_view, 4> forms{"center", "bottom", "pivot", "X,Y in pixels"};
    if (origin.empty() || origin_point(origin) ||
        std::ranges::find(forms.begin(), forms.end() - 1, origin) != forms.end() - 1)
        return {};
    return bad_argument("the origin is " + quote(origin) + "; " + suggestion(origin, forms));
}

Vec2 frame_origin(Importer& importer, Vec2 size, std::optional<Vec2> pivot, Place place) {
    const std::string_view origin = importer.options().origin;
    if (origin == "center") return size / 2;
    if (origin == "bottom") return {size.x / 2, size.y};
    if (origin != "pivot") return origin_point(origin).value_or(Vec2{});
    if (!pivot)
        importer.warn(Rule::bad_value, {place.file},
                      "frames that have no pivot have their origin at their centre",
                      "set pivots in the editor, or give --origin center, bottom or X,Y");
    return pivot.value_or(size / 2);
}

}  // namespace shapekit
