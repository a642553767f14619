#pragma once

#include "reach/slice.h"

namespace shapekit::reach {

/// How a flight begins: anywhere along a level stretch, with one upward speed.
struct TakeOff {
    Stretch xs;
    double y = 0;
    double climb = 0;
    double drift = 0;  ///< A step's move that is owed to the belt that the player last stood on.
    bool jumps = false;
};

/// Something that a flight can get to.
struct Aim {
    enum class Goal : std::uint8_t { floor, slope, ceiling, target, out };

    Goal goal = Goal::floor;
    std::size_t step = 0;  ///< The player is to go from this layer...
    Stretch from;          ///< ...and this lane of it...
    Stretch to;            ///< ...to here...
    Stretch then;          ///< ...and to make for here afterwards.
    OutlinePoint point;
    std::size_t target = 0;
};

/// Every position that steering can take the player to, until it meets something.
///
/// Its height at each step is fixed by the take-off, and it may move sideways by anything up to a
/// step's run. So where it can be after a step is a few intervals of x, the *lanes* of a *layer*:
/// those of the layer before, widened by that run and cut by what lies at that height. This takes
/// in every moment of take-off and every turn in the air at once. It knows free flight and upright
/// walls only; what follows from any other contact is for the engine to say.
class Flight {
public:
    struct Lane {
        Stretch xs;
        Stretch room;  ///< What was free for the step that led here.
    };

    struct Layer {
        double y = 0;
        std::vector<Lane> lanes;
    };

    Flight(const Stage& stage, const FreeSpace& space, const TakeOff& take_off);

    const TakeOff& take_off() const { return take_off_; }
    std::span<const Layer> layers() const { return layers_; }
    std::span<const Aim> aims() const { return aims_; }
    const Bounds& bounds() const { return bounds_; }

    /// For each layer up to the aim, the x from which the player can still get to it.
    std::vector<Stretch> corridor(const Aim& aim) const;

private:
    Stretch ends_from(Stretch xs) const { return xs.shifted(take_off_.drift).padded(stage_.run); }
    Layer next_layer(Slice& slice, double y);
    void aim_at_floor(const Slice& slice, Stretch from, Stretch surface);
    void aim_at_ceiling(const Slice& slice, Stretch from, Stretch surface);
    void aim_at_target(const Blocker& zone, Stretch from, Stretch inside);
    void add(const Aim& aim, double spacing);

    const Stage& stage_;
    const FreeSpace& space_;
    TakeOff take_off_;
    std::vector<Layer> layers_;
    std::vector<Aim> aims_;
    Bounds bounds_ = no_bounds;
};

}  // namespace shapekit::reach
