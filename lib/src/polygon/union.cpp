#include "polygon/union.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <memory>
#include <stdexcept>

#include "geometry/piece.h"
#include "polygon/region.h"

namespace shapekit {
namespace {

template <class T>
T* checked(T* result) {
    if (result == nullptr) throw std::runtime_error("GEOS could not unite overlapping shapes");
    return result;
}

/// A context, and what is done in it.
class Geos {
public:
    struct Destroy {
        GEOSContextHandle_t geos;
        void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(geos, geometry); }
    };
    using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;

    Geometry united(std::span<const Ring> polygons) const {
        std::vector<GEOSGeometry*> parts;
        parts.reserve(polygons.size());
        for (const Ring& polygon : polygons) parts.push_back(make_polygon(polygon));
        const Geometry all = own(GEOSGeom_createCollection_r(
            geos_, GEOS_GEOMETRYCOLLECTION, parts.data(), static_cast<unsigned>(parts.size())));
        return own(GEOSUnaryUnion_r(geos_, all.get()));
    }

    Geometry difference(const Geometry& a, const Geometry& b) const {
        return own(GEOSDifference_r(geos_, a.get(), b.get()));
    }

    /// The connected parts that have an area.
    std::vector<const GEOSGeometry*> parts_of(const Geometry& whole) const {
        std::vector<const GEOSGeometry*> parts;
        for (int i = 0; i < GEOSGetNumGeometries_r(geos_, whole.get()); ++i) {
            const GEOSGeometry* part = GEOSGetGeometryN_r(geos_, whole.get(), i);
            if (GEOSGeomTypeId_r(geos_, part) == GEOS_POLYGON && GEOSisEmpty_r(geos_, part) == 0)
                parts.push_back(part);
        }
        return parts;
    }

    void add_rings(const GEOSGeometry* part, Region& rings) const {
        rings.push_back(read_ring(GEOSGetExteriorRing_r(geos_, part), false));
        for (int k = 0; k < GEOSGetNumInteriorRings_r(geos_, part); ++k)
            rings.push_back(read_ring(GEOSGetInteriorRingN_r(geos_, part, k), true));
    }

    Region rings_of(const Geometry& whole) const {
        Region rings;
        for (const GEOSGeometry* part : parts_of(whole)) add_rings(part, rings);
        return rings;
    }

    bool holds_disc(const GEOSGeometry* part, double diameter) const {
        double area = 0;
        double perimeter = 0;
        GEOSArea_r(geos_, part, &area);
        GEOSLength_r(geos_, part, &perimeter);
        // A band as wide as the diameter along the boundary could not cover so much.
        if (area > perimeter * diameter) return true;
        return GEOSisEmpty_r(geos_, own(GEOSBuffer_r(geos_, part, -diameter / 2, 4)).get()) == 0;
    }

private:
    Geometry own(GEOSGeometry* geometry) const { return {checked(geometry), {geos_}}; }

    GEOSGeometry* make_polygon(const Ring& ring) const {
        const auto size = static_cast<unsigned>(ring.size());
        GEOSCoordSequence* points = checked(GEOSCoordSeq_create_r(geos_, size + 1, 2));
        for (unsigned i = 0; i <= size; ++i)
            GEOSCoordSeq_setXY_r(geos_, points, i, ring[i % size].x, ring[i % size].y);
        GEOSGeometry* shell = checked(GEOSGeom_createLinearRing_r(geos_, points));
        return checked(GEOSGeom_createPolygon_r(geos_, shell, nullptr, 0));
    }

    Ring read_ring(const GEOSGeometry* line, bool hole) const {
        const GEOSCoordSequence* points = checked(GEOSGeom_getCoordSeq_r(geos_, line));
        unsigned size = 0;
        GEOSCoordSeq_getSize_r(geos_, points, &size);
        Ring ring(size > 0 ? size - 1 : 0);
        for (unsigned i = 0; i < ring.size(); ++i)
            GEOSCoordSeq_getXY_r(geos_, points, i, &ring[i].x, &ring[i].y);
        if ((signed_area(ring) < 0) != hole) std::ranges::reverse(ring);
        return ring;
    }

    std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> context_{
        checked(GEOS_init_r()), GEOS_finish_r};
    GEOSContextHandle_t geos_ = context_.get();
};

}  // namespace

std::vector<Ring> unite(std::span<const Ring> polygons) {
    const Geos geos;
    return geos.rings_of(geos.united(polygons));
}

Overlay overlay(std::span<const Ring> a, std::span<const Ring> b) {
    const Geos geos;
    const Geos::Geometry first = geos.united(a);
    const Geos::Geometry second = geos.united(b);
    Overlay result{geos.rings_of(first), geos.rings_of(second)};
    const bool is_plain = result.a.empty() || result.b.empty();
    result.only_a = is_plain ? result.a : geos.rings_of(geos.difference(first, second));
    result.only_b = is_plain ? result.b : geos.rings_of(geos.difference(second, first));
    return result;
}

std::vector<Ring> exposed_boundary(std::span<const Ring> polygons, double diameter) {
    if (polygons.empty()) return {};
    const Bounds bounds = bounds_of(polygons);
    const Vec2 margin = Vec2{1, 1} * (diameter + length(bounds.max - bounds.min));
    const Vec2 low = bounds.min - margin;
    const Vec2 high = bounds.max + margin;
    const Ring frame{low, {high.x, low.y}, high, {low.x, high.y}};

    const Geos geos;
    const Geos::Geometry space = geos.difference(geos.united({&frame, 1}), geos.united(polygons));
    Region rings;
    for (const GEOSGeometry* part : geos.parts_of(space)) {
        Region around;
        geos.add_rings(part, around);
        const bool is_outside = bounds_of(std::span(around).first(1)).min == low;
        if (!is_outside && !geos.holds_disc(part, diameter)) continue;
        for (Ring& ring : std::span(around).subspan(is_outside ? 1 : 0)) {
            std::ranges::reverse(ring);
            rings.push_back(std::move(ring));
        }
    }
    return rings;
}

}  // namespace shapekit
