#include "polygon/union.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <memory>
#include <stdexcept>

#include "geometry/piece.h"

namespace shapekit {
namespace {

template <class T>
T* checked(T* result) {
    if (result == nullptr) throw std::runtime_error("GEOS could not unite overlapping shapes");
    return result;
}

GEOSGeometry* make_polygon(GEOSContextHandle_t geos, const Ring& ring) {
    const auto size = static_cast<unsigned>(ring.size());
    GEOSCoordSequence* points = checked(GEOSCoordSeq_create_r(geos, size + 1, 2));
    for (unsigned i = 0; i <= size; ++i)
        GEOSCoordSeq_setXY_r(geos, points, i, ring[i % size].x, ring[i % size].y);
    GEOSGeometry* shell = checked(GEOSGeom_createLinearRing_r(geos, points));
    return checked(GEOSGeom_createPolygon_r(geos, shell, nullptr, 0));
}

Ring read_ring(GEOSContextHandle_t geos, const GEOSGeometry* line, bool hole) {
    const GEOSCoordSequence* points = checked(GEOSGeom_getCoordSeq_r(geos, line));
    unsigned size = 0;
    GEOSCoordSeq_getSize_r(geos, points, &size);
    Ring ring(size > 0 ? size - 1 : 0);
    for (unsigned i = 0; i < ring.size(); ++i)
        GEOSCoordSeq_getXY_r(geos, points, i, &ring[i].x, &ring[i].y);
    if ((signed_area(ring) < 0) != hole) std::ranges::reverse(ring);
    return ring;
}

}  // namespace

std::vector<Ring> unite(std::span<const Ring> polygons) {
    const std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> context(
        checked(GEOS_init_r()), GEOS_finish_r);
    GEOSContextHandle_t geos = context.get();
    const auto destroy = [geos](GEOSGeometry* geometry) { GEOSGeom_destroy_r(geos, geometry); };
    using Geometry = std::unique_ptr<GEOSGeometry, decltype(destroy)>;

    std::vector<GEOSGeometry*> parts;
    parts.reserve(polygons.size());
    for (const Ring& polygon : polygons) parts.push_back(make_polygon(geos, polygon));
    const Geometry all(
        checked(GEOSGeom_createCollection_r(geos, GEOS_GEOMETRYCOLLECTION, parts.data(),
                                            static_cast<unsigned>(parts.size()))),
        destroy);
    const Geometry united(checked(GEOSUnaryUnion_r(geos, all.get())), destroy);

    std::vector<Ring> rings;
    for (int i = 0; i < GEOSGetNumGeometries_r(geos, united.get()); ++i) {
        const GEOSGeometry* part = GEOSGetGeometryN_r(geos, united.get(), i);
        if (GEOSGeomTypeId_r(geos, part) != GEOS_POLYGON) continue;
        rings.push_back(read_ring(geos, GEOSGetExteriorRing_r(geos, part), false));
        for (int k = 0; k < GEOSGetNumInteriorRings_r(geos, part); ++k)
            rings.push_back(read_ring(geos, GEOSGetInteriorRingN_r(geos, part, k), true));
    }
    return rings;
}

}  // namespace shapekit
