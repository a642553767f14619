#include "formats/import/fixtures.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"

namespace shapekit {

Fixtures::Fixtures(Importer& importer, BodyHead head)
    : importer_(importer), head_(std::move(head)) {}

void Fixtures::use(const Material& material, std::optional<Layers> layers) {
    material_ = material;
    layers_ = layers;
}

void Fixtures::add(Form form, Place place) {
    figures_.push_back(
        {std::move(form), transform_, material_, place, "body " + quote(head_.name), layers_});
}

void Fixtures::add_circle(Vec2 center, double radius, Place place) {
    if (radius < 0) {
        importer_.error(Rule::non_positive_size, place,
                        fmt::format("body {}: the radius is {}", quote(head_.name), radius),
                        "give a value above 0");
    }
    add(Ellipse{center, {radius, radius}}, place);
}

void Fixtures::add_polygon(const Ring& ring, Place place) {
    if (!ring.empty()) add(Fill{{contour_of(ring)}}, place);
}

void Fixtures::add_chain(const Ring& points, bool closed, Place place) {
    if (!points.empty()) add(Stroke{{contour_of(points, closed)}}, place);
}

BodyId Fixtures::finish() && { return importer_.add_body(head_, importer_.cut(figures_)); }

Layers filter_layers(const Importer& importer, std::optional<double> category,
                     std::optional<double> mask, std::optional<double> group) {
    // Bits are written both signed and unsigned.
    const auto bits = [](double value) {
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::clamp(value, -5e9, 5e9)));
    };
    const Layers& usual = importer.rules().layers;
    Layers layers{category ? bits(*category) : usual.belongs_to,
                  mask ? bits(*mask) : usual.collides_with,
                  static_cast<std::int32_t>(bits(group.value_or(0)))};
    // A mask that is wider than the default takes nothing from an asset.
    if (!importer.is_level()) layers.collides_with &= usual.collides_with;
    return layers;
}

void import_json(Reading& reading, YAxis axis, FunctionRef<void(Importer&, JsonFile&)> read) {
    Importer importer(reading, axis);
    if (const std::optional<ImportedFile> file = importer.main_file()) {
        JsonFile json(importer, *file);
        if (json.root() && json.reader().map(json.root())) read(importer, json);
        json.finish();
    }
    importer.finish();
}

std::optional<Vec2> point_in(JsonFile& json, Node point) {
    DocumentReader& reader = json.reader();
    if (!point || (!point.is_map() && !reader.tuple(point, 2, "two numbers, [x, y]")))
        return std::nullopt;
    const auto x = reader.coordinate(point.is_map() ? reader.required(point, "x") : point.item(0));
    const auto y = reader.coordinate(point.is_map() ? reader.required(point, "y") : point.item(1));
    return x && y ? std::optional(Vec2{*x, *y}) : std::nullopt;
}

Ring ring_in(JsonFile& json, Node list) {
    DocumentReader& reader = json.reader();
    const std::size_t before = reader.count();
    const std::vector<Node> items = json.items(list);
    Ring ring;
    if (items.empty() || !items.front().is_scalar()) {
        for (const Node item : items) ring.push_back(point_in(json, item).value_or(Vec2{}));
    } else if (items.size() % 2 != 0) {
        reader.report(
            Rule::vertex_count, list,
            fmt::format("the polygon has {} numbers, which do not pair up", items.size()));
    } else {
        for (std::size_t i = 0; i < items.size(); i += 2)
            ring.push_back({reader.coordinate(items[i]).value_or(0),
                            reader.coordinate(items[i + 1]).value_or(0)});
    }
    return reader.count() == before ? ring : Ring{};
}

}  // namespace shapekit
