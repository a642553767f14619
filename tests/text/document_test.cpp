#include "text/document.h"

#include <fmt/core.h>

#include <array>

#include "base/unicode.h"
#include "support/catch.h"
#include "support/findings.h"
#include "text/document_reader.h"

namespace shapekit {
namespace {

using test::repeated;

std::string dump(Node node) {
    if (node.is_null()) return "~";
    if (node.is_scalar()) return std::string{node.text()};
    std::string out = node.is_map() ? "{" : "[";
    for (std::size_t i = 0; i < node.size(); ++i) {
        if (i > 0) out += ' ';
        if (node.is_map()) out += dump(node.key(i)) + "=";
        out += dump(node.item(i));
    }
    return out + (node.is_map() ? "}" : "]");
}

std::string places(const Findings& findings) {
    std::string out;
    for (const Finding& finding : findings) {
        out += fmt::format("{}{}:{} {}", out.empty() ? "" : ", ", finding.location.line,
                           finding.location.column, name(finding.rule));
    }
    return out;
}

/// The tree, or where and why there is none.
std::string parsed(std::string text, const DocumentOptions& options = {}) {
    const auto document = Document::parse(std::move(text), "a.yaml", options);
    return document ? dump(document->root()) : places(document.error().findings);
}

TEST_CASE("YAML and JSON give the same tree, however they are saved", "[document]") {
    const std::string text = GENERATE(
        "a: 1\nb:\n  - é x\n  - {c: ~}\n", "---\n{a: 1, b: ['é x', {c: }]}\n...\n---\n",
        "{\n\t\"a\": 1,\n\t\"b\": [\"\\u00e9 x\", {\"c\": null}]\n}",
        "// Note\n{\"a\" /* , */ : 1// ]\n, \"b\": [\"é x\", {\"c\": null}]}",
        "{\"a\": 1, \"b\": [\"é x\", {\"c\": null},],}", "a:\t1\nb: [é x, {c: null}] # End");
    const std::string line_end = GENERATE("\n", "\r\n", "\r");
    const Encoding encoding =
        GENERATE(Encoding::utf8, Encoding::utf8_bom, Encoding::utf16le, Encoding::utf16be);
    std::string saved;
    for (const char c : text) saved += c == '\n' ? line_end : std::string(1, c);
    CAPTURE(text, line_end, encoding);
    CHECK(parsed(encode_text(saved, encoding)) == "{a=1 b=[é x {c=~}]}");
}

TEST_CASE("aliases and merge keys are resolved", "[document]") {
    CHECK(parsed("a: &p [1, 2]\nb: *p") == "{a=[1 2] b=[1 2]}");
    CHECK(parsed("- &p {a: 1, b: 2}\n- &q {b: 3, c: 4}\n- {<<: [*p, *q], a: 5}") ==
          "[{a=1 b=2} {b=3 c=4} {a=5 b=2 c=4}]");
    CHECK(parsed("{'<<': 1, null: 2}") == "{<<=1 null=2}");
    CHECK(parsed("a: {<<: 1}") == "1:9 syntax");
}

TEST_CASE("text that is no document gets one finding at its cause", "[document]") {
    CHECK(parsed("") == "~");
    CHECK(parsed(",") == "1:1 syntax");
    CHECK(parsed("a: 1\n---\nb: 2\n") == "2:1 syntax");
    CHECK(parsed("a: 'x'\nb: \"open\nc: 2\n") == "2:4 syntax");
    CHECK(parsed("a:\n\xC2\xA0\xC2\xA0"
                 "b: 1") == "2:1 syntax");
    CHECK(parsed("a: 'x \xC2\xA0'") == "{a=x \xC2\xA0}");
    CHECK(parsed("a: 1\n<<<<<<< HEAD\nb: 2\n") == "2:1 syntax");
    CHECK(parsed("a:\n  b 1\n  c: 2\n") == "2:3 syntax");
    CHECK(parsed("a: *none") == "1:4 syntax");
    CHECK(parsed("a: !include b.yaml") == "1:4 unsupported");
    CHECK(parsed("a: 1\n\x04"
                 "b: 2, and enough text to count as such") == "2:1 syntax");
    CHECK(parsed("a: {{b: 1}}") == "1:5 syntax");
    CHECK(parsed("{\"a\": 1\n \"b\": 2}") == "2:2 syntax");
    CHECK(parsed("{\"a\": [1, ") == "1:11 syntax");
    CHECK(parsed("{a: 1}", {.syntax = Syntax::json, .first_line = 7}) == "7:2 syntax");
    CHECK(parsed("[1e999]", {.syntax = Syntax::json}) == "1:2 non-finite");
}

TEST_CASE("every escape of YAML gives UTF-8", "[document]") {
    CHECK(parsed(R"(a: "big\_rock\N\xE9 é")") == "{a=big\u00A0rock\u0085é é}");
    CHECK(parsed("a: &n !!str \"\\_\" # caf\xE9") == "{a=\u00A0}");
    // A stray byte is no escape, and stays for the reader to refuse.
    CHECK(parsed("a: \"caf\xE9\"") == "{a=caf\xE9}");
}

TEST_CASE("a missing space after a colon is named as the cause", "[document]") {
    const auto [text, place] = GENERATE(table<std::string, std::string>({
        {"a:\n  - b: c\n    position:[1,2]\n", "3:13 syntax"},
        {"a:\n  - shape:c\n    d: 1\n", "2:10 syntax"},
        {"a: 1\nsteps:3\nb: 2\n", "2:6 syntax"},
        {"steps:3\nb: 2\n", "1:6 syntax"},
    }));
    CAPTURE(text);
    REQUIRE(parsed(text) == place);
    CHECK(Document::parse(text, "a.yaml").error().findings[0].message ==
          "a space is missing after this colon");
}

TEST_CASE("indenting with tabs is named as the cause", "[document]") {
    const std::string text = GENERATE("a:\n\tb: 1\n", "a:\n\t- b\n", "a: 1\n\tb: 2\n",
                                      "a:\n  - b: 1\n  \tc: 2\n", "a:\n-\tb: 1\n");
    CAPTURE(text);
    const auto document = Document::parse(text, "a.yaml");
    REQUIRE(!document);
    CHECK(document.error().findings[0].message == "YAML cannot be indented with tabs");
}

TEST_CASE("nesting and aliases are limited", "[document]") {
    CHECK(parsed(repeated("[", 128) + repeated("]", 128)).size() == 256);
    CHECK(parsed(repeated("[", 129) + repeated("]", 129)) == "1:129 limit");
    CHECK(parsed(repeated("{\"a\":", 100'000)) == "1:641 limit");
    CHECK(parsed("a: " + repeated("[", 1'000'000)).ends_with("limit"));
    CHECK(parsed(repeated("- ", 100'000)) == "1:257 limit");
    CHECK(parsed("a: &a [*a]") == "1:8 limit");

    std::string bomb = "- &n0 [x, x]\n";
    std::string chain = "- &n0 [x]\n";
    for (int i = 1; i < 200; ++i) {
        bomb += fmt::format("- &n{0} [*n{1}, *n{1}]\n", i, i - 1);
        chain += fmt::format("- &n{} [*n{}]\n", i, i - 1);
    }
    CHECK(parsed(bomb) == "25:15 limit");
    CHECK(parsed(chain) == "128:10 limit");
}

TEST_CASE("a repeated key is reported and the first one stays", "[document]") {
    const int others = GENERATE(0, 100);
    std::string text = "a: 1\n";
    for (int i = 0; i < others; ++i) text += fmt::format("k{}: 0\n", i);
    const auto document = Document::parse(text + "'a': 2\n", "a.yaml");
    CHECK(document->root()["a"].text() == "1");
    CHECK(places(DocumentReader(*document).take_findings()) ==
          fmt::format("{}:1 duplicate-key", others + 2));
}

TEST_CASE("typed values are read as people write them", "[document]") {
    const auto document = Document::parse(
        "{a: '+1.5', b: 1e3, c: Yes, d: Static, e: [1, \"2\"], f: {y: 3}}", "a.yaml");
    const Node root = document->root();
    DocumentReader reader(*document);
    constexpr auto types = std::to_array<std::string_view>({"dynamic", "static"});
    CHECK(reader.number(root["a"]) == 1.5);
    CHECK(reader.integer(root["b"], 0) == 1000);
    CHECK(reader.boolean(root["c"]) == true);
    CHECK(reader.choice(root["d"], types) == 1U);
    CHECK(reader.vector(root["e"]) == Vec2{1, 2});
    CHECK(reader.vector(root["f"], {7, 8}) == Vec2{7, 3});
    CHECK(!reader.number(root["absent"]));
    CHECK(reader.take_findings().empty());
}

TEST_CASE("whole numbers may be hexadecimal or octal", "[document]") {
    const auto document =
        Document::parse("[0x10, 0xfF, 0o17, 010, 0x, 0x-1, 0x1.8, 0o8]", "a.yaml");
    DocumentReader reader(*document);
    constexpr std::array<std::optional<int>, 8> expected{16, 255, 15, 10};
    for (std::size_t i = 0; i < expected.size(); ++i) {
        CHECK(reader.number(document->root().item(i)) == expected.at(i));
        CHECK(reader.integer(document->root().item(i), -9) == expected.at(i));
    }
}

TEST_CASE("every wrong value is reported once, where it is", "[document]") {
    const auto document = Document::parse(
        "é: &m -1\nb: *m\nc: .nan\nd: [1, 2e9]\ne:\nf: 0,5\ng: {shpe: 1}\nh: {}\n", "a.yaml");
    const Node root = document->root();
    DocumentReader reader(*document);
    constexpr auto keys = std::to_array<std::string_view>({"shape"});
    for (const char* key : {"é", "é", "c", "e", "f"}) CHECK(!reader.number(root[key], above_zero));
    CHECK(!reader.vector(root["d"]));
    for (const char* key : {"g", "h"}) {
        CHECK(reader.map(root[key], keys));
        CHECK(!reader.required(root[key], "shape"));
    }
    const Findings findings = reader.take_findings();
    REQUIRE(places(findings) ==
            "1:4 bad-value, 3:4 non-finite, 4:8 limit, 5:1 bad-value, 6:4 bad-value, "
            "7:5 unknown-key, 8:4 bad-value");
    CHECK(findings[0].message == "'é' is '-1', but must be above 0");
    CHECK(findings[4].help == "write decimals with a point, as in 0.5");
    CHECK(findings[5].help == "did you mean 'shape'?");
}

}  // namespace
}  // namespace shapekit
