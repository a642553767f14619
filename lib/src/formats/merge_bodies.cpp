#include <shapekit/asset.h>
#include <shapekit/decompose.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "base/words.h"
#include "check/examine.h"
#include "check/repair.h"
#include "check/screen.h"
#include "formats/materials.h"
#include "geometry/vector.h"
#include "polygon/union.h"

namespace shapekit {
namespace {

/// What the bodies all say, and how many say something that is lost.
template <class Value>
class Consensus {
public:
    void add(const Value& value) {
        agreed_ = agreed_ && (count_++ == 0 || value == value_);
        value_ = value;
        said_ += value == Value{} ? 0 : 1;
    }

    Value result(const std::string& what, LeftOut& left_out) const {
        if (!agreed_) left_out[what] = said_;
        return agreed_ ? value_ : Value{};
    }

private:
    Value value_{};
    std::size_t count_ = 0;
    std::size_t said_ = 0;
    bool agreed_ = true;
};

/// Adds a body's circles and outlines, at its pose.
Result<void> gather(const AssetBody& body, const Standard& standard, std::vector<Shape>& circles,
                    std::vector<Ring>& outlines) {
    const Placement pose{body.pose.position, {1, 1}, body.pose.angle};
    std::vector<double> storage;
    for (const Shape& shape : body.shapes) {
        const ShapeView view = view_of(shape, storage);
        for (const Fault& fault :
             is_plainly_sound(view, standard) ? std::vector<Fault>() : examine(view, standard)) {
            if (fault.fixable || info(fault.rule).severity != Severity::error) continue;
            return Error{Errc::invalid_input,
                         fmt::format("body {}: {}", quote(body.name), fault.message)};
        }
        const Piece piece = to_piece(view);
        if (piece.is_circle()) {
            circles.emplace_back(Circle{piece.radius, placed({piece.center}, pose).front()});
        } else {
            outlines.push_back(placed(piece.vertices, pose));
        }
    }
    return {};
}

/// Makes equal the coordinates that differ only by rounding, as where tiles of 0.1 meet.
void snap(std::vector<Ring>& outlines, double Vec2::* axis) {
    std::vector<double*> values;
    for (Ring& outline : outlines) {
        for (Vec2& vertex : outline) values.push_back(&(vertex.*axis));
    }
    if (values.empty()) return;
    std::ranges::sort(values, {}, [](const double* value) { return *value; });
    const double rounding = 4 * std::numeric_limits<double>::epsilon() *
                            std::max(std::abs(*values.front()), std::abs(*values.back()));
    double kept = *values.front();
    for (double* value : values) {
        if (*value - kept > rounding) kept = *value;
        *value = kept;
    }
}

void drop_copies(std::vector<Shape>& circles) {
    std::set<std::tuple<double, double, double>> seen;
    std::erase_if(circles, [&](const Shape& shape) {
        const auto& circle = std::get<Circle>(shape);
        return !seen.emplace(circle.radius, circle.center.x, circle.center.y).second;
    });
}

}  // namespace

Result<Merged> merge_bodies(const Asset& asset, std::string name) {
    const Standard standard{.y_axis = asset.y_axis,
                            .max_vertices = static_cast<std::size_t>(asset.max_vertices)};
    AssetBody merged{.name = std::move(name)};
    std::vector<Ring> outlines;
    Consensus<std::optional<BodyType>> type;
    Consensus<Material> material;
    for (const AssetBody& body : asset.bodies) {
        if (!is_valid(body.pose) ||
            (!body.shape_materials.empty() && body.shape_materials.size() != body.shapes.size()))
            return Error{
                Errc::invalid_argument,
                fmt::format("the body {} has a pose or materials out of range", quote(body.name))};
        if (const Result<void> gathered = gather(body, standard, merged.shapes, outlines);
            !gathered)
            return gathered.error();
        type.add(body.type);
        for (std::size_t i = 0; i < body.shapes.size(); ++i) material.add(material_of(body, i));
    }

    drop_copies(merged.shapes);
    snap(outlines, &Vec2::x);
    snap(outlines, &Vec2::y);
    const Result<std::vector<Ring>> rings =
        decompose(unite(outlines), {.max_vertices = asset.max_vertices});
    if (!rings) return rings.error();
    std::ranges::move(tidy_pieces(*rings, {}, asset.y_axis), std::back_inserter(merged.shapes));
    box_slivers(merged.shapes);

    Merged result{.asset = {.y_axis = asset.y_axis, .max_vertices = asset.max_vertices}};
    merged.type = type.result("body type", result.left_out);
    merged.material = material.result("material", result.left_out);
    result.asset.bodies.push_back(std::move(merged));
    return result;
}

}  // namespace shapekit
