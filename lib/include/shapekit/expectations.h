#pragma once

#include <shapekit/export.h>
#include <shapekit/finding.h>
#include <shapekit/scene.h>
#include <shapekit/world.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace shapekit {

/// How one item of a scene's `expect` came out.
struct ExpectationResult {
    std::string expect;  ///< Its key, such as "never_touch".
    Location location;
    bool met = true;

    // Only if it is not met.
    std::string message;              ///< Which bodies, when and by how much.
    std::vector<std::string> bodies;  ///< The one or two that the message names.
    std::uint64_t step = 0;
    double amount = 0;  ///< The message's figure: a time, a distance or a speed.
};

/// As a compiler words an error: "level.scene.yaml:9:5: error: MESSAGE [touch]".
[[nodiscard]] SHAPEKIT_API std::string complaint_line(const ExpectationResult& unmet);

/// An item of "expectations" in shapekit-simulate(1). `rate` is the scene's, in steps a second.
[[nodiscard]] SHAPEKIT_API std::string to_json(const ExpectationResult& result, double rate);

/// As `at_rest` means it: asleep, or slower than 0.05 metres and 0.05 radians a second.
[[nodiscard]] SHAPEKIT_API bool is_at_rest(const BodyState& state, double units_per_meter);

/// Holds one run of a scene to the scene's `expect`. It does not need the scene to live on.
/// A `SceneRun` does this for you.
class SHAPEKIT_API Expectations {
public:
    explicit Expectations(const Scene& scene);
    Expectations(Expectations&& other) noexcept;
    Expectations& operator=(Expectations&& other) noexcept;
    ~Expectations();

    /// Call after every step of a world that the scene started.
    void watch(const World& world);

    /// In the scene's order, taking the world's last step for the end of the run.
    [[nodiscard]] std::vector<ExpectationResult> results(const World& world) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
