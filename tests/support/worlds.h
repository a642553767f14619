#pragma once

#include <shapekit/world.h>

#include <functional>
#include <stdexcept>
#include <vector>

#include "support/pieces.h"

namespace shapekit::test {

inline Compound disc(double radius) { return compound({circle(radius)}); }
inline Compound block(double width, double height) { return compound({box(width, height)}); }

inline World weightless(const GridSettings& grid = {}) {
    return *World::create({.gravity = Vec2{}, .grid = grid});
}

/// Takes steps, and gives all their events.
inline std::vector<Event> run(World& world, int steps) {
    std::vector<Event> events;
    for (int i = 0; i < steps; ++i) {
        if (const Result<void> stepped = world.step(); !stepped)
            throw std::runtime_error(stepped.error().message);
        events.insert(events.end(), world.events().begin(), world.events().end());
    }
    return events;
}

/// The begins and ends, such as "+terrain/ball -terrain/ball".
inline std::string story(const World& world, const std::vector<Event>& events) {
    std::string text;
    for (const Event& event : events) {
        if (event.type == EventType::persist) continue;
        text += text.empty() ? "" : " ";
        text += (event.type == EventType::begin ? "+" : "-") +
                world.name(event.a, event.particle_a) + "/" + world.name(event.b, event.particle_b);
    }
    return text;
}

/// Does what it is told each step, and remembers its hits.
struct Puppet : GameObject {
    using Script = std::function<void(Puppet&, const Tick&)>;

    explicit Puppet(Script each_step) : script(std::move(each_step)) {}

    void update(const Tick& tick) override {
        if (script) script(*this, tick);
    }
    void on_hit(const Hit& hit) override { hits.push_back(hit); }

    Script script;
    std::vector<Hit> hits;
};

inline std::shared_ptr<Puppet> puppet(Puppet::Script script = {}) {
    return std::make_shared<Puppet>(std::move(script));
}

}  // namespace shapekit::test
