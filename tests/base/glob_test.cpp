#include "base/glob.h"

#include <fnmatch.h>
#include <rapidcheck.h>

#include "support/catch.h"

namespace shapekit::test {
namespace {

/// Up to `most` of `parts`, joined.
rc::Gen<std::string> joined_parts(const std::vector<std::string>& parts, int most) {
    return rc::gen::exec([=] {
        std::string text;
        for (int left = *rc::gen::inRange(0, most + 1); left > 0; --left)
            text += *rc::gen::elementOf(parts);
        return text;
    });
}

}  // namespace

TEST_CASE("patterns of files mean what they do to fnmatch", "[glob]") {
    const auto patterns =
        joined_parts({"*",        "?",       "a",           "b",    "1",
                      "]",        "-",       "é",           "\\*",  "\\\\",
                      "\\a",      "[ab]",    "[!a]",        "[^a]", "[]a]",
                      "[!]]",     "[a-c]",   "[c-a]",       "[a-]", "[-a]",
                      "[\\]]",    "[*-\\a]", "[[:digit:]]", "[[]",  "[![:alpha:]-]",
                      "[[.-.]a]", "[[=a=]]", "[é]"},
                     3);
    const auto names = joined_parts({"a", "b", "1", "]", "[", "-", "*", "\\", "^", "é"}, 3);
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        rc::Random random(seed);
        std::vector<std::string> texts(10);
        for (std::string& text : texts) text = names(random.split(), 100).value();
        for (const char* end : {"", "", "", "", "*", "*", "[", "[a", "\\"}) {
            const std::string pattern = patterns(random.split(), 100).value() + end;
            for (const std::string& name : texts) {
                CAPTURE(pattern, name);
                REQUIRE(matches_glob(pattern, name, GlobSyntax::files) ==
                        (fnmatch(pattern.c_str(), name.c_str(), 0) == 0));
            }
        }
    }
}

TEST_CASE("patterns of names go by characters, and have no escapes", "[glob]") {
    const auto matches = [](std::string_view pattern, std::string_view name) {
        return matches_glob(pattern, name, GlobSyntax::names);
    };
    CHECK(matches("caf?", "café"));
    CHECK(matches("[à-ü]*", "été"));
    CHECK(matches("a\\*", "a\\b"));
    CHECK(matches("[^a]", "a"));
    CHECK(matches("[]a]x[", "]x["));
    CHECK(matches("[!]", "x"));
    CHECK_FALSE(matches("[!a-c]", "b"));
    CHECK_FALSE(matches("*a*a*a*a*a*a*a*a*b", std::string(1000, 'a')));
}

}  // namespace shapekit::test
