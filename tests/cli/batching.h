#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

// What the tests of `batch` and `report` share.

namespace shapekit::test {

using Rows = std::vector<nlohmann::json>;

/// The ball reaches the goal in time at 5 m/s or more.
inline const std::string launch = R"(steps: 60
gravity: [0, 0]
shapes:
  ball: ball.shape
  goal: {text: box 1 10 0 0 1 1 0}
bodies:
  - {name: ball, shape: ball, velocity: [10, 0]}
  - {name: goal, shape: goal, type: static, position: [5.7, 0]}
expect:
  - {touch: [ball, goal]}
)";

inline Rows rows_of(const Outcome& outcome) {
    Rows rows;
    for (const std::string& line : lines_in(outcome.out))
        rows.push_back(nlohmann::json::parse(line));
    return rows;
}

/// One value of each row, by a JSON pointer.
inline nlohmann::json column(const Outcome& outcome, const std::string& pointer) {
    nlohmann::json values = nlohmann::json::array();
    for (const nlohmann::json& row : rows_of(outcome))
        values.push_back(row.at(nlohmann::json::json_pointer(pointer)));
    return values;
}

/// A folder with a.scene.yaml, in which command lines are run as a user would type them.
struct BatchFolder : TempFolder {
    BatchFolder() {
        write("a.scene.yaml", launch);
        write("ball.shape", "circle 0.5 0 0\n");
    }

    Outcome shell(const std::string& line, RunOptions options = {}) const {
        options.folder = path();
        // The tests themselves may be run by a launcher.
        return run_program(
            {"bash", "-c",
             "unset ${!SLURM_*} ${!OMPI_*} ${!JOB_COMPLETION*}; PATH=$0:$PATH; " + line,
             tool_path().parent_path()},
            options);
    }

    Outcome batch(const std::string& words, const RunOptions& options = {}) const {
        return shell("shapekit batch --format jsonl " + words, options);
    }

    Outcome report() const { return shell("shapekit report out --format jsonl"); }

    /// Runs `line` while a batch, $!, has finished its run 1 and is in its endless run 0.
    Outcome meanwhile(const std::string& words, const std::string& line) const {
        return shell(fmt::format(
            "shapekit batch {} {} >first 2>&1 &\n"
            "until grep -qs passed out/*.rows; do kill -0 $! || exit 99; sleep 0.01; done\n"
            "{}; code=$?; kill -KILL $! 2>&-; wait $! 2>&-; exit $code",
            endless, words, line));
    }

    static constexpr const char* endless =
        "a.scene.yaml --set steps=1e15,60,60,60 --jobs 2 --out out";
};

inline const std::string speeds = "a.scene.yaml --set bodies.ball.velocity.x=2:30:15 ";

}  // namespace shapekit::test
