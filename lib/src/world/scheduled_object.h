#pragma once

#include <shapekit/game_object.h>

#include <cstdint>
#include <memory>
#include <optional>

namespace shapekit {

/// A game object that costs nothing while it waits. It is updated only in its first step, in those
/// that it asks for, and in the one after a hit; its state is up to date only during a call.
class ScheduledObject : public GameObject {
public:
    ScheduledObject() { scheduled_ = true; }

    /// A copy for a snapshot, or from one. One for another world shares nothing that changes.
    virtual std::shared_ptr<ScheduledObject> clone(bool for_same_world) const = 0;

    /// Asked after each update: the later step in which it needs the next, if any.
    virtual std::optional<std::uint64_t> next_update() const = 0;

    /// Whether it may walk, or ask if it stands. The world then keeps track of what it stands on.
    virtual bool needs_footing() const { return false; }

protected:
    /// The step that is about to be taken or, in `on_hit`, has just been.
    std::uint64_t step() const { return step_; }

private:
    friend class Objects;
    std::uint64_t step_ = 0;
};

}  // namespace shapekit
