#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// What a scene file says, and what another engine must do to run it.

namespace peer {

struct Vec {
    double x = 0;
    double y = 0;
};

/// A convex polygon in body coordinates or, when there are no corners, a circle.
struct Piece {
    std::vector<Vec> corners;
    Vec centre;
    double radius = 0;
};

using Shape = std::vector<Piece>;

enum class BodyType { fixed, kinematic, dynamic };

struct State {
    Vec position;
    double angle = 0;
    Vec velocity;
};

struct Body {
    std::string name;
    std::string shape;
    BodyType type = BodyType::dynamic;
    State start;
    double angular_velocity = 0;
    double density = 1;
    double friction = 0.6;
    double restitution = 0;
};

/// Pairs of numbers are in the order of the scene's keys.
struct Joint {
    std::string type;
    std::string a;  ///< Empty for the world.
    std::string b;
    Vec anchor_a;
    Vec anchor_b;
    Vec axis{1, 0};
    std::optional<Vec> limits;
    std::optional<Vec> motor;
    std::optional<Vec> spring;
};

struct Scene {
    Vec gravity{0, -10};
    double rate = 60;
    int steps = 0;
    bool sleep = false;
    std::map<std::string, Shape> shapes;
    std::vector<Body> bodies;
    std::vector<Joint> joints;
};

/// Reads the part of the scene format that the benchmarks write.
Scene load_scene(const std::string& path);

/// A scene in the engine that the program is linked with.
class Engine {
public:
    /// Only Box2D 3 accepts joints, or more than one thread.
    static std::unique_ptr<Engine> create(const Scene& scene, int threads);

    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    virtual void step(double seconds) = 0;
    virtual State state(std::size_t index) const = 0;

    /// The most that any joint is from holding, as shapekit measures it but with angles left out.
    virtual std::optional<double> worst_joint_error() const { return std::nullopt; }

    std::int64_t begin_contacts = 0;  ///< Pairs of pieces, by the engine's own idea of touching.
};

template <class Point>
Point to_point(Vec v) {
    using Number = decltype(Point::x);
    return {static_cast<Number>(v.x), static_cast<Number>(v.y)};
}

template <class Point>
std::vector<Point> to_points(const std::vector<Vec>& corners) {
    std::vector<Point> points(corners.size());
    std::ranges::transform(corners, points.begin(), to_point<Point>);
    return points;
}

inline float narrow(double value) { return static_cast<float>(value); }

}  // namespace peer
