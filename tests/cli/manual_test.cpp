#include <algorithm>
#include <set>
#include <span>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

struct Example {
    std::string command;
    Lines output;
};

/// The commands between lines `begin` and `end`, and what the page shows below each.
std::vector<Example> examples_in(const std::string& page, const std::string& begin,
                                 const std::string& end) {
    std::vector<Example> examples;
    bool inside = false;
    bool goes_on = false;
    for (const std::string& line : lines_in(page)) {
        if (!inside || line == end) {
            inside = line == begin;
        } else if (goes_on) {
            examples.back().command += "\n" + line;
            goes_on = contains(examples.back().command, "<<END") && line != "END";
        } else if (line.starts_with("$ ")) {
            examples.push_back({line.substr(2)});
            goes_on = line.ends_with('\\') || line.ends_with("<<END");
        } else {
            examples.back().output.push_back(line);
        }
    }
    return examples;
}

/// Within a line, "..." stands for any characters.
bool shows_line(std::string_view shown, std::string_view actual) {
    if (shown.starts_with("..."))
        return shows_line(shown.substr(3), actual) ||
               (!actual.empty() && shows_line(shown, actual.substr(1)));
    if (shown.empty() || actual.empty()) return shown == actual;
    return shown[0] == actual[0] && shows_line(shown.substr(1), actual.substr(1));
}

/// A line "..." of `shown` stands for any lines.
bool shows(std::span<const std::string> shown, std::span<const std::string> actual) {
    if (shown.empty()) return actual.empty();
    if (shown[0] == "...")
        return shows(shown.subspan(1), actual) ||
               (!actual.empty() && shows(shown, actual.subspan(1)));
    return !actual.empty() && shows_line(shown[0], actual[0]) &&
           shows(shown.subspan(1), actual.subspan(1));
}

/// Types each in `folder`, with `bin` first on the PATH. Only one that shows an error, a
/// warning under `--strict`, a change or a missed target may fail.
void follow(const std::vector<Example>& examples, const std::string& folder,
            const std::string& bin) {
    for (const auto& [command, output] : examples) {
        const Outcome outcome = run_program(
            {"sh", "-c", "PATH=$0:$PATH; exec 2>&1; " + command, bin}, {.folder = folder});
        const bool is_fault = std::ranges::any_of(
            output, [is_strict = contains(command, "--strict")](const std::string& line) {
                return contains(line, ": error: ") ||
                       (is_strict && contains(line, ": warning: ")) ||
                       line.starts_with("changed ") || line.starts_with("missed ");
            });
        CAPTURE(command, outcome.out);
        CHECK((outcome.code != 0) == is_fault);
        CHECK(shows(output, lines_in(outcome.out)));
    }
}

/// A page of the manual, less the escapes that its examples need.
std::string man_page(const std::string& name) {
    std::string page = file_bytes(source_path("man/" + name));
    for (std::size_t at = page.find('\\'); at != std::string::npos; at = page.find('\\', at + 1)) {
        if (page[at + 1] == 'e') page.erase(at + 1, 1);
        if (page[at + 1] == '&') page.erase(at, 2);
    }
    return page;
}

/// The names that follow `lead` on the lines of `text` that begin with `start`.
std::set<std::string> flags_in(const std::string& text, const std::string& start,
                               const std::string& lead) {
    std::set<std::string> flags;
    for (const std::string& line : lines_in(text)) {
        if (!line.starts_with(start)) continue;
        for (auto at = line.find(lead); at != std::string::npos; at = line.find(lead, at)) {
            at += lead.size();
            flags.insert(line.substr(at, line.find(' ', at) - at));
            if (lead == " --") break;  // The rest of a help's line describes the flag.
        }
    }
    return flags;
}

}  // namespace

TEST_CASE("the README's examples print and draw what it shows", "[manual]") {
    const TempFolder folder;
    std::filesystem::copy(source_path("samples"), folder.path("samples"),
                          std::filesystem::copy_options::recursive);
    const auto examples = examples_in(file_bytes(source_path("README.md")), "```console", "```");
    CHECK(examples.size() >= 5);
    follow(examples, folder.path(), tool_path().parent_path());
    INFO("run the README's reach command with -o samples/picture/ways.svg");
    CHECK(folder.read("ways.svg") == folder.read("samples/picture/ways.svg"));
}

TEST_CASE("the tutorial can be followed from an installed prefix", "[manual][posix]") {
    const TempFolder prefix;
    const std::string build = tool_path().parent_path().parent_path();
    REQUIRE(run_program({"cmake", "--install", build, "--prefix", prefix.path()}).code == 0);
    const auto examples =
        examples_in(man_page("shapekit-tutorial.7"), ".Bd -literal -offset indent", ".Ed");
    CHECK(examples.size() >= 15);
    // Another processor's command starts only through its script.
    if (tool_path().parent_path().filename() == "emulated")
        prefix.write("bin/shapekit", file_bytes(tool_path()));
    follow(examples, prefix.path("share/shapekit/samples/game"), prefix.path("bin"));
    CHECK(contains(prefix.read("share/shapekit/samples/game/stuck.html"), "had not touched"));
}

TEST_CASE("each command's help ends with examples, and has the flags of its page", "[manual]") {
    const std::string overview = run_tool({"--help"}).out;
    const std::size_t first = overview.find("Commands:\n");
    const Lines rows = lines_in(overview.substr(first, overview.find("\n\n", first) - first));
    CHECK(rows.size() >= 10);
    for (const std::string& row : std::span(rows).subspan(1)) {
        if (row.at(2) == ' ') continue;  // The rest of a long summary.
        const std::string command = row.substr(2, row.find(' ', 2) - 2);
        const std::string help = run_tool({command, "--help"}).out;
        CAPTURE(command);
        CHECK(contains(help, "\nExamples:\n  shapekit " + command));
        CHECK(contains(man_page("shapekit.1"), ".Xr shapekit-" + command + " 1"));
        std::set<std::string> listed =
            flags_in(man_page("shapekit-" + command + ".1"), ".It Fl", "Fl -");
        listed.insert("help");
        CHECK(flags_in(help, "  -", " --") == listed);
    }
}

TEST_CASE("the README lists every page of the manual and every package", "[manual]") {
    const std::string readme = file_bytes(source_path("README.md"));
    for (const auto& page : std::filesystem::directory_iterator(source_path("man"))) {
        CAPTURE(page.path());
        CHECK(readme.find("(man/" + page.path().filename().string() + ")") != std::string::npos);
    }
    CHECK(words_between(readme, "apt-get install g++ cmake ninja-build", "\ncmake") ==
          words_between(file_bytes(source_path("tools/setup.sh")), "library_packages=(", ")"));
}

}  // namespace shapekit::test
