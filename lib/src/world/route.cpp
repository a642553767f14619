#include "world/route.h"

#include <algorithm>
#include <cmath>

#include "geometry/vector.h"

namespace shapekit {

Route::Route(const BodyPath& path) : stops_{{path.points.front()}} {
    std::vector<Vec2> points(path.points.begin() + 1, path.points.end());
    if (path.loop == PathLoop::bounce)
        points.insert(points.end(), path.points.rbegin() + 1, path.points.rend());
    if (path.loop == PathLoop::repeat && points.back() != path.points.front())
        points.push_back(path.points.front());
    for (const Vec2 point : points) {
        const Stop& last = stops_.back();
        const double arrives = last.leaves + length(point - last.point) / path.speed;
        stops_.push_back({point, arrives, arrives + path.wait});
    }
    loops_ = path.loop != PathLoop::none && stops_.back().leaves > 0;
}

Vec2 Route::offset_at(double seconds) const {
    const double rounding = 1e-14 * seconds;  // A stop that falls on a step is met exactly.
    if (loops_) seconds = std::fmod(seconds, stops_.back().leaves);
    const auto next = std::ranges::lower_bound(stops_, seconds - rounding, {}, &Stop::leaves);
    if (next == stops_.end()) return stops_.back().point;
    if (seconds + rounding >= next->arrives) return next->point;
    const Stop& last = *std::prev(next);
    const double share = (seconds - last.leaves) / (next->arrives - last.leaves);
    return last.point + share * (next->point - last.point);
}

}  // namespace shapekit
