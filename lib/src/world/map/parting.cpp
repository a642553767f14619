#include "world/map/parting.h"

#include <algorithm>
#include <unordered_map>

#include "world/pair_filter.h"
#include "world/surroundings.h"

// Each pair of pieces that are near gives a constraint on the shifts d of their bodies:
//
//   gap + n . (d_b - d_a) >= 0
//
// Gauss-Seidel passes share each overlap by inverse mass. A body that would go up a slope s counts
// as 1 + s^2 times as heavy, as it does for any push, so a cliff acts as a wall.
//
// A body pays for its lift with its speed. What it cannot pay comes out of the energy that its heap
// has lost in this step, and the shifts are cut to fit that.

namespace shapekit {
namespace {

// In slops.
constexpr double tolerated_slops = 0.02;
constexpr double margin_slops = 4;    ///< Pieces that are further apart are not pushed together.
constexpr double deepest_slops = 10;  ///< No crash went deeper; the engine parts these gently.

constexpr int most_passes = 200;

class Parting {
public:
    Parting(Space& space, MapBodies& map_bodies) : space_(space), map_bodies_(map_bodies) {}

    /// Parts the heap that the body is in, unless that has been done.
    void run(BodyIndex body) {
        if (places_.contains(body)) return;
        const std::size_t first = place_of(body);
        gaps_.clear();
        for (std::size_t place = first; place < parts_.size(); ++place) add_gaps(place);
        for (int pass = 0; pass < most_passes && relax(); ++pass) {
        }
        const std::span<Part> heap = std::span(parts_).subspan(first);
        const double share = affordable_share(heap);
        for (Part& part : heap) {
            part.shift = share * part.shift;
            if (part.shift != Vec2{}) move(part);
        }
    }

private:
    struct Part {
        BodyIndex body;
        Vec2 center;
        double inverse_mass;  ///< 0 for one that is not to be moved.
        Vec2 shift;
    };

    struct Gap {
        std::size_t a;
        std::size_t b;
        Vec2 normal;
        double distance;
        double tolerance;
    };

    std::size_t place_of(BodyIndex body) {
        const auto [found, is_new] = places_.try_emplace(body, parts_.size());
        if (!is_new) return found->second;
        const MapBody& own = map_bodies_[body];
        const RigidState state = space_.engine.state(body);
        const bool moves = own.course && !own.support && !own.in_stack && !state.asleep;
        parts_.push_back({body, state.center, moves ? space_.engine.inverse_mass(body) : 0});
        return found->second;
    }

    void add_gaps(std::size_t place) {
        if (parts_[place].inverse_mass == 0) return;
        const BodyIndex body = parts_[place].body;
        for (const PlacedPiece& own : space_.engine.solid_pieces(body)) {
            const double margin = margin_slops * own.slop;
            for (const PlacedPiece& other :
                 space_.engine.obstacles(body, bounds_around({&own, 1}, margin))) {
                if (own.one_way != Vec2{} || other.one_way != Vec2{} ||
                    are_stacked(space_, body, other.body))
                    continue;
                const exact::Convex a = convex_of(own);
                const exact::Convex b = convex_of(other);
                const auto contact = exact::contact_between(a, b);
                const exact::Gap gap = contact ? exact::Gap{-contact->depth, contact->normal}
                                               : exact::gap_between(a, b);
                if (gap.distance > margin || gap.distance < -deepest_slops * own.slop) continue;
                const std::size_t second = place_of(other.body);
                if (second > place || parts_[second].inverse_mass == 0)
                    gaps_.push_back(
                        {place, second, gap.normal, gap.distance, tolerated_slops * own.slop});
            }
        }
    }

    double elevation_at(const Part& part, Vec2 shift) const {
        const VerticalState& vertical = space_.vertical[part.body];
        const double ground = space_.env.ground.height(part.center + shift);
        return vertical.standing ? ground : std::max(ground, vertical.elevation);
    }

    double mobility(const Part& part, Vec2 push) const {
        if (part.inverse_mass == 0) return 0;
        const double rise = elevation_at(part, part.shift + push) - elevation_at(part, part.shift);
        const double slope = std::max(rise, 0.0) / length(push);
        return part.inverse_mass / (1 + slope * slope);
    }

    /// One pass. Tells whether any overlap was left to undo.
    bool relax() {
        bool any = false;
        for (const Gap& gap : gaps_) {
            Part& a = parts_[gap.a];
            Part& b = parts_[gap.b];
            const double depth = -gap.distance - dot(gap.normal, b.shift - a.shift);
            if (depth <= gap.tolerance) continue;
            any = true;
            const Vec2 push = (depth - gap.tolerance / 2) * gap.normal;
            const double of_a = mobility(a, -push);
            const double of_b = mobility(b, push);
            a.shift = a.shift - of_a / (of_a + of_b) * push;
            b.shift += of_b / (of_a + of_b) * push;
        }
        return any;
    }

    /// As the step has left it.
    PointMass point_of(const Part& part) const {
        const VerticalState& vertical = space_.vertical[part.body];
        PointMass point = point_mass(space_, part.body, map_bodies_[part.body]);
        point.position = {part.center, vertical.elevation};
        point.velocity = {space_.engine.state(part.body).velocity, vertical.climb};
        return point;
    }

    double affordable_share(std::span<const Part> heap) const {
        double lost = 0;
        double owed = 0;
        for (const Part& part : heap) {
            if (part.inverse_mass == 0) continue;
            const PointMass start = point_mass(space_, part.body, map_bodies_[part.body]);
            const PointMass now = point_of(part);
            const double fall = now.weight * (start.position.z - now.position.z);
            const double lift = now.weight * (elevation_at(part, part.shift) - now.position.z);
            lost += (start.kinetic_energy() + fall - now.kinetic_energy()) / part.inverse_mass;
            owed += (lift - std::clamp(lift, 0.0, now.kinetic_energy())) / part.inverse_mass;
        }
        return owed > 0 ? std::clamp(lost / owed, 0.0, 1.0) : 1;
    }

    void move(const Part& part) {
        const RigidState state = space_.engine.state(part.body);
        VerticalState& vertical = space_.vertical[part.body];
        const double elevation = elevation_at(part, part.shift);
        PointMass point = point_of(part);
        point.scale_to(point.kinetic_energy() - point.weight * (elevation - vertical.elevation), 1);
        space_.engine.set_pose(part.body, {state.pose.position + part.shift, state.pose.angle});
        space_.engine.set_velocity(part.body, point.velocity.xy, state.angular_velocity);
        vertical.elevation = elevation;
        vertical.climb = point.velocity.z;
    }

    Space& space_;
    MapBodies& map_bodies_;
    std::unordered_map<BodyIndex, std::size_t> places_;  ///< In `parts_`.
    std::vector<Part> parts_;
    std::vector<Gap> gaps_;
};

}  // namespace

void part_overlaps(Space& space, std::span<const BodyIndex> pressed, MapBodies& map_bodies) {
    Parting parting(space, map_bodies);
    for (const BodyIndex body : pressed) parting.run(body);
}

}  // namespace shapekit
