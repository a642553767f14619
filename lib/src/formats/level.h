#pragma once

#include <shapekit/asset.h>
#include <shapekit/joint.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/import/physics.h"

namespace shapekit {

struct LevelWorld {
    std::optional<Vec2> gravity;            ///< Unset: 10 m/s^2, down the screen.
    std::optional<double> units_per_meter;  ///< Unset: 1.
    std::optional<double> rate;
    bool sleep = true;

    friend bool operator==(const LevelWorld&, const LevelWorld&) = default;
};

struct LevelPoint {
    std::string name;
    Vec2 position;
};

struct LevelBody {
    BodySettings settings;
    std::vector<Shape> shapes;  ///< As written, by `Piece::shape`.
};

/// Bodies and joints in place, with all that decides how they behave. Any file of shapes can be
/// read as one, and a scene is written from one. The names of each kind are unique, but a
/// joint may have none.
struct Level {
    std::vector<LevelBody> bodies;
    std::vector<JointSettings> joints;  ///< `a` and `b` count in `bodies`.
    std::vector<LevelPoint> points;
    LevelWorld world;
    YAxis y_axis = YAxis::up;
    int max_vertices = default_max_vertices;

    Vec2 gravity() const {
        const double pull = 10 * world.units_per_meter.value_or(1);
        return world.gravity.value_or(Vec2{0, y_axis == YAxis::up ? -pull : pull});
    }
};

/// What a level has besides an asset, in the same axes.
struct LevelNotes {
    struct Body {
        Motion motion;
        Filter filter;
    };

    std::vector<Body> bodies;  ///< One for each of the asset's, or none.
    std::vector<JointSettings> joints;
    std::vector<LevelPoint> points;
    LevelWorld world;
};

/// Scales every length, and negates y if `flip` says so. Masses stay.
void transform(LevelNotes& notes, double scale, bool flip);
void transform(LevelWorld& world, double scale, bool flip);

/// Negates a joint's position: its limits, its motor's speed and its spring's target.
void reverse_position(JointSettings& joint);

/// Adds the notes of more bodies; both must have one for each of theirs. Says what that loses.
std::vector<std::string_view> append(LevelNotes& notes, LevelNotes more);

/// The bodies must be sound; one without shapes must have no joint, and is left out. One that has
/// no type is static. What all of a body's shapes have in common is said of the body.
Level make_level(Asset asset, const LevelNotes& notes = {});

}  // namespace shapekit
