#include "formats/import/fixtures.h"

#include <fmt/core.h>

#include "base/words.h"

namespace shapekit {

Fixtures::Fixtures(Importer& importer, BodyHead head)
    : importer_(importer), head_(std::move(head)) {}

void Fixtures::add_circle(Vec2 center, double radius, Place place) {
    if (radius < 0) {
        importer_.error(Rule::non_positive_size, place,
                        fmt::format("body {}: the radius is {}", quote(head_.name), radius),
                        "give a value above 0");
    }
    figures_.push_back({Ellipse{center, {radius, radius}}, transform_, material_, place});
}

void Fixtures::add_polygon(const Ring& ring, Place place) {
    if (!ring.empty()) figures_.push_back({Fill{{contour_of(ring)}}, transform_, material_, place});
}

void Fixtures::add_chain(const Ring& points, bool closed, Place place) {
    if (points.empty()) return;
    figures_.push_back({Stroke{{contour_of(points, closed)}}, transform_, material_, place});
}

void Fixtures::note_filter(std::optional<double> category, std::optional<double> mask,
                           std::optional<double> group, Place place) {
    const double bits = mask.value_or(-1);
    const bool is_full = bits == -1 || bits == 0xff || bits == 0xffff || bits == 0xffffffff;
    if (!is_full || category.value_or(1) != 1 || group.value_or(0) != 0)
        importer_.leave_out("collision filter", place);
}

void Fixtures::note_motion(bool is_rotation_fixed, double gravity_scale, double damping) {
    if (is_rotation_fixed) importer_.leave_out("fixed rotation", head_.place);
    if (gravity_scale != 1) importer_.leave_out("gravity scale", head_.place);
    if (damping != 0) importer_.leave_out("damping value", head_.place);
}

void Fixtures::finish() && {
    const std::string label = "body " + quote(head_.name);
    for (Figure& figure : figures_) figure.label = label;
    importer_.add_body(head_, importer_.cut(figures_));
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
