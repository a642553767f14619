#pragma once

#include <optional>
#include <vector>

#include "base/function_ref.h"
#include "formats/import/json.h"

// What the exports of physics editors have in common.

namespace shapekit {

/// Gathers the fixtures of one body.
class Fixtures {
public:
    Fixtures(Importer& importer, BodyHead head);

    /// For the shapes that follow.
    void use(const Material& material, std::optional<Layers> layers = {});

    BodyHead& head() { return head_; }

    /// Moves the shapes that follow so that `origin` is the body's.
    void measure_from(Vec2 origin) { transform_ = Affine::translation(-origin); }

    void add_circle(Vec2 center, double radius, Place place);
    void add_polygon(const Ring& ring, Place place);
    void add_chain(const Ring& points, bool closed, Place place);

    /// Hands the body to the importer, and gives its handle.
    BodyId finish() &&;

private:
    void add(Form form, Place place);

    Importer& importer_;
    BodyHead head_;
    Material material_;
    std::optional<Layers> layers_;
    Affine transform_;
    std::vector<Figure> figures_;
};

/// The layers of a new fixture in Box2D.
inline constexpr Layers box2d_layers{1, 0xffff};

/// A filter as Box2D and its like write it. What is not given is the importer's default.
Layers filter_layers(const Importer& importer, std::optional<double> category,
                     std::optional<double> mask, std::optional<double> group);

/// Imports a JSON file whose root is a map, by way of `read`.
void import_json(Reading& reading, YAxis axis, FunctionRef<void(Importer&, JsonFile&)> read);

/// A list of points, each `{"x": 1, "y": 2}` or `[1, 2]`, or else a flat list of their numbers.
/// Empty if it is reported to be at fault.
Ring ring_in(JsonFile& json, Node list);

/// Such a point, with both of its parts.
std::optional<Vec2> point_in(JsonFile& json, Node point);

/// `true` if it is set, and else nothing, which leaves the default in force.
inline std::optional<bool> sensor_flag(bool is_set) {
    return is_set ? std::optional(true) : std::nullopt;
}

}  // namespace shapekit
