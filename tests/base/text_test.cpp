#include <shapekit/text.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <random>

#include "base/files.h"
#include "base/numbers.h"
#include "base/source.h"
#include "base/unicode.h"
#include "base/words.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"

namespace shapekit::test {

using namespace std::string_literals;

TEST_CASE("numbers are read as people type them", "[base]") {
    const std::vector<std::pair<std::string, double>> numbers{
        {"+1", 1},           {".5", 0.5},
        {"5.", 5},           {"1e-3", 0.001},
        {"1.0f", 1},         {"2F", 2},
        {"−3", -3},          {"1E−2", 0.01},
        {"1e999", HUGE_VAL}, {"-1e999", -HUGE_VAL},
        {"1e-999", 0},       {"007", 7},
        {"inf", HUGE_VAL},   {std::string(400, '9'), HUGE_VAL}};
    for (const auto& [text, value] : numbers) {
        CAPTURE(text);
        CHECK(parse_number(text) == value);
    }
    for (const char* text :
         {"", "-", ".", "--1", "+-1", "1,5", "1.2.3", "0x10", "1e", "1ff", "f", " 1", "inff"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_number(text));
    }
    CHECK(parse_integer("3.0") == 3);
    CHECK(parse_integer("9007199254740993") == 9007199254740993);
    CHECK_FALSE(parse_integer("3.5"));
    CHECK_FALSE(parse_integer("1e30"));
    CHECK(number_text(0.1) == "0.1");
    CHECK(number_text(5) == "5");
}

TEST_CASE("text comes back from each encoding", "[base]") {
    const std::string text = "é − 😀\r\nx";
    for (const Encoding encoding :
         {Encoding::utf8, Encoding::utf8_bom, Encoding::utf16le, Encoding::utf16be}) {
        const std::string bytes = encode_text(text, encoding);
        std::string storage;
        CHECK(encoding_of(bytes) == encoding);
        CHECK(*decode_text(bytes, "f", storage) == text);
    }
    std::string storage;
    CHECK(encode_text("a😀", Encoding::utf16be) == "\xFE\xFF\0a\xD8\x3D\xDE\0"s);
    CHECK(contains(decode_text("a\0b\0"s, "f", storage).error().message, "UTF-16 without a byte"));
    // Halves of surrogate pairs, and half a unit.
    CHECK(*decode_text("\xFE\xFF\xD8\x3D\0x\xDE\0\xD8\x3D\0"s, "f", storage) ==
          "\uFFFDx\uFFFD\uFFFD\uFFFD");
    CHECK(contains(decode_text("\xFF\xFE\0\0a\0\0\0"s, "f", storage).error().message, "UTF-32"));
    CHECK(contains(decode_text("\x89PNG\r\n\x1A\n\0\0"s, "f", storage).error().message, "binary"));
    for (const char* bad : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x88", "\x80"})
        CHECK_FALSE(is_utf8(bad));
}

TEST_CASE("offsets become lines and columns of characters", "[base]") {
    std::mt19937 random(1);
    const std::array<std::string, 4> breaks{"\n.", "\r\n.", "\r.", "é"};
    std::string text;
    std::vector<std::array<std::size_t, 3>> expected;
    for (std::size_t line = 1, column = 1; text.size() < 20'000;) {
        expected.push_back({text.size(), line, column});
        const std::size_t pick = random() % (line % 8 == 0 ? 900 : 20);
        text += pick < breaks.size() ? breaks.at(pick) : "x";
        line += pick < 3 ? 1 : 0;
        column = pick < 3 ? 2 : column + 1;
    }
    std::ranges::shuffle(expected, random);
    const Source source("f", text);
    const auto is_right = [&](const std::array<std::size_t, 3>& each) {
        const Location found = source.locate(each[0]);
        return found.line == each[1] && found.column == each[2];
    };
    CHECK(std::ranges::all_of(expected, is_right));
}

TEST_CASE("a long line gives a short excerpt with the caret in place", "[base]") {
    for (const std::size_t before : {0, 30, 100, 100'000}) {
        const std::string text = std::string(before, 'a') + "!" + std::string(100'000, 'b');
        const Finding finding = Source("f", text).finding(Rule::syntax, before, "");
        CHECK(finding.excerpt.size() < 130);
        CHECK(finding.excerpt.at(finding.caret) == '!');
        CHECK(finding.location.column == before + 1);
    }
}

TEST_CASE("slips get the nearest word, and strangers none", "[base]") {
    const std::array<std::string_view, 4> words{"circle", "box", "poly", "max_vertices"};
    CHECK(nearest("cirlce", words) == "circle");
    CHECK(nearest("bx", words) == "box");
    CHECK(nearest("polygon", words) == "poly");
    CHECK(nearest("Max-Vertices", words) == "max_vertices");
    CHECK(nearest("capsule", words).empty());
    CHECK(suggestion("capsule", words) == "expected circle, box, poly or max_vertices");
    CHECK(quote(std::string(1000, 'x')).size() < 50);
}

TEST_CASE("names stay text", "[base]") {
    CHECK(json_string("a\"\\\n\x01\xFF") == "\"a\\\"\\\\\\n\\u0001\uFFFD\"");
    CHECK(xml_text("<a b=\"&\">\x01") == "&lt;a b=&#34;&amp;&#34;&gt;\uFFFD");
    CHECK(terminal_text("\x1B[2J\ta\n\xC2\x9B") == "\uFFFD[2J a\uFFFD\uFFFD");
    CHECK(file_stem("a.b/c.d.Shape.json") == "c.d");
    CHECK(file_stem(".shape") == "unnamed");
}

TEST_CASE("files are read within a limit, and written through links", "[base]") {
    namespace fs = std::filesystem;
    const TempFolder folder;
    const std::string path = folder.write("file", "12345");
    CHECK(*read_file(path, 5) == "12345");
    CHECK(rules_of(read_file(path, 4).error().findings) == "limit");
    CHECK(read_file(folder.path("none")).error().code == Errc::io);
    CHECK(read_file(folder.path()).error().code == Errc::io);

    fs::permissions(path, fs::perms::owner_all);
    fs::create_symlink("file", folder.path("link"));
    REQUIRE(write_file(folder.path("link"), "new"));
    CHECK(folder.read("file") == "new");
    CHECK(fs::is_symlink(folder.path("link")));
    CHECK(fs::status(path).permissions() == fs::perms::owner_all);
    CHECK(write_file(folder.path("none/file"), "").error().code == Errc::io);
}

}  // namespace shapekit::test
