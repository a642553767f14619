#include <fmt/core.h>

#include <cmath>

#include "base/words.h"
#include "formats/import/fixtures.h"
#include "formats/import/xml.h"
#include "formats/physics_editor/exporters.h"

// The exporters hold the same things under much the same names: as attributes for AndEngine, as
// elements for libGDX and generic Box2D, and as keys in a property list.

namespace shapekit {
namespace {

using Element = pugi::xml_node;
using Names = std::initializer_list<const char*>;

bool is_named(Element element, std::string_view name) { return element.name() == name; }

/// The first element of one of these names or, in a `dict`, the value of one of these keys. Keys
/// are not taken to alternate with values, since an old exporter writes one value as a key.
Element member(Element parent, Names names) {
    for (const char* name : names) {
        if (const Element child = parent.child(name); !child.empty()) return child;
        for (const Element key : parent.children("key")) {
            if (std::string_view(key.child_value()) == name) return key.next_sibling();
        }
    }
    return {};
}

/// The text of a member or of an attribute. A member without any says "true" by being there.
std::optional<std::string_view> setting(Element parent, Names names) {
    for (const char* name : names) {
        if (const pugi::xml_attribute given = parent.attribute(name); !given.empty())
            return given.value();
    }
    const Element value = member(parent, names);
    if (value.empty()) return std::nullopt;
    if (is_named(value, "false")) return "false";
    return value.first_child().empty() ? "true" : value.child_value();
}

std::optional<bool> flag(Element parent, Names names) {
    const std::optional<std::string_view> text = setting(parent, names);
    if (!text) return std::nullopt;
    return !equal_ignoring_case(*text, "false") && *text != "0";
}

std::vector<Element> elements_in(Element parent) {
    std::vector<Element> elements(parent.begin(), parent.end());
    std::erase_if(elements, [](Element node) { return node.type() != pugi::node_element; });
    return elements;
}

class ExportReader {
public:
    ExportReader(Importer& importer, const XmlFile& xml) : importer_(importer), xml_(xml) {}

    void run() {
        const Element root = xml_.root();
        const Element top = is_named(root, "plist") ? root.child("dict") : root;
        const Element bodies = member(top, {"bodies"});
        const double pixels = number(member(top, {"metadata"}), {"ptm_ratio"}).value_or(0);
        importer_.set_rules({.units_per_meter = pixels > 0 ? pixels : 1, .layers = box2d_layers});
        if (is_named(root, "bodydef")) {
            for (const Element body : (bodies.empty() ? root : bodies).children("body"))
                read_body(body.attribute("name").value(), body);
        } else if (is_named(bodies, "dict")) {
            for (const Element key : bodies.children("key"))
                read_body(key.child_value(), key.next_sibling());
        } else {
            importer_.error(Rule::unsupported, xml_.place(root),
                            fmt::format("this {} is not an export of PhysicsEditor: it has no "
                                        "bodies",
                                        is_named(root, "plist") ? "property list" : "XML"));
        }
    }

private:
    /// Those of text such as "{ 1,2 }" or "1, 2, 3, 4"; none if it is reported to be at fault.
    std::vector<double> numbers(std::string_view text, Element where) {
        constexpr std::string_view between = " \t\r\n,{}";
        std::vector<double> values;
        for (std::size_t at = text.find_first_not_of(between); at != std::string_view::npos;) {
            const std::size_t end = text.find_first_of(between, at);
            const std::string_view word = text.substr(at, end - at);
            const std::optional<double> value = parse_number(word);
            if (!value || !std::isfinite(*value)) {
                importer_.error(value ? Rule::non_finite : Rule::bad_value, xml_.place(where),
                                quote(word) + " is not a finite number");
                return {};
            }
            values.push_back(*value);
            at = text.find_first_not_of(between, end);
        }
        return values;
    }

    /// Exactly `count` numbers, or none.
    std::vector<double> numbers(std::string_view text, Element where, std::size_t count) {
        std::vector<double> values = numbers(text, where);
        if (values.size() == count) return values;
        if (!values.empty() || text.find_first_not_of(" ,{}") == std::string_view::npos)
            importer_.error(Rule::bad_value, xml_.place(where),
                            fmt::format("{} is not {}", quote(text), counted(count, "number")));
        return {};
    }

    /// Exporters write an empty element for a value that is not set.
    std::optional<double> number(Element parent, Names names) {
        if (const Element value = member(parent, names); !value.empty() && value.text().empty())
            return std::nullopt;
        const std::optional<std::string_view> text = setting(parent, names);
        const std::vector<double> values = text ? numbers(*text, parent, 1) : std::vector<double>();
        return values.empty() ? std::nullopt : std::optional(values.front());
    }

    /// An element with an x and a y, or with both as its text.
    std::optional<Vec2> point(Element element) {
        const std::optional<std::string_view> x = setting(element, {"x"});
        const std::optional<std::string_view> y = setting(element, {"y"});
        const std::vector<double> pair =
            numbers(x && y ? fmt::format("{},{}", *x, *y) : element.child_value(), element, 2);
        return pair.empty() ? std::nullopt : std::optional(Vec2{pair[0], pair[1]});
    }

