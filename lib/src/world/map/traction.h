#pragma once

#include <span>
#include <vector>

#include "world/map/footing.h"

namespace shapekit {

/// Works out what slopes and friction do to the map view's bodies in a step, and hands it to the
/// engine as forces. A stack's weight presses on what is below it, and friction acts on both sides.
class Traction {
public:
    /// `bodies` are dynamic, each after its support. `footings` has one for every body.
    void apply(Stage& stage, std::span<const BodyIndex> bodies, std::span<Footing> footings);

private:
    /// A body as it will be when the step ends.
    struct Motion {
        RigidState state;
        Raised velocity;
        Raised normal;  ///< Of its support.
        double inverse_mass = 0;
        double weight = 0;  ///< With all that stands on it.
    };

    void press(Stage& stage, BodyIndex body, Footing& footing);
    void rub(const Stage& stage, BodyIndex body, Footing& footing);
    void exchange(BodyIndex body, const Footing& footing, const Raised& impulse);
    void drive(Stage& stage, BodyIndex body, Footing& footing) const;

    std::vector<Motion> motions_;  ///< By body; all 0 unless it is dynamic.
};

}  // namespace shapekit
