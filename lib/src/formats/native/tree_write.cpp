#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>

#include "base/words.h"
#include "formats/native/text_tokens.h"
#include "formats/native/tree.h"

namespace shapekit {
namespace {

/// Leaving a value out must lose nothing, not even the sign of a zero.
bool is_default(double value) { return value == 0 && !std::signbit(value); }

/// The keys and values of one map.
class Fields {
public:
    Fields(Spelling spelling, std::string_view separator)
        : spelling_(spelling), separator_(separator) {}

    std::string text;

    void add_raw(std::string_view key, std::string_view value) {
        if (!text.empty()) text += separator_;
        text += spelling_ == Spelling::json ? json_string(key) : key;
        text += value.starts_with('\n') ? ":" : ": ";
        text += value;
    }
    void add(std::string_view key, std::string_view word) {
        add_raw(key, scalar_text(word, spelling_));
    }
    void add(std::string_view key, double value) { add_raw(key, scalar_text(value, spelling_)); }
    void add(std::string_view key, Vec2 point) { add_raw(key, point_text(point, spelling_)); }

    void add_unless_zero(std::string_view key, Vec2 point) {
        if (!is_default(point.x) || !is_default(point.y)) add(key, point);
    }

    void add_scale_and_angle(Vec2 scale, double angle) {
        if (scale != Vec2{1, 1}) add("scale", scale);
        if (!is_default(angle)) add("angle", angle);
    }

    void add(const Material& material) {
        if (material.density) add("density", *material.density);
        if (material.friction) add("friction", *material.friction);
        if (material.restitution) add("restitution", *material.restitution);
        if (material.sensor) add_raw("sensor", *material.sensor ? "true" : "false");
        if (material.one_way == Vec2{}) {
            add_raw("one_way", "false");
        } else if (material.one_way) {
            add("one_way", *material.one_way);
        }
        if (material.surface_velocity) add("surface_velocity", *material.surface_velocity);
    }

private:
    Spelling spelling_;
    std::string_view separator_;
};

/// A list with an item a line, under a key that is indented by `indent`.
template <class Item>
std::string list_text(std::size_t count, std::string_view indent, Spelling spelling, Item item) {
    if (count == 0) return "[]";
    const bool json = spelling == Spelling::json;
    std::string text = json ? "[" : "";
    for (std::size_t i = 0; i < count; ++i)
        text += fmt::format("{}\n{}  {}{}", json && i > 0 ? "," : "", indent, json ? "" : "- ",
                            item(i));
    return json ? fmt::format("{}\n{}]", text, indent) : text;
}

std::string body_entry(const AssetBody& body, Spelling spelling) {
    const bool json = spelling == Spelling::json;
    Fields fields(spelling, json ? ",\n      " : "\n    ");
    fields.add("name", body.name);
    if (body.type) fields.add("type", body_type_words.at(static_cast<std::size_t>(*body.type)));
    fields.add_unless_zero("position", body.pose.position);
    fields.add_scale_and_angle({1, 1}, body.pose.angle);
    fields.add(body.material);
    const auto shape = [&](std::size_t i) {
        return shape_entry(body.shapes[i],
                           body.shape_materials.empty() ? Material{} : body.shape_materials[i],
                           spelling);
    };
    fields.add_raw("shapes",
                   list_text(body.shapes.size(), json ? "      " : "    ", spelling, shape));
    return json ? fmt::format("{{\n      {}\n    }}", fields.text) : fields.text;
}

Written write_tree(const Asset& asset, Spelling spelling) {
    const bool json = spelling == Spelling::json;
    Fields fields(spelling, json ? ",\n  " : "\n");
    fields.add("version", asset.version);
    fields.add("y_axis", y_axis_words.at(static_cast<std::size_t>(asset.y_axis)));
    fields.add("max_vertices", asset.max_vertices);
    const auto body = [&](std::size_t i) { return body_entry(asset.bodies[i], spelling); };
    fields.add_raw("bodies", list_text(asset.bodies.size(), json ? "  " : "", spelling, body));
    return {json ? fmt::format("{{\n  {}\n}}\n", fields.text) : fields.text + "\n"};
}

}  // namespace

std::string scalar_text(double value, Spelling spelling) {
    std::string text = number_text(value);
    // Many readers take -0 for the integer 0, and those of YAML 1.1 take 1e-07 for text.
    const std::size_t exponent = spelling == Spelling::yaml ? text.find('e') : std::string::npos;
    if (text == "-0" || (exponent != std::string::npos && text.find('.') == std::string::npos))
        text.insert(std::min(exponent, text.size()), ".0");
    return text;
}

std::string scalar_text(std::string_view text, Spelling spelling) {
    constexpr auto reserved = std::to_array<std::string_view>(
        {"null", "true", "false", "yes", "no", "on", "off", "y", "n", "nan", "inf"});
    const std::string lower = lower_case(text);
    const bool plain =
        spelling == Spelling::yaml && !lower.empty() && lower[0] >= 'a' && lower[0] <= 'z' &&
        lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos &&
        std::ranges::find(reserved, lower) == reserved.end();
    return plain ? std::string(text) : json_string(text);
}

std::string point_text(Vec2 point, Spelling spelling) {
    return fmt::format("[{}, {}]", scalar_text(point.x, spelling), scalar_text(point.y, spelling));
}

std::string points_text(std::span<const Vec2> points, Spelling spelling) {
    std::string text = "[";
    for (const Vec2 point : points)
        text += (text.size() > 1 ? ", " : "") + point_text(point, spelling);
    return text + "]";
}

std::string shape_entry(const Shape& shape, const Material& material, Spelling spelling) {
    Fields fields(spelling, ", ");
    fields.add("type", keyword(static_cast<ShapeKind>(shape.index())));
    if (const auto* circle = std::get_if<Circle>(&shape)) {
        fields.add("radius", circle->radius);
        fields.add("center", circle->center);
    } else if (const auto* box = std::get_if<Box>(&shape)) {
        fields.add("size", box->size);
        fields.add("center", box->placement.offset);
        fields.add_scale_and_angle(box->placement.scale, box->placement.angle);
    } else {
        const auto& polygon = std::get<Polygon>(shape);
        fields.add_raw("vertices", points_text(polygon.vertices, spelling));
        fields.add_unless_zero("offset", polygon.placement.offset);
        fields.add_scale_and_angle(polygon.placement.scale, polygon.placement.angle);
    }
    fields.add(material);
    return fmt::format("{{{}}}", fields.text);
}

Result<Written> write_json(const Asset& asset) { return write_tree(asset, Spelling::json); }
Result<Written> write_yaml(const Asset& asset) { return write_tree(asset, Spelling::yaml); }

}  // namespace shapekit
