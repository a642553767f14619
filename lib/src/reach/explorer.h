#pragma once

#include <map>

#include "base/workers.h"
#include "reach/fall_list.h"
#include "reach/flight.h"
#include "reach/walked_ground.h"

namespace shapekit::reach {

/// A flight that was planned, in the least that it takes to plan it again and to fly it.
struct PastFlight {
    Footsteps::Index from = 0;
    TakeOff take_off;
    Bounds bounds;
};

/// Finds all the ground that the player can reach, the cheapest first, as Dijkstra's algorithm
/// does.
///
/// The engine walks the player along each new piece of ground. From there, and from wherever a
/// contact leaves it in the air, a `Flight` proposes what else it could get to; the engine then
/// tries each aim that is still new. Only what the engine does counts. An aim gets a few tries in
/// each square of a grid, so the work is in step with the surfaces that can be reached.
class Explorer {
public:
    Explorer(const Stage& stage, const FreeSpace& space, Pilot& pilot, Workers& workers);

    /// Does the cheapest thing that is left. False if there was none.
    bool advance();

    /// Takes off from where the pilot is, and flies on until the player lands or is lost.
    void fly(const Flight& flight, const Aim& aim, double pit_way = 0);

    const WalkedGround& ground() const { return ground_; }
    FallList& falls() { return falls_; }
    std::span<const PastFlight> flights() const { return flights_; }

private:
    using From = std::shared_ptr<const Checkpoint>;
    using TryKey = std::tuple<Aim::Goal, std::size_t, bool, std::array<double, 2>>;

    void schedule(double cost, std::function<void()> task);
    void land();
    void walk_on(const From& from, double way);
    std::optional<Vec2> find_edge(const Checkpoint& from, double way, std::size_t steps);
    void jump_from(const From& from, std::span<const Vec2> trail);
    void drop_into_holes(const From& from, const TakeOff& level);
    void branch_in_air(double pit_way);
    void propose(const From& from, const std::shared_ptr<const Flight>& flight, double pit_way);
    bool is_wanted(const Aim& aim, double cost, double pit_way);
    TryKey key_of(const Aim& aim) const;
    void glide(std::span<const Stretch> corridor, Stretch then, bool jumps, double pit_way);

    const Stage& stage_;
    const FreeSpace& space_;
    Pilot& pilot_;
    Workers& workers_;
    std::size_t second_;  ///< In steps.
    WalkedGround ground_;
    FallList falls_;
    std::multimap<double, std::function<void()>> tasks_;  ///< By cost, then in order of adding.
    std::map<TryKey, int> tries_;
    std::set<std::pair<std::array<double, 2>, double>> branches_;  ///< Squares and climbs.
    std::vector<PastFlight> flights_;
};

}  // namespace shapekit::reach
