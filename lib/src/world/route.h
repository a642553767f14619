#pragma once

#include <shapekit/body.h>

#include <vector>

namespace shapekit {

/// A path as a timetable. A place follows from the time alone, so no lap differs from the first.
class Route {
public:
    explicit Route(const BodyPath& path);

    Vec2 offset_at(double seconds) const;
    bool is_over_at(double seconds) const { return !loops_ && seconds >= stops_.back().arrives; }

private:
    struct Stop {
        Vec2 point;
        double arrives = 0;
        double leaves = 0;
    };

    std::vector<Stop> stops_;  ///< Of one lap; if it loops, the last is where the first is.
    bool loops_;
};

}  // namespace shapekit
