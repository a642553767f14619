#pragma once

#include <shapekit/body.h>
#include <shapekit/export.h>
#include <shapekit/filter.h>
#include <shapekit/result.h>
#include <shapekit/vec2.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace shapekit {

/// What a particle does when it hits something.
enum class Reaction : std::uint8_t {
    bounce,
    stick,   ///< Rides on the body that it hit and hits nothing more.
    vanish,  ///< Is removed, and hands all its momentum to what it hit.
};

/// A source of like particles. They start from the body `from`, or else anywhere in `region`, or
/// else at `position`.
struct EmitterSettings {
    std::string name;            ///< Its particles are name#0, name#1 and so on.
    std::optional<BodyId> from;  ///< At its centroid and half its height. They never hit it.
    std::optional<Bounds> region;
    Vec2 position;
    std::optional<double> elevation;  ///< Map view, without `from`. Unset: 0.5 m above the ground.

    /// The direction, in radians; with `from`, added to the way that the body faces. Unset: 0, but
    /// every way for a region without a `spread`.
    std::optional<double> angle;
    double pitch = 0;              ///< Radians above level (side view: towards +y), added too.
    std::optional<double> spread;  ///< The whole width of the fan about `angle`, in radians.
    double speed = 0;

    std::size_t count = 1;  ///< How many leave at each `fire`.
    double per_second = 0;  ///< How many more leave unasked, from when the emitter is added.

    double radius = 0.05;
    double mass = 0.01;
    std::optional<double> lifetime;  ///< Seconds. Unset: until it leaves the grid.
    Reaction reaction = Reaction::bounce;
    double restitution = 1;  ///< From 0 to 1; a pair uses the larger.
    double gravity_scale = 1;
    Filter filter;
    std::shared_ptr<GameObject> object;  ///< Hears of its particles' hits.
};

/// A live particle, between steps.
struct Particle {
    BodyId emitter = 0;
    std::uint64_t number = 0;  ///< From 0, for each emitter.
    Vec2 position;
    Vec2 velocity;
    double elevation = 0;  ///< Map view: of its centre.
    double climb = 0;      ///< Map view: its upward speed.
    bool stuck = false;
};

/// Where particles live.
struct GridSettings {
    /// A particle whose centre leaves these is removed. Unset: the bodies, terrain and emitters,
    /// and a margin of 10 m or a tenth of their extent, whichever is more.
    std::optional<Bounds> bounds;
    std::optional<double> cell;  ///< It changes no hit. Unset: at most 512 cells a side.
};

/// What is in each cell of the grid.
struct Occupancy {
    Vec2 origin;  ///< The least x and y.
    double cell = 0;
    std::size_t columns = 0;
    std::size_t rows = 0;
    std::vector<std::uint8_t> cells;  ///< Row after row, from the greatest y. Bit n is `Kind` n.

    /// A particle is in the cell of its centre, and a body in every cell that it covers part of.
    bool has(std::size_t column, std::size_t row, Kind kind) const {
        return ((cells.at(row * columns + column) >> static_cast<unsigned>(kind)) & 1U) != 0;
    }
};

/// A PNG file's bytes, a pixel a cell. Red is full where there is a particle, green for a prop and
/// blue for a player; the rest is dark grey for terrain and black for nothing.
[[nodiscard]] SHAPEKIT_API Result<std::string> to_png(const Occupancy& occupancy);

}  // namespace shapekit
