#include "formats/mending.h"

#include <utility>

#include "base/findings.h"
#include "check/repair.h"
#include "formats/materials.h"

namespace shapekit {
namespace {

/// `replacements` are those of this body.
void replace_in_body(AssetBody& body, std::span<const Replacement> replacements) {
    std::vector<Shape> shapes;
    std::vector<Material> materials;
    for (std::size_t i = 0; i < body.shapes.size(); ++i) {
        if (!replacements.empty() && replacements.front().verdict.shape == i) {
            const std::vector<Shape>& pieces = replacements.front().shapes;
            shapes.insert(shapes.end(), pieces.begin(), pieces.end());
            replacements = replacements.subspan(1);
        } else {
            shapes.push_back(std::move(body.shapes[i]));
        }
        if (!body.shape_materials.empty()) materials.resize(shapes.size(), body.shape_materials[i]);
    }
    body.shapes = std::move(shapes);
    body.shape_materials = std::move(materials);
}

}  // namespace

std::vector<Replacement> plan_repairs(Reading& reading) {
    std::vector<Replacement> replacements;
    for (const Verdict& verdict : reading.verdicts) {
        auto shapes = reading.is_loading()
                          ? repair_exactly(std::get<Polygon>(verdict.written), verdict.fixable,
                                           reading.standard())
                          : repair(verdict.written, verdict.fixable, reading.standard());
        if (shapes) {
            replacements.push_back({verdict, std::move(*shapes)});
        } else {
            reading.report(reading.finding_at(
                verdict.extent, {Rule::degenerate, "the polygon is too thin to be split",
                                 "widen it, or use thin boxes"}));
        }
    }
    sort_by_position(reading.findings);
    return replacements;
}

std::span<const Replacement> take_for_body(std::span<const Replacement>& replacements,
                                           std::size_t body) {
    std::size_t count = 0;
    while (count < replacements.size() && replacements[count].verdict.body == body) ++count;
    return std::exchange(replacements, replacements.subspan(count)).first(count);
}

void replace_shapes(Asset& asset, std::span<const Replacement> replacements) {
    while (!replacements.empty()) {
        const std::size_t body = replacements.front().verdict.body;
        replace_in_body(asset.bodies[body], take_for_body(replacements, body));
    }
}

void transform(Asset& asset, double scale, bool flip) {
    const auto mirror = [&](double& value) {
        if (flip) value = 0 - value;  // Not -value, which would write -0.
    };
    const auto move = [&](Vec2& point) {
        point = scale * point;
        mirror(point.y);
    };
    const auto place = [&](Placement& placement) {
        move(placement.offset);
        mirror(placement.angle);
    };
    for (AssetBody& body : asset.bodies) {
        move(body.pose.position);
        mirror(body.pose.angle);
        for_each_material(body, [&](Material& own) { own = scaled(own, scale, flip); });
        for (Shape& shape : body.shapes) {
            if (auto* circle = std::get_if<Circle>(&shape)) {
                circle->radius *= scale;
                move(circle->center);
            } else if (auto* box = std::get_if<Box>(&shape)) {
                box->size = scale * box->size;
                place(box->placement);
            } else {
                auto& polygon = std::get<Polygon>(shape);
                for (Vec2& vertex : polygon.vertices) move(vertex);
                place(polygon.placement);
            }
        }
    }
    if (flip) asset.y_axis = asset.y_axis == YAxis::up ? YAxis::down : YAxis::up;
}

}  // namespace shapekit
