#include "formats/export/reshape.h"

#include <algorithm>
#include <limits>
#include <set>
#include <unordered_map>
#include <utility>

#include "check/box2d_fit.h"
#include "check/box2d_limits.h"
#include "check/repair.h"
#include "formats/export/exporting.h"
#include "formats/materials.h"
#include "geometry/piece.h"
#include "polygon/few_pieces.h"
#include "polygon/seamless_union.h"

namespace shapekit {
namespace {

/// The shapes of a body that have one material.
struct ShapeGroup {
    Material material;  ///< Over the body's.
    std::vector<Shape> shapes;
    Region region;
    std::size_t allowance = 1;  ///< Of pieces.
};

std::vector<ShapeGroup> groups_of(const AssetBody& body) {
    std::vector<ShapeGroup> groups;
    std::unordered_map<std::uint64_t, std::size_t> numbers;
    for (std::size_t i = 0; i < body.shapes.size(); ++i) {
        const auto [entry, is_new] =
            numbers.try_emplace(digest(material_of(body, i)), groups.size());
        if (is_new)
            groups.push_back({body.shape_materials.empty() ? Material{} : body.shape_materials[i]});
        groups[entry->second].shapes.push_back(body.shapes[i]);
    }
    return groups;
}

void set_shapes(AssetBody& body, std::vector<ShapeGroup> groups) {
    const bool has_materials = !body.shape_materials.empty();
    body.shapes.clear();
    body.shape_materials.clear();
    for (ShapeGroup& group : groups) {
        std::ranges::move(group.shapes, std::back_inserter(body.shapes));
        if (has_materials) body.shape_materials.resize(body.shapes.size(), group.material);
    }
}

Result<Region> region_of_shapes(std::span<const Shape> shapes) {
    std::vector<Piece> pieces;
    pieces.reserve(shapes.size());
    for (const Shape& shape : shapes) pieces.push_back(moved_piece(shape));
    return covered_region(pieces);
}

/// What is in just one of the two.
double area_apart(const Region& a, const Region& b) {
    const std::optional<Region> both = union_of(std::vector{a, b});
    return both ? std::max(0.0, 2 * area_of(*both) - area_of(a) - area_of(b)) : area_of(a);
}

std::vector<Shape> polygons_for(const Region& region, std::size_t count, const Standard& standard) {
    if (region.empty() || count == 0) return {};
    const bool is_for_box2d = standard.target == Target::box2d;
    Standard strict = standard;
    strict.target_scale *= 0.99;
    const auto accepts = [&](const Ring& ring) {
        return !is_for_box2d || box2d_keeps(ring, strict);
    };
    const std::size_t limit =
        is_for_box2d ? std::min(standard.max_vertices, box2d_max_vertices) : standard.max_vertices;
    std::vector<Ring> pieces = few_pieces(region, count, {limit, accepts});
    if (pieces.empty() && is_for_box2d) {
        if (const Result<Box2dPieces> cut = cut_for_box2d(region, standard)) pieces = cut->pieces;
        pieces.resize(std::min(pieces.size(), count));
    }
    std::vector<Shape> shapes = tidy_pieces(pieces, {}, standard.y_axis);
    box_slivers(shapes);
    return shapes;
}

/// Makes polygons of it all, or keeps its largest circles if that is truer.
Result<void> reduce(ShapeGroup& group, const Standard& standard) {
    const auto radius = [](const Shape& shape) {
        return std::holds_alternative<Circle>(shape) ? std::get<Circle>(shape).radius : 0;
    };
    std::vector<Shape> shapes = std::exchange(group.shapes, {});
    std::ranges::stable_sort(shapes, std::greater{}, radius);
    const auto circles = static_cast<std::size_t>(std::ranges::count_if(shapes, radius));
    const std::size_t most = std::min(circles, group.allowance);
    double least_error = std::numeric_limits<double>::max();
    for (const std::size_t kept :
         std::set{std::size_t{0}, std::min(most, group.allowance - 1), most}) {
        const Result<Region> rest = region_of_shapes(std::span(shapes).subspan(kept));
        if (!rest) return rest.error();
        std::vector<Shape> tried = polygons_for(*rest, group.allowance - kept, standard);
        std::ranges::copy(std::span(shapes).first(kept), std::back_inserter(tried));
        const Result<Region> region = region_of_shapes(tried);
        if (!region) return region.error();
        const double error = area_apart(group.region, *region);
        if (tried.empty() || error >= least_error) continue;
        least_error = error;
        group.shapes = std::move(tried);
    }
    return {};
}

/// Solid groups come first, and then the larger. Those beyond `count` join the first, or are
/// dropped if it is solid and they are not.
void keep_groups(std::vector<ShapeGroup>& groups, std::size_t count, const Material& outer) {
    const auto is_sensor = [&](const ShapeGroup& group) {
        return inherited(group.material, outer).sensor.value_or(false);
    };
    std::ranges::stable_sort(groups, {}, [&](const ShapeGroup& group) {
        return std::pair(is_sensor(group), -area_of(group.region));
    });
    for (; groups.size() > count; groups.pop_back()) {
        if (is_sensor(groups.back()) == is_sensor(groups.front()))
            std::ranges::move(groups.back().shapes, std::back_inserter(groups.front().shapes));
    }
}

/// Each further piece goes where the error, which falls as the square of their number, is greatest.
void share_out(std::span<ShapeGroup> groups, std::size_t count) {
    const auto need = [](const ShapeGroup& group) {
        const auto pieces = static_cast<double>(group.allowance);
        return group.allowance < group.shapes.size() ? area_of(group.region) / pieces / pieces : 0;
    };
    for (std::size_t given = groups.size(); given < count; ++given)
        ++std::ranges::max_element(groups, {}, need)->allowance;
}

Result<void> find_regions(std::span<ShapeGroup> groups) {
    for (ShapeGroup& group : groups) {
        Result<Region> region = region_of_shapes(group.shapes);
        if (!region) return region.error();
        group.region = *std::move(region);
    }
    return {};
}

}  // namespace

Result<Region> covered_region(std::span<const Piece> pieces) {
    constexpr int circle_sides = 32;
    double reach = std::numeric_limits<double>::min();
    double smallest = std::numeric_limits<double>::max();
    for (const Piece& piece : pieces) {
        const Bounds bounds = bounds_of(piece);
        reach = std::max({reach, -bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y});
        smallest = std::min(smallest, length(bounds.max - bounds.min));
    }
    // Editors keep an angle to six digits or so.
    const double tolerance = std::max(1e-14 * reach, 1e-5 * std::min(smallest, reach));
    SeamlessUnion all(tolerance);
    for (const Piece& piece : pieces)
        all.add(piece.is_circle() ? ring_of_equal_area(piece, circle_sides) : piece.vertices);
    std::optional<Region> region = std::move(all).finish();
    if (!region) return Error{Errc::invalid_input, "the shapes' edges cross too often to unite"};
    for (Ring& ring : *region) straighten(ring, 2 * tolerance);
    std::erase_if(*region, [](const Ring& ring) { return ring.size() < 3; });
    return *std::move(region);
}

Result<bool> fit_to_box2d(AssetBody& body, const Standard& standard) {
    const auto is_no_polygon = [](const Shape& s) { return !std::holds_alternative<Polygon>(s); };
    const auto is_kept = [&](const Shape& shape) {
        return is_no_polygon(shape) || box2d_keeps(moved_piece(shape).vertices, standard);
    };
    if (std::ranges::all_of(body.shapes, is_kept)) return false;
    std::vector<ShapeGroup> groups = groups_of(body);
    bool lost_detail = false;
    for (ShapeGroup& group : groups) {
        if (std::ranges::all_of(group.shapes, is_kept)) continue;
        const auto polygons = std::ranges::stable_partition(group.shapes, is_no_polygon);
        const Result<Region> region = region_of_shapes(polygons);
        const Result<Box2dPieces> cut = region ? cut_for_box2d(*region, standard) : region.error();
        if (!cut) return cut.error();
        lost_detail = lost_detail || cut->lost_detail;
        group.shapes.erase(polygons.begin(), polygons.end());
        std::ranges::move(tidy_pieces(cut->pieces, {}, standard.y_axis),
                          std::back_inserter(group.shapes));
    }
    set_shapes(body, std::move(groups));
    return lost_detail;
}

Result<Reduction> limit_pieces(AssetBody& body, std::size_t count, const Standard& standard) {
    const Result<Region> before = region_of_shapes(body.shapes);
    if (!before) return before.error();
    std::vector<ShapeGroup> groups = groups_of(body);
    Reduction reduction{.lost_materials = groups.size() - std::min(groups.size(), count)};
    if (reduction.lost_materials > 0) {
        if (const Result<void> found = find_regions(groups); !found) return found.error();
        keep_groups(groups, count, body.material);
    }
    if (const Result<void> found = find_regions(groups); !found) return found.error();
    share_out(groups, count);
    const auto is_kept = [&](const Shape& shape) {
        return standard.target != Target::box2d || !std::holds_alternative<Polygon>(shape) ||
               box2d_keeps(moved_piece(shape).vertices, standard);
    };
    for (ShapeGroup& group : groups) {
        if (group.shapes.size() <= group.allowance && std::ranges::all_of(group.shapes, is_kept))
            continue;
        if (const Result<void> reduced = reduce(group, standard); !reduced) return reduced.error();
    }
    set_shapes(body, std::move(groups));
    const Result<Region> after = region_of_shapes(body.shapes);
    if (!after) return after.error();
    if (after->empty()) return Error{Errc::invalid_input, "no convex piece can stand for it"};
    reduction.distance = boundary_distance(*before, *after);
    reduction.area_share = area_apart(*before, *after) / area_of(*before);
    return reduction;
}

}  // namespace shapekit
