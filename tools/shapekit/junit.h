#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// JUnit's XML, for one suite. `command` is the subcommand that the suite is named after.

namespace shapekit::tool {

enum class JunitOutcome : std::uint8_t { passed, failure, error };

struct JunitCase {
    std::string_view command;
    std::string name;
    std::string file;
    JunitOutcome outcome = JunitOutcome::passed;
    std::string_view type;  ///< Of a failure or an error; may be empty.
    std::string message;
    std::vector<std::string> lines;  ///< The details, or the output of a case that passed.
};

std::string junit_opening(std::string_view command, std::uint64_t tests, std::uint64_t failures,
                          std::uint64_t errors);
std::string junit_case(const JunitCase& test);
inline constexpr std::string_view junit_closing = "  </testsuite>\n</testsuites>\n";

}  // namespace shapekit::tool