    Ring ring(Element polygon) {
        Ring points;
        for (const Element vertex : elements_in(polygon)) {
            const std::optional<Vec2> next = point(vertex);
            if (!next) return {};
            points.push_back(*next);
        }
        const std::vector<double> values = numbers(polygon.child_value(), polygon);
        if (values.size() % 2 != 0) {
            importer_.error(
                Rule::vertex_count, xml_.place(polygon),
                fmt::format("the polygon has {} numbers, which do not pair up", values.size()));
            return {};
        }
        for (std::size_t i = 0; i < values.size(); i += 2)
            points.push_back({values[i], values[i + 1]});
        return points;
    }

    void read_circle(Element circle, Fixtures& fixtures) {
        const Element position = member(circle, {"position", "center"});
        const std::optional<Vec2> center = point(position.empty() ? circle : position);
        const std::optional<double> radius = number(circle, {"r", "radius"});
        if (setting(circle, {"r", "radius"}).value_or("true") == "true")
            importer_.error(Rule::bad_value, xml_.place(circle), "the circle has no radius");
        if (center && radius) fixtures.add_circle(*center, *radius, xml_.place(circle));
    }

    Layers layers_of(Element fixture) {
        const std::optional<double> group =
            number(fixture, {"filter_groupIndex", "filter_group_index", "group"});
        // In Chipmunk a pair must share a layer, and must not share a group.
        if (const std::optional<double> layers = number(fixture, {"layers"})) {
            Layers shared = filter_layers(importer_, layers, layers, -std::abs(group.value_or(0)));
            if (!importer_.is_level() && shared.collides_with == box2d_layers.collides_with)
                shared.belongs_to = box2d_layers.belongs_to;
            return shared;
        }
        return filter_layers(
            importer_,
            number(fixture, {"filter_categoryBits", "filter_category_bits", "category_mask"}),
            number(fixture, {"filter_maskBits", "filter_mask_bits", "collision_mask"}), group);
    }

    Material material_of(Element fixture) {
        Material material{number(fixture, {"density"}), number(fixture, {"friction"}),
                          number(fixture, {"restitution", "elasticity"}),
                          sensor_flag(flag(fixture, {"isSensor", "is_sensor"}).value_or(false))};
        if (const Element belt = member(fixture, {"surface_velocity"});
            !belt.first_child().empty()) {
            if (const std::optional<Vec2> velocity = point(belt); velocity != Vec2{})
                material.surface_velocity = velocity;
        }
        return material;
    }

    Motion motion_of(Element body) {
        for (const char* limit : {"velocity_limit", "angular_velocity_limit"}) {
            if (setting(body, {limit})) importer_.set_aside("speed limit", xml_.place(body));
        }
        return {.damping = number(body, {"linear_damping"}).value_or(0),
                .angular_damping = number(body, {"angular_damping"}).value_or(0),
                .gravity_scale = flag(body, {"affected_by_gravity"}).value_or(true) ? 1.0 : 0.0,
                .fixed_rotation = flag(body, {"fixed_rotation"}).value_or(false) ||
                                  !flag(body, {"allows_rotation"}).value_or(true)};
    }

    void read_fixture(Element fixture, Fixtures& fixtures) {
        const Place place = xml_.place(fixture);
        fixtures.use(material_of(fixture), layers_of(fixture));
        std::optional<double>& mass = fixtures.head().motion.mass;
        if (const double part = number(fixture, {"mass"}).value_or(0); part > 0)
            mass = mass.value_or(0) + part;
        const Element polygons = member(fixture, {"polygons"});
        for (const Element polygon : elements_in(polygons))
            fixtures.add_polygon(ring(polygon), xml_.place(polygon));
        for (const Element polygon : fixture.children("polygon"))
            fixtures.add_polygon(ring(polygon), xml_.place(polygon));
        const Element circle = member(fixture, {"circle"});
        if (is_named(circle, "dict")) read_circle(circle, fixtures);
        for (const Element each : fixture.children("circle")) read_circle(each, fixtures);
        if (polygons.empty() && circle.empty() && fixture.child("polygon").empty())
            importer_.leave_out("fixture without a polygon or a circle", place);
    }

    void read_body(std::string name, Element body) {
        BodyHead head{.name = std::move(name), .place = xml_.place(body)};
        if (const std::optional<bool> moves = flag(body, {"dynamic", "is_dynamic"})) {
            head.type = *moves ? BodyType::dynamic : BodyType::fixed;
        } else if (body.parent() == xml_.root()) {
            head.type = BodyType::fixed;  // libGDX's export says so by saying nothing.
        }
        head.motion = motion_of(body);
        Fixtures fixtures(importer_, std::move(head));
        for (const Element fixture : body.children("fixture")) read_fixture(fixture, fixtures);
        for (const Element fixture : elements_in(member(body, {"fixtures"})))
            read_fixture(fixture, fixtures);
        std::move(fixtures).finish();
    }

    Importer& importer_;
    const XmlFile& xml_;
};

/// Only AndEngine's export has y down, and only it gives a fixture's settings as attributes.
YAxis axis_of_export(Element root) {
    for (const Element body : root.child("bodies").children("body")) {
        const Element fixture = body.child("fixture");
        if (!fixture.first_attribute().empty() || !fixture.child("polygon").child("vertex").empty())
            return YAxis::down;
    }
    return YAxis::up;
}

}  // namespace

void read_physics_editor_xml(Reading& reading) {
    Importer importer(reading, YAxis::up);
    if (const std::optional<ImportedFile> file = importer.main_file()) {
        const XmlFile xml(importer, *file);
        importer.set_axis(axis_of_export(xml.root()));
        if (!xml.root().empty()) ExportReader(importer, xml).run();
    }
    importer.finish();
}

}  // namespace shapekit
