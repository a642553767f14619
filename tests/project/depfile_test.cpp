#include "project/depfile.h"

#include <fmt/core.h>

#include <filesystem>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

/// Whether a real Make or Ninja, given `rule`, would build `target`: first as things are, and then
/// once `source` is newer. "no yes" is right.
std::string builds(const TempFolder& folder, const std::string& tool, const std::string& rule,
                   const std::string& target, const std::string& source) {
    namespace fs = std::filesystem;
    const auto now = fs::file_time_type::clock::now();
    fs::last_write_time(folder.write(source, ""), now - std::chrono::hours(1));
    folder.write(target, "");
    folder.write("rule", rule);
    folder.write("Makefile", "include rule\n%.out:\n\t@echo BUILD\n");
    std::string word;
    for (const char c : target)
        word += c == '$' || c == ' ' || c == ':' ? std::string{'$', c} : std::string{c};
    folder.write(
        "build.ninja",
        fmt::format(
            "rule r\n command = cp rule d\n description = BUILD\n depfile = d\nbuild {}: r\n",
            word));
    std::vector<std::string> command{tool};
    if (!contains(target, "=")) command.push_back(target);  // Else it is the first rule's.
    const auto run = [&] {
        const Outcome outcome = run_program(command, {.folder = folder.path()});
        if (outcome.code != 0) return outcome.out + outcome.err;
        return std::string(contains(outcome.out, "BUILD") ? "yes" : "no");
    };
    run();
    const std::string before = run();
    fs::last_write_time(folder.path(source), now + std::chrono::hours(1));
    return before + " " + run();
}

/// Make is exact. So is Ninja, unless a warning says otherwise; then it builds every time.
void check_rule(const std::string& target, const std::string& source) {
    const TempFolder folder;
    const Depfile depfile = *make_depfile({&target, 1}, {&source, 1});
    CAPTURE(target, source, depfile.rule);
    CHECK(builds(folder, "make", depfile.rule, target, source) == "no yes");
    if (target.find_first_of("|\r\n") != std::string::npos) return;  // No Ninja file can name it.
    CHECK(builds(folder, "ninja", depfile.rule, target, source) ==
          (depfile.warning.empty() ? "no yes" : "yes yes"));
}

}  // namespace

TEST_CASE("Make and Ninja follow a source, whatever is in its name", "[depfile]") {
    for (const char c : std::string_view("\t\n\r !\"#$%&'()*+,-:;<=>?@[\\]^`{|}~"))
        check_rule("t.out", fmt::format("a{}b", c));
    for (const char* name : {"=a", "+=a", "a =b", "a;=b", "a:=b", "~", "./~root", "a ", "a\\", "a:",
                             "a\\ b", "a\\#b", "a\\$b", "a[1]", "a[1];", "a(1).shape", "é", "\x01"})
        check_rule("t.out", name);
}

TEST_CASE("Make and Ninja know a target, whatever is in its name", "[depfile]") {
    for (const char c : std::string_view("\t #$%&':;=\\é"))
        check_rule(fmt::format("a{}b.out", c), "s");
    check_rule("a=b.out", "a=b");
}

TEST_CASE("Make is not led to another file, or into an archive", "[depfile]") {
    const TempFolder folder;
    const std::string target = "t.out";
    folder.write("a1/s", "");
    const std::string source = folder.write("a[1]/s", "");
    CHECK(builds(folder, "make", make_depfile({&target, 1}, {&source, 1})->rule, target,
                 "a[1]/s") == "no yes");

    const std::string copy = folder.write("art (1)/a (2)", "");
    CHECK(contains(make_depfile({&target, 1}, {&copy, 1}).error().message, "archive"));
    const std::string copies = folder.path("art (1)");
    CHECK(make_depfile({&target, 1}, {&copies, 1})->rule.ends_with("art\\ (1)/\n"));
}

}  // namespace shapekit::test
