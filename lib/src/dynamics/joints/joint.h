// A joint acts on three coordinates of b against a. With r from each centre of mass to its anchor,
// d from a's anchor to b's, n the axis (which turns with a) and t = n turned a quarter turn:
//
//   along    C = n . d                  J = [-n, -(ra + d) x n, n, rb x n]
//   across   C = t . d                  J = [-t, -(ra + d) x t, t, rb x t]
//   angle    C = angle b - angle a      J = [0, -1, 0, 1]
//
// For a distance joint n = d / |d|, so that `along` is |d|, less its length. The effective mass of
// one coordinate is 1 / (J M^-1 J'). A joint's type only says which of them are locked or driven.

#pragma once

#include <shapekit/joint.h>

#include <array>
#include <limits>

#include "dynamics/bodies.h"

namespace shapekit {

enum class Coordinate : std::uint8_t { along, across, angle };
inline constexpr std::array coordinates{Coordinate::along, Coordinate::across, Coordinate::angle};

/// One value for each coordinate.
template <class T>
struct PerCoordinate {
    std::array<T, coordinates.size()> values{};

    T& operator[](Coordinate c) { return values[static_cast<std::size_t>(c)]; }
    const T& operator[](Coordinate c) const { return values[static_cast<std::size_t>(c)]; }
};

enum class Role : std::uint8_t {
    free,
    locked,    ///< Held at 0.
    driven,    ///< By limits, a motor or a spring.
    swinging,  ///< Across a distance joint: free, but for the stiffness that its tension gives.
};

/// A limit that is never reached.
inline constexpr float unlimited = 1e15f;

/// A joint is at a limit if it is within this share of its lever.
inline constexpr float negligible_levers = 5e-4f;

/// From each centre of mass, along that body's axes.
template <class T>
struct alignas(16) alignas(T) AnchorsOf {
    T a_x = 0;
    T a_y = 0;
    T b_x = 0;
    T b_y = 0;
};

template <class T>
struct alignas(16) alignas(T) JointFrameOf {
    T axis_x = 1;  ///< Along a's axes.
    T axis_y = 0;
    T turns = 0;  ///< With `angle`, that of b against a as the joint was added.
    T angle = 0;
};

template <class T>
struct alignas(16) alignas(T) JointScaleOf {
    T softness = 0;  ///< Its compliance, as a share of J M^-1 J'.
    T lever = 0;     ///< From the anchor to the end of its bodies: makes a length of an angle.
    T span = 0;      ///< The same for its whole assembly.
    T length = 0;    ///< Of a distance joint.
};

/// For warm-starting a substep of the usual length.
template <class T>
struct alignas(16) alignas(T) JointImpulsesOf {
    T along = 0;
    T across = 0;
    T angle = 0;
    T unused = 0;
};

/// What it applied to b, on average over the last step.
template <class T>
struct alignas(16) alignas(T) JointLoadOf {
    T x = 0;
    T y = 0;
    T torque = 0;
    T sag = 0;  ///< How far that load would move its assembly at the usual substep.
};

template <class T>
struct alignas(16) alignas(T) LimitsAndMotorOf {
    T lower;
    T upper;
    T speed;
    T max_force;
};

template <class T>
struct alignas(16) alignas(T) SpringOf {
    T stiffness;
    T damping;
    T target;
    T frequency;  ///< In radians a second.
};

/// One coordinate of a joint, with the bodies in some pose.
struct JointEquation {
    Vec2 direction;  ///< n or t; zero for the angle.
    double arm_a = 1;
    double arm_b = 1;
    double position = 0;  ///< C.
};

struct Joint {
    Joint() = default;

    /// `a` may be a slot that stands for the world. The settings have been checked.
    Joint(const JointSettings& settings, const Bodies& bodies, Slot slot_a, Slot slot_b);

    void set_motor(const std::optional<JointMotor>& motor);

    /// With the bodies moved by these deltas from where the step began.
    PerCoordinate<JointEquation> equations(const Bodies& bodies, const Twist& delta_a = {},
                                           const Twist& delta_b = {}) const;

    JointState state(const Bodies& bodies) const;

    /// Of a driven coordinate.
    const LimitsAndMotorOf<float>& drive(Coordinate c) const {
        return c == Coordinate::angle ? angle_drive : along_drive;
    }

    /// Whether it moves if the body of this slot turns about its centre of mass.
    bool swings(Slot slot) const;

    /// Whether a motor is meant to move it, and has the force to.
    bool is_running(const Tuning& tuning) const;

    AnchorsOf<float> anchors;
    JointFrameOf<float> frame;
    JointScaleOf<float> scale;
    JointImpulsesOf<float> impulses;
    JointLoadOf<float> load;
    Slot a = 0;
    Slot b = 0;
    JointType type = JointType::revolute;
    PerCoordinate<Role> roles;
    bool collide = false;
    bool broken = false;
    std::optional<BodyIndex> body_a;
    BodyIndex body_b = 0;
    float break_force = std::numeric_limits<float>::infinity();
    float break_torque = std::numeric_limits<float>::infinity();
    LimitsAndMotorOf<float> along_drive{-unlimited, unlimited};
    LimitsAndMotorOf<float> angle_drive{-unlimited, unlimited};
    SpringOf<float> along_spring{};
    SpringOf<float> angle_spring{};

private:
    Coordinate measured() const;  ///< The one that limits and the spring act on.
    Coordinate motorized() const;
    void set_frame(const JointSettings& settings, const Bodies& bodies);
    void set_drive(const JointSettings& settings, const Bodies& bodies);
    double free_mass(const Bodies& bodies, Coordinate coordinate) const;
};

}  // namespace shapekit
