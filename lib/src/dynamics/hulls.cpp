#include "dynamics/hulls.h"

#include "geometry/piece.h"

namespace shapekit {
namespace {

/// Drops vertices so near the line through their neighbours that single precision could not tell
/// the two edges apart.
std::vector<Vec2> without_flat_corners(std::vector<Vec2> ring) {
    for (std::size_t i = 0; i < ring.size() && ring.size() > 3;) {
        const Vec2 before = ring[(i + ring.size() - 1) % ring.size()];
        const Vec2 chord = ring[(i + 1) % ring.size()] - before;
        const Vec2 out = ring[i] - before;
        const bool between = dot(out, chord) >= 0 && dot(out, chord) <= dot(chord, chord);
        if (between && cross(out, chord) <= 2e-6 * dot(chord, chord)) {
            ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(i));
        } else {
            ++i;
        }
    }
    return ring;
}

Vec2 centroid_of(std::span<const Vec2> ring) {
    Vec2 moment;
    for (std::size_t i = 2; i < ring.size(); ++i) {
        const Vec2 a = ring[i - 1] - ring[0];
        const Vec2 b = ring[i] - ring[0];
        moment += cross(a, b) * (a + b);
    }
    return ring[0] + moment / (6 * signed_area(ring));
}

}  // namespace

std::uint32_t Hulls::acquire(const Compound& compound, bool fixed) {
    const Piece* key = compound.pieces().data();
    if (const auto known = index(fixed)->find(key); known != index(fixed)->end())
        return entries_.share(known->second);
    const auto hulls = std::make_shared<const std::vector<Hull>>(hulls_of(compound));
    return index(fixed).edit()[key] = entries_.add({compound, fixed, hulls});
}

void Hulls::release(std::uint32_t entry) {
    if (entries_.users(entry) == 1) {
        index(entries_[entry].fixed).edit().erase(entries_[entry].compound.pieces().data());
        for (const Hull& hull : (*this)[entry])
            if (hull.corners > 0) free_corners_.give(hull.first, Hull::most_corners + 1);
    }
    entries_.release(entry);
}

std::vector<Hull> Hulls::hulls_of(const Compound& compound) {
    std::vector<Hull> hulls;
    std::uint32_t number = 0;
    for (const Piece& piece : compound.pieces()) {
        const double r = piece.radius;
        const std::size_t first = hulls.size();
        if (piece.is_circle()) {
            hulls.push_back({piece.center, {r, r}, r, r});
        } else {
            add_polygon(without_flat_corners(piece.vertices), hulls);
        }
        for (Hull& hull : std::span(hulls).subspan(first)) {
            hull.shape = static_cast<std::uint32_t>(piece.shape);
            hull.piece = number;
        }
        ++number;
    }
    return hulls;
}

void Hulls::add_polygon(std::span<const Vec2> vertices, std::vector<Hull>& hulls) {
    const std::size_t count = vertices.size();
    if (count > Hull::most_corners) {
        // Cuts off runs of corners as caps, which leaves a stout core with fewer.
        const std::size_t run = std::min<std::size_t>(7, (count + 7) / 8);
        std::vector<Vec2> core;
        for (std::size_t first = 0; first < count; first += run) {
            std::vector<Vec2> cap;
            for (std::size_t i = first; i <= std::min(first + run, count); ++i)
                cap.push_back(vertices[i % count]);
            if (signed_area(cap) > 0) add_polygon(cap, hulls);
            core.push_back(vertices[first]);
        }
        add_polygon(core, hulls);
        return;
    }
    Hull hull{.center = centroid_of(vertices),
              .inner = std::numeric_limits<double>::infinity(),
              .first = free_corners_.take(Hull::most_corners + 1, corners.size()),
              .corners = static_cast<std::uint32_t>(count)};
    for (std::size_t i = 0; i <= Hull::most_corners; ++i) {
        const Vec2 at = vertices[i % count] - hull.center;
        const Vec2 edge = vertices[(i + 1) % count] - vertices[i % count];
        const Vec2 normal = -perpendicular(edge) / length(edge);
        corners.put(hull.first + i, {static_cast<float>(at.x), static_cast<float>(at.y),
                                     static_cast<float>(normal.x), static_cast<float>(normal.y)});
        hull.half_size = {std::max(hull.half_size.x, std::abs(at.x)),
                          std::max(hull.half_size.y, std::abs(at.y))};
        hull.inner = std::min(hull.inner, dot(at, normal));
        hull.outer = std::max(hull.outer, length(at));
    }
    hulls.push_back(hull);
}

}  // namespace shapekit
