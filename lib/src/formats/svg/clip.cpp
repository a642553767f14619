#include "formats/svg/clip.h"

#include <algorithm>

#include "base/limits.h"
#include "check/shape_view.h"
#include "formats/import/flatten.h"
#include "formats/import/primitives.h"
#include "geometry/vector.h"
#include "polygon/region.h"

namespace shapekit::svg {
namespace {

std::vector<Ring> sketch_of(const Figure& figure) {
    return sketch(contours_of(figure.form), figure.transform).rings;
}

/// Infinite if a point is not finite.
Bounds bounds_of_rings(std::span<const Ring> rings) {
    Bounds bounds = no_bounds;
    for (const Ring& ring : rings) {
        for (const Vec2 point : ring)
            bounds = merged(bounds, is_finite(point) ? point : no_bounds.min);
    }
    return bounds;
}

double diagonal(const Bounds& bounds) { return length(bounds.max - bounds.min); }

/// Whether the rings are on the inner side of every edge of a window that has few.
bool is_plainly_within(std::span<const Ring> rings, const Region& window) {
    constexpr std::size_t few = 8;
    if (window.size() != 1 || window.front().size() > few) return false;
    Vec2 from = window.front().back();
    for (const Vec2 to : window.front()) {
        const Vec2 edge = to - from;
        const auto is_outside = [&](Vec2 point) {
            return cross(edge, point - from) < -1e-9 * dot(edge, edge);
        };
        for (const Ring& ring : rings) {
            if (std::ranges::any_of(ring, is_outside)) return false;
        }
        from = to;
    }
    return true;
}

/// The holes in the union of what each region leaves free of a frame around both.
std::optional<Region> common_part(const Region& a, const Region& b) {
    const Bounds both = merged(bounds_of_rings(a), bounds_of_rings(b));
    const Vec2 least = both.min - (both.max - both.min) / 8;
    const Vec2 most = both.max + (both.max - both.min) / 8;
    const Ring frame{least, {least.x, most.y}, most, {most.x, least.y}};  // Wound as a hole.
    std::vector<Ring> rings{frame, frame};
    rings.insert(rings.end(), a.begin(), a.end());
    rings.insert(rings.end(), b.begin(), b.end());
    std::optional<Region> outside = region_of(rings, Winding::nonzero);
    if (outside)
        std::erase_if(*outside,
                      [&](const Ring& ring) { return std::ranges::count(ring, least) > 0; });
    return outside;
}

class Clipper {
public:
    Clipper(Importer& importer, std::span<const Figure> window)
        : importer_(importer),
          place_(window.front().place),
          bounds_(rough_bounds(window)),
          window_(covered(window)) {}

    std::vector<Figure> clip(std::vector<Figure> figures) {
        std::vector<Figure> whole;
        std::vector<Figure> crossing;
        for (Figure& figure : figures) {
            const bool is_counted_only =
                std::holds_alternative<Stroke>(figure.form) && importer_.options().thickness <= 0;
            const bool stays = is_counted_only || is_plainly_within(sketch_of(figure), window_);
            (stays ? whole : crossing).push_back(std::move(figure));
        }
        const Region uncut = covered(crossing);
        if (uncut.empty() || window_.empty()) return whole;
        Fill fill = fill_of(resolved(common_part(uncut, window_)), FillRule::even_odd);
        if (!fill.contours.empty())
            whole.push_back({.form = std::move(fill), .place = crossing.front().place});
        return whole;
    }

private:
    Region resolved(std::optional<Region> region) {
        if (region) return *std::move(region);
        importer_.error(
            Rule::limit, place_,
            "what is clipped has edges that cross more than the limit of a million times");
        return {};
    }

    /// The figure's lines, fine enough for the part of it that the window may leave.
    std::vector<Ring> lines_of(const Figure& figure) {
        constexpr double tolerance_per_size = 4e-4;
        const Bounds bounds = rough_bounds({&figure, 1});
        if (!overlaps(bounds, bounds_) && !std::holds_alternative<Stroke>(figure.form)) return {};
        // Half the limit leaves room for the frame of `common_part`.
        if (!(std::max({-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y}) <=
              limits::coordinate / 2)) {
            importer_.error(Rule::limit, figure.place,
                            "a clip, or what it clips, comes near the limit of 1e9 on coordinates");
            return {};
        }
        const double size = diagonal(bounds);
        const double tolerance = importer_.options().tolerance.value_or(
            tolerance_per_size * std::min(size, diagonal(bounds_)));
        Flattened lines =
            flatten(contours_of(figure.form), figure.transform, std::max(tolerance, 1e-6 * size));
        constexpr std::size_t bytes_per_vertex = 128;  // With its triangles.
        if (!importer_.may_unpack(lines.vertices * bytes_per_vertex, figure.place)) return {};
        return std::move(lines.rings);
    }

    std::vector<Ring> widened(const Stroke& stroke, const std::vector<Ring>& chains) const {
        std::vector<Ring> rings;
        std::vector<double> storage;
        for (std::size_t i = 0; i < chains.size(); ++i) {
            for (const Shape& box :
                 thickened(chains[i], stroke.contours[i].closed, importer_.options().thickness))
                rings.push_back(to_piece(view_of(box, storage)).vertices);
        }
        return rings;
    }

    Region covered(std::span<const Figure> figures) {
        std::vector<Region> regions;
        for (const Figure& figure : figures) {
            if (importer_.is_stopped()) return {};
            std::vector<Ring> rings = lines_of(figure);
            if (const auto* stroke = std::get_if<Stroke>(&figure.form))
                rings = widened(*stroke, rings);
            const auto* fill = std::get_if<Fill>(&figure.form);
            const bool is_odd = fill != nullptr && fill->rule == FillRule::even_odd;
            if (!rings.empty())
                regions.push_back(
                    resolved(region_of(rings, is_odd ? Winding::odd : Winding::nonzero)));
        }
        return regions.empty() ? Region{} : resolved(union_of(regions));
    }

    Importer& importer_;
    Place place_;
    Bounds bounds_;  ///< Of the window.
    Region window_;
};

}  // namespace

Bounds rough_bounds(std::span<const Figure> figures) {
    Bounds bounds = no_bounds;
    for (const Figure& figure : figures)
        bounds = merged(bounds, bounds_of_rings(sketch_of(figure)));
    return bounds;
}

std::vector<Figure> clipped(Importer& importer, std::vector<Figure> figures,
                            std::span<const Figure> window) {
    if (figures.empty() || window.empty()) return {};
    return Clipper(importer, window).clip(std::move(figures));
}

}  // namespace shapekit::svg
