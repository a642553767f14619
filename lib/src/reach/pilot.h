#pragma once

#include <map>

#include "reach/footsteps.h"
#include "reach/free_space.h"

namespace shapekit::reach {

/// How things stand with the player after some steps from the start.
struct PlayerState {
    Footsteps::Index step = Footsteps::start;
    Vec2 at;           ///< In the stage's frame.
    Vec2 last_ground;  ///< Likewise.
    double climb = 0;
    double walk = 0;     ///< As it was last asked to.
    double drift = 0;    ///< As in `TakeOff`.
    double cost = 0;     ///< Seconds, and a penalty for each jump and knock: plain ways come first.
    double overlap = 0;  ///< Its deepest with anything.
    bool standing = false;
    bool knocked = false;  ///< Whether a contact changed its climb, in the air, in the last step.
};

struct Checkpoint {
    Snapshot world;
    PlayerState player;
};

/// Plays the level in the engine. It only ever goes back to a snapshot, so whatever it arrives at
/// is the outcome of one unbroken run from the start, which `footsteps` holds.
class Pilot {
public:
    struct Arrival {
        Footsteps::Index step = 0;
        double cost = 0;
    };

    static constexpr double penalty = 0.5;

    static Result<Pilot> make(const Stage& stage, const FreeSpace& space);

    const PlayerState& now() const { return now_; }
    Footsteps& footsteps() { return footsteps_; }

    /// For each target, the cheapest touch so far.
    std::span<const std::optional<Arrival>> arrivals() const { return arrivals_; }
    std::size_t reached() const { return reached_; }

    std::shared_ptr<const Checkpoint> checkpoint();

    /// Forgets the steps since the last that was kept.
    void resume(const Checkpoint& checkpoint);

    /// Plays the way to a step that was kept.
    void revisit(Footsteps::Index step);

    /// False if the player has touched what it must avoid, or is forcing itself in where it does
    /// not fit. That step then does not count; call `resume` before the next.
    [[nodiscard]] bool step(double walk, bool jump = false);

    /// Walks into a stretch of the ground that it stands on. False if it does not get there.
    [[nodiscard]] bool walk_into(Stretch goal);

    /// The `walk` that keeps it longest within these stretches, one for each of the next steps.
    double steer(std::span<const Stretch> ahead) const;

private:
    class Controls;

    Pilot(const Stage& stage, const FreeSpace& space, World world,
          std::shared_ptr<Controls> controls);
    bool is_wedging();
    bool take_events();
    Stretch walks_into(Stretch goal, double steps) const;

    const Stage* stage_;
    const FreeSpace* space_;
    World world_;
    std::shared_ptr<Controls> controls_;
    PlayerState now_;
    Footsteps footsteps_;
    std::vector<std::optional<Arrival>> arrivals_;
    std::size_t reached_ = 0;
    std::map<Footsteps::Index, std::shared_ptr<const Checkpoint>> milestones_;
};

}  // namespace shapekit::reach
