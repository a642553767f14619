#include "junit.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <array>

namespace shapekit::tool {

std::string junit_opening(std::string_view command, std::uint64_t tests, std::uint64_t failures,
                          std::uint64_t errors) {
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuites name=\"shapekit\" tests=\"{1}\" failures=\"{2}\" errors=\"{3}\">\n"
        "  <testsuite name=\"shapekit {0}\" tests=\"{1}\" failures=\"{2}\" errors=\"{3}\">\n",
        command, tests, failures, errors);
}

std::string junit_case(const JunitCase& test) {
    std::string xml = fmt::format(R"(    <testcase classname="shapekit.{}" name="{}" file="{}")",
                                  test.command, xml_text(test.name), xml_text(test.file));
    const bool has_passed = test.outcome == JunitOutcome::passed;
    if (has_passed && test.lines.empty()) return xml + "/>\n";

    constexpr std::array tags{"system-out", "failure", "error"};
    const char* tag = tags.at(static_cast<std::size_t>(test.outcome));
    xml += fmt::format(">\n      <{}", tag);
    if (!test.type.empty()) xml += fmt::format(R"( type="{}")", test.type);
    if (!has_passed) xml += fmt::format(R"( message="{}")", xml_text(test.message));
    if (test.lines.empty()) return xml + "/>\n    </testcase>\n";
    xml += '>';
    for (const std::string& line : test.lines) xml += xml_text(line) + '\n';
    return xml + fmt::format("</{}>\n    </testcase>\n", tag);
}

}  // namespace shapekit::tool
