// The expressions of --record and --best, from their text to a value.

#include <shapekit/run.h>

#include <cmath>

#include "fuzz/checks.h"
#include "run/recorder.h"

namespace shapekit::fuzz {
namespace {

constexpr const char* recorded_scene = R"yaml(steps: 5
shapes: {ball: {text: circle 1 0 0}}
bodies:
  - {name: ball, shape: ball, velocity: [9, 0]}
  - {name: wall, shape: ball, type: static, position: [2.1, 0], repeat: {count: 2, offset: [0, 1]}}
  - {name: "Cube (1)", shape: ball, position: [0, 5]}
)yaml";

void check_refused(const Error& error, std::string_view input) {
    require(error.code == Errc::invalid_argument && error.findings.size() == 1,
            "a bad expression has one finding");
    require(error.findings.front().location.column <= input.size() + 1, "its place is in the text");
}

void measure(const RecordExpression& expression, const Scene& scene) {
    Result<SceneRun> run = SceneRun::start(scene);
    Recorder recorder(expression, *data_of(scene), run->world());
    require(bool(run->advance_to(scene.steps(),
                                 [&](const SceneRun& now) {
                                     recorder.watch({now.world()});
                                     return true;
                                 })),
            "the scene runs");
    require(std::isfinite(recorder.value(run->world()).value_or(0)), "a value is finite");
}

}  // namespace

void try_input(std::string_view input) {
    static const SceneFile file = *SceneFile::parse(recorded_scene, "a.scene.yaml");
    const Result<RecordExpression> expression = RecordExpression::parse(input);
    if (!expression) {
        check_refused(expression.error(), input);
        return;
    }
    for (const auto& [pattern, offset] : expression->operands)
        require(!pattern.empty() && input.substr(offset).starts_with(pattern),
                "a name is as written");
    const Result<RecordExpression> padded = RecordExpression::parse(' ' + std::string(input) + ' ');
    require(padded && padded->means_same(*expression), "blanks around it mean nothing");

    const Scene scene = *file.build();
    if (const Result<void> known = check_names(*expression, scene); !known) {
        check_refused(known.error(), input);
    } else {
        measure(*expression, scene);
    }
}

}  // namespace shapekit::fuzz
