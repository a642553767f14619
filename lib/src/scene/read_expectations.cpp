#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "scene/keys.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

using Test = Expectation::Test;

/// Which test the item asks for, if it asks for exactly one.
std::optional<Test> read_test(SceneReading& reading, Node node) {
    DocumentReader& reader = reading.reader;
    const std::size_t before = reader.count();
    if (!reader.map(node, scene_keys::expectation)) return std::nullopt;
    const Words tests = Words{scene_keys::expectation}.first(Expectation::test_count);
    const auto is_given = [&](std::string_view key) { return static_cast<bool>(node[key]); };
    const auto count = std::ranges::count_if(tests, is_given);
    if (count == 1) return static_cast<Test>(std::ranges::find_if(tests, is_given) - tests.begin());
    if (count > 1 || reader.count() == before) {
        reader.report(Rule::bad_value, node, "an expectation takes exactly one test",
                      "give each item one of " + listed(tests));
    }
    return std::nullopt;
}

void refuse_unless(bool is_allowed, DocumentReader& reader, Node value, Node test) {
    if (is_allowed || !value) return;
    reader.report(Rule::bad_value, value,
                  fmt::format("{} does not go with {}", quote(value.name()), quote(test.name())));
}

Expectation read_expectation(SceneReading& reading, Node node, Test test) {
    DocumentReader& reader = reading.reader;
    const Node subject = node[scene_keys::expectation.at(static_cast<std::size_t>(test))];
    const auto pattern = [&](Node names) {
        return read_pattern(reading, names, Severity::error).value_or("");
    };
    Expectation expectation{.test = test, .location = reading.locate(node)};
    const bool has_region = test == Test::inside || test == Test::ends_inside;
    if (test == Test::max_depth) {
        expectation.depth = reader.number(subject, zero_or_more).value_or(0);
    } else if (expectation.is_about_joints()) {
        expectation.first = read_joint_pattern(reading, subject).value_or("");
    } else if (test == Test::at_rest || has_region) {
        expectation.first = pattern(subject);
    } else if (reader.tuple(subject, 2, "two names, as in [ball, goal]")) {
        expectation.first = pattern(subject.item(0));
        expectation.second = pattern(subject.item(1));
    }
    if (has_region) {
        expectation.region =
            read_region(reader, reader.required(node, "region")).value_or(Bounds{});
    }
    const bool has_deadline = test == Test::touch || test == Test::at_rest || test == Test::breaks;
    if (const auto by = reader.number(has_deadline ? node["by"] : Node{}, above_zero)) {
        expectation.by_step = std::max<std::uint64_t>(reading.steps_in(*by), 1);
    }
    refuse_unless(has_deadline, reader, node["by"], subject);
    refuse_unless(has_region, reader, node["region"], subject);
    return expectation;
}

}  // namespace

void read_expectations(SceneReading& reading) {
    const Node list = reading.root["expect"];
    if (!reading.reader.list(list)) return;
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (const auto test = read_test(reading, list.item(i))) {
            reading.scene.expectations.push_back(read_expectation(reading, list.item(i), *test));
        }
    }
}

}  // namespace shapekit
