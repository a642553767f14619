#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <stdexcept>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/paths.h"

// What the tests of `simulate` share.

namespace shapekit::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

inline const std::string basic_shapes = R"(shapes:
  floor: {text: box 10 1 0 -0.5 1 1 0}
  crate: {text: box 1 1 0 0 1 1 0}
  ball: {text: circle 0.5 0 0}
)";

inline const std::string drop = basic_shapes + R"(steps: 120
bodies:
  - {name: ground, shape: floor, type: static}
  - {name: ball, shape: ball, position: [0, 5.5]}
  - {name: crate, shape: crate, position: [3, 0.5], velocity: [0, 0]}
)";

inline Outcome simulate(const std::string& scene, Words words = {}, RunOptions options = {}) {
    words.insert(words.begin(), {"simulate", "-"});
    options.input = scene;
    return run_tool(std::move(words), options);
}

inline Json parsed(const Outcome& outcome) {
    CAPTURE(outcome.err);
    REQUIRE(outcome.code == 0);
    CHECK(outcome.err.empty());
    return Json::parse(outcome.out);
}

inline Json report(const std::string& scene, Words words = {}) {
    words.insert(words.end(), {"--format", "json"});
    return parsed(simulate(scene, words));
}

inline Json sample_report(const std::string& name, Words words = {}) {
    words.insert(words.begin(),
                 {"simulate", source_path("samples/scenes/" + name), "--format", "json"});
    return parsed(run_tool(words));
}

/// Such as "1 begin floor box, 30 end floor box".
inline std::string story(const Json& report) {
    std::string text;
    for (const Json& event : report["events"]) {
        text += fmt::format("{}{} {} {} {}", text.empty() ? "" : ", ", event["step"].get<int>(),
                            event["event"].get<std::string>(), event["a"].get<std::string>(),
                            event["b"].get<std::string>());
    }
    return text;
}

inline Json body_of(const Json& report, const std::string& name) {
    for (const Json& body : report["bodies"]) {
        if (body["name"] == name) return body;
    }
    throw std::out_of_range(name);
}

inline double number(const Json& value) { return value.get<double>(); }

}  // namespace shapekit::test
