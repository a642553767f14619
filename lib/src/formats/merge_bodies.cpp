#include "formats/merge_bodies.h"

#include <shapekit/decompose.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>
#include <unordered_map>

#include "base/words.h"
#include "check/examine.h"
#include "check/repair.h"
#include "check/screen.h"
#include "formats/materials.h"
#include "geometry/piece.h"
#include "polygon/seamless_union.h"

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

/// The shapes that are to be united, at their bodies' poses.
struct Heap {
    Material material;
    SeamlessUnion polygons;
    std::vector<Shape> circles;
};

/// Decides how near two edges must be to be one.
class SeamGauge {
public:
    void add(const Piece& piece, bool is_turned) {
        if (piece.is_circle()) return;
        const Bounds bounds = bounds_of(piece);
        reach_ = std::max({reach_, -bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y});
        thinnest_ = std::min(
            thinnest_, std::abs(signed_area(piece.vertices)) / length(bounds.max - bounds.min));
        is_turned_ = is_turned_ || is_turned;
    }

    bool is_turned() const { return is_turned_; }

    /// Editors keep an angle to six digits or so, which moves a tile's corners by more than
    /// rounding.
    double tolerance() const {
        const double rounding = 8 * std::numeric_limits<double>::epsilon() * reach_;
        return std::max(rounding, is_turned_ ? 2e-5 * thinnest_ : 0);
    }

private:
    double reach_ = std::numeric_limits<double>::min();
    double thinnest_ = std::numeric_limits<double>::max();
    bool is_turned_ = false;
};

Piece posed_piece(ShapeView view, const Pose& pose) {
    const Placement placement{pose.position, {1, 1}, pose.angle};
    Piece piece = to_piece(view);
    if (piece.is_circle()) piece.center = placed({piece.center}, placement).front();
    piece.vertices = placed(std::move(piece.vertices), placement);
    return piece;
}

/// Fails if a body cannot be merged.
Result<SeamGauge> gauge_bodies(const Asset& asset) {
    const Standard standard{.y_axis = asset.y_axis,
                            .max_vertices = static_cast<std::size_t>(asset.max_vertices)};
    SeamGauge gauge;
    std::vector<double> storage;
    for (const AssetBody& body : asset.bodies) {
        if (!is_valid(body.pose) ||
            (!body.shape_materials.empty() && body.shape_materials.size() != body.shapes.size()))
            return Error{
                Errc::invalid_argument,
                fmt::format("the body {} has a pose or materials out of range", quote(body.name))};
        for (const Shape& shape : body.shapes) {
            const ShapeView view = view_of(shape, storage);
            for (const Fault& fault : is_plainly_sound(view, standard) ? std::vector<Fault>()
                                                                       : examine(view, standard)) {
                if (fault.fixable || info(fault.rule).severity != Severity::error) continue;
                return Error{Errc::invalid_input,
                             fmt::format("body {}: {}", quote(body.name), fault.message)};
            }
            if (view.kind == ShapeKind::circle) continue;
            gauge.add(posed_piece(view, body.pose),
                      body.pose.angle != 0 || view.placement().angle != 0);
        }
    }
    return gauge;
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

Result<void> add_united(Heap heap, const SeamGauge& gauge, const Asset& asset, AssetBody& merged) {
    drop_copies(heap.circles);
    std::optional<Region> region = std::move(heap.polygons).finish();
    if (!region) return Error{Errc::invalid_input, "the shapes' edges cross too often to unite"};
    if (gauge.is_turned()) {
        for (Ring& ring : *region) straighten(ring, 2 * gauge.tolerance());
    }
    snap(*region, &Vec2::x);
    snap(*region, &Vec2::y);
    const Result<std::vector<Ring>> rings =
        decompose(*region, {.max_vertices = asset.max_vertices});
    if (!rings) return rings.error();
    std::vector<Shape> shapes = std::move(heap.circles);
    std::ranges::move(tidy_pieces(*rings, {}, asset.y_axis), std::back_inserter(shapes));
    box_slivers(shapes);
    std::ranges::move(shapes, std::back_inserter(merged.shapes));
    merged.shape_materials.resize(merged.shapes.size(), heap.material);
    return {};
}

/// Shapes stay apart if their materials differ in any key, or else in a key of version 2.
Result<Merged> merge_heaps(const Asset& asset, std::string name, bool by_any_key) {
    const Result<SeamGauge> gauge = gauge_bodies(asset);
    if (!gauge) return gauge.error();
    std::vector<double> storage;
    std::vector<Heap> heaps;
    std::unordered_map<std::uint64_t, std::size_t> heap_of;
    Consensus<std::optional<BodyType>> type;
    Consensus<Material> shared;
    for (const AssetBody& body : asset.bodies) {
        type.add(body.type);
        for (std::size_t i = 0; i < body.shapes.size(); ++i) {
            Material own = turned(material_of(body, i), body.pose.angle);
            if (!by_any_key) {
                shared.add({own.density, own.friction, own.restitution, own.sensor});
                own = {.one_way = own.one_way, .surface_velocity = own.surface_velocity};
            }
            const auto [entry, is_new] = heap_of.try_emplace(digest(own), heaps.size());
            if (is_new) heaps.push_back({own, SeamlessUnion(gauge->tolerance())});
            Heap& heap = heaps[entry->second];
            const Piece piece = posed_piece(view_of(body.shapes[i], storage), body.pose);
            if (piece.is_circle()) heap.circles.emplace_back(Circle{piece.radius, piece.center});
            if (!piece.is_circle()) heap.polygons.add(piece.vertices);
        }
    }

    Merged result{.asset = {{}, asset.y_axis, asset.max_vertices, asset.version}};
    AssetBody merged{.name = std::move(name), .type = type.result("body type", result.left_out)};
    merged.material = shared.result("material", result.left_out);
    if (heaps.size() == 1) merged.material = inherited(heaps[0].material, merged.material);
    for (Heap& heap : heaps) {
        if (auto added = add_united(std::move(heap), *gauge, asset, merged); !added)
            return added.error();
    }
    if (heaps.size() == 1) merged.shape_materials = {};
    result.asset.bodies.push_back(std::move(merged));
    return result;
}

}  // namespace

Result<Merged> merge_bodies(const Asset& asset, std::string name) {
    return merge_heaps(asset, std::move(name), false);
}

Result<Merged> merge_by_material(const Asset& asset, std::string name) {
    return merge_heaps(asset, std::move(name), true);
}

}  // namespace shapekit
