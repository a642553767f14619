#include "reach/pilot.h"

#include <cmath>
#include <utility>

namespace shapekit::reach {
namespace {

constexpr std::size_t milestone_steps = 256;

/// To three or four figures of the top speed, so that a way is easy to read.
double rounded_walk(double walk, double top) {
    if (std::abs(walk) >= top) return std::copysign(top, walk);
    double scale = 1;
    while (top * scale < 500) scale *= 10;
    return std::clamp(std::round(walk * scale) / scale, -top, top) + 0.0;
}

}  // namespace

/// Does what a scene's `walk` and `jump` do.
class Pilot::Controls final : public GameObject {
public:
    void update(const Tick& /*tick*/) override {
        walk(walk_speed);
        if (jump_speed) jump(*jump_speed);
    }

    double walk_speed = 0;
    std::optional<double> jump_speed;
};

Result<Pilot> Pilot::make(const Stage& stage, const FreeSpace& space) {
    const auto controls = std::make_shared<Controls>();
    Result<World> world = stage.start(controls);
    if (!world) return world.error();
    return Pilot(stage, space, *std::move(world), controls);
}

Pilot::Pilot(const Stage& stage, const FreeSpace& space, World world,
             std::shared_ptr<Controls> controls)
    : stage_(&stage),
      space_(&space),
      world_(std::move(world)),
      controls_(std::move(controls)),
      footsteps_(stage),
      arrivals_(stage.targets.size()) {
    now_.at = now_.last_ground = stage.to_frame(stage.player.pose.position);
    now_.climb = dot(stage.player.velocity, stage.up);
    milestones_[Footsteps::start] = checkpoint();
}

std::shared_ptr<const Checkpoint> Pilot::checkpoint() {
    footsteps_.keep();
    return std::make_shared<Checkpoint>(Checkpoint{world_.snapshot(), now_});
}

void Pilot::resume(const Checkpoint& checkpoint) {
    (void)world_.restore(checkpoint.world);  // It is this world's own.
    now_ = checkpoint.player;
    footsteps_.forget();
}

void Pilot::revisit(Footsteps::Index step) {
    std::vector<Footsteps::Index> way;
    for (; !milestones_.contains(step); step = footsteps_[step].before) way.push_back(step);
    resume(*milestones_[step]);
    for (std::size_t done = 1; done <= way.size(); ++done) {
        const Footsteps::Index next = way[way.size() - done];
        (void)this->step(footsteps_[next].walk,
                         footsteps_[next].jumps);  // It has gone well before.
        footsteps_.forget();
        now_.step = next;
        if (done % milestone_steps == 0) milestones_[next] = checkpoint();
    }
}

bool Pilot::step(double walk, bool jump) {
    const Stage& stage = *stage_;
    now_.walk = controls_->walk_speed = rounded_walk(walk, stage.speed);
    controls_->jump_speed = jump ? std::optional(stage.jump) : std::nullopt;
    if (!world_.step()) return false;

    const BodyState& state = controls_->state();
    const double free_climb = stage.air.next(jump ? stage.jump : now_.climb);
    const bool was_free = jump || !now_.standing;
    now_.at = stage.to_frame(state.pose.position);
    now_.climb = dot(state.velocity, stage.up);
    // A contact may outlast the edge of its floor by a step.
    const auto belt = state.standing ? space_->belt_under(now_.at) : std::nullopt;
    now_.standing = belt.has_value();
    if (belt) {
        now_.drift = *belt * stage.air.seconds;
        now_.last_ground = now_.at;
    }
    now_.knocked = was_free && !belt && std::abs(now_.climb - free_climb) > -stage.air.pull / 4;
    now_.cost += 1 / stage.settings.rate + (jump ? penalty : 0);
    const Footsteps::Index before = now_.step;
    now_.step = footsteps_.add({before, now_.walk, state.pose.position, jump, now_.standing});
    if (!is_wedging() && take_events()) return true;
    now_.step = before;
    return false;
}

/// Contacts are springs, so a round player that is pushed on gets through a gap that is a little
/// too small. Its overlap then keeps growing, whereas that of a hard landing is undone.
bool Pilot::is_wedging() {
    const double before =
        std::exchange(now_.overlap, world_.deepest_overlap().value_or(Overlap{}).depth);
    const double slop = space_->slop;
    return before > slop / 2 && now_.overlap > std::max(slop, before + slop / 50);
}

bool Pilot::take_events() {
    std::vector<std::size_t> touched;
    for (const Event& event : world_.events()) {
        if (event.type != EventType::begin) continue;
        const auto role = stage_->roles.find(event.a == stage_->player_id ? event.b : event.a);
        if (role == stage_->roles.end()) continue;
        const auto [target, sensors_only] = role->second;
        if (!target) return false;
        if (event.sensor || !sensors_only) touched.push_back(*target);
    }
    for (const std::size_t target : touched) {
        std::optional<Arrival>& best = arrivals_[target];
        if (best && best->cost <= now_.cost) continue;
        if (!best) ++reached_;
        best = {now_.step, now_.cost};
        footsteps_.keep();
    }
    return true;
}

/// Those that end in `goal`, or within a hair of it, after that many steps.
Stretch Pilot::walks_into(Stretch goal, double steps) const {
    const Stretch move = goal.padded(stage_->run / 400).shifted(-now_.at.x - steps * now_.drift);
    return {move.lo / steps / stage_->stride, move.hi / steps / stage_->stride};
}

bool Pilot::walk_into(Stretch goal) {
    const auto distance = [&] { return std::abs(goal.clamp(now_.at.x) - now_.at.x); };
    const double hair = stage_->run / 200;
    for (double before = endless; distance() > hair;) {
        if (distance() > before - hair || !now_.standing) return false;
        before = distance();
        // A whole step is taken if that does not go too far.
        const double walk = steer({&goal, 1});
        const double whole = std::copysign(stage_->speed, goal.middle() - now_.at.x);
        if (!step(walks_into(goal, 1).contains(whole) ? whole : walk)) return false;
    }
    return true;
}

double Pilot::steer(std::span<const Stretch> ahead) const {
    const double top = stage_->speed;
    Stretch walks{-top, top};
    for (std::size_t i = 0; i < ahead.size(); ++i) {
        const Stretch fitting = walks_into(ahead[i], static_cast<double>(i + 1));
        if (!(walks & fitting).empty()) {
            walks = walks & fitting;
        } else if (i == 0) {
            return walks.clamp(fitting.lo);
        } else {
            break;
        }
    }
    for (const double plain : {now_.walk, 0.0, top, -top}) {
        if (walks.contains(plain)) return plain;
    }
    return walks.middle();
}

}  // namespace shapekit::reach
