#include "world/particles/way_out.h"

#include <algorithm>
#include <numbers>
#include <vector>

#include "collide/convex.h"

namespace shapekit {
namespace {

/// A direction in which a particle may leave, and how far that is known to be blocked.
struct ExitRay {
    MapVec3 direction;
    double blocked = 0;
};

/// The solid pieces round a particle, held still at one moment.
class ExitSearch {
public:
    ExitSearch(const ParticlePool& pool, const Space& space, const EmitterSettings& emitter,
               const MapVec3& position, double time)
        : pool_(pool), space_(space), emitter_(emitter), position_(position), time_(time) {}

    /// Straight out of each side of the pieces that the particle overlaps, and eight ways round.
    std::vector<ExitRay> rays() {
        std::vector<ExitRay> rays;
        if (space_.env.map_view) rays.push_back({unit_z});
        for_touched(0, 0, {}, [&](const SweptBody& body, const Piece& piece, const SweepHit& hit) {
            if (hit.normal.z == 0) rays.push_back({hit.normal});
            const exact::Convex outline{piece.vertices};
            for (std::size_t i = 0; i < piece.vertices.size(); ++i)
                rays.push_back({{body.rotation(0)(outline.outward(i))}});
        });
        for (int i = 0; i < 8; ++i)
            rays.push_back({{Rotation::of(i * std::numbers::pi / 4)({0, 1})}});
        return rays;
    }

    /// How far along the ray the particle leaves the pieces that it overlaps where it has got to.
    double beyond_overlaps(const ExitRay& ray) {
        double clear = ray.blocked;
        const auto leave = [&](const SweptBody& body, const Piece& piece, const SweepHit& hit) {
            if (hit.depth < deepest_sinking / 2 * emitter_.radius) return;
            const Bounds bounds = body.swept_bounds(piece);
            const double far = ray.blocked + length(bounds.max - bounds.min) + 3 * emitter_.radius +
                               space_.vertical_of(body.body()).height;
            if (const auto back = body.sweep(piece, path(far, ray.blocked, ray.direction)))
                clear = std::max(clear, far + back->time * (ray.blocked - far));
        };
        for_touched(ray.blocked, ray.blocked, ray.direction, leave);
        return clear;
    }

    /// Whether the ray, so far, leads into a body of which `is_wall` holds.
    template <class IsWall>
    bool is_barred(const ExitRay& ray, const IsWall& is_wall) {
        bool barred = false;
        for_touched(0, ray.blocked, ray.direction,
                    [&](const SweptBody& body, const Piece& /*piece*/, const SweepHit& hit) {
                        barred |= dot(hit.normal, ray.direction) < -1e-3 && is_wall(body.body());
                    });
        return barred;
    }

private:
    bool is_solid(const SweptBody& swept, const Piece& piece) const {
        const Surface surface = space_.bodies[swept.body()].surface(piece.shape);
        if (surface.sensor || !may_hit(emitter_, space_, swept.body())) return false;
        return !surface.is_one_way() ||
               swept.height_over(piece, surface.one_way, position_.xy, emitter_.radius, time_) >=
                   -ledge_tolerance * emitter_.radius;
    }

    Trajectory path(double from, double to, const MapVec3& direction) const {
        return {position_ + from * direction, (to - from) * direction, 0, emitter_.radius, 1};
    }

    template <class Visit>
    void for_touched(double from, double to, const MapVec3& direction, const Visit& visit) {
        const Trajectory move = path(from, to, direction);
        pool_.bodies.along({move.at(0).xy, move.at(1).xy, move.radius}, scratch_,
                           [&](const SweptBody& swept, const Piece& piece) {
                               if (!is_solid(swept, piece)) return;
                               const SweptBody still = swept.held_at(time_);
                               if (const auto hit = still.sweep(piece, move))
                                   visit(still, piece, *hit);
                           });
    }

    const ParticlePool& pool_;
    const Space& space_;
    const EmitterSettings& emitter_;
    MapVec3 position_;
    double time_;
    std::vector<std::uint32_t> scratch_;
};

}  // namespace

// The ray that has got least far is always the one to go on, so the first to get clear is shortest.
std::optional<MapVec3> way_out(const ParticlePool& pool, const Space& space,
                               const EmitterSettings& emitter, const MapVec3& position,
                               const SweptBody& host, const SweepHit& overlap) {
    const auto is_fixed = [&](BodyIndex body) {
        return space.engine.type(body) == BodyType::fixed;
    };
    const auto is_wall = [&](BodyIndex body) {
        return overlap.depth < 0.999 * emitter.radius ||
               (body != host.body() && !(is_fixed(body) && is_fixed(host.body())));
    };
    ExitSearch search(pool, space, emitter, position, overlap.time);
    std::vector<ExitRay> rays = search.rays();
    while (!rays.empty()) {
        const auto ray = std::ranges::min_element(rays, {}, &ExitRay::blocked);
        if (const double clear = search.beyond_overlaps(*ray); clear > ray->blocked) {
            ray->blocked = clear;
        } else if (clear > 0 && !search.is_barred(*ray, is_wall)) {
            return clear * ray->direction;
        } else {
            rays.erase(ray);
        }
    }
    return std::nullopt;
}

}  // namespace shapekit
