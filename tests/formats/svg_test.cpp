#include <shapekit/asset.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/png.h"
#include "geometry/vector.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"
#include "support/skip.h"

namespace shapekit::test {
namespace {

std::string drawing_of(std::string_view elements) {
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">{}</svg>)",
                       elements);
}

/// In the drawing's own axes.
Result<Loaded> load_drawing(std::string_view text, const ImportOptions& options = {}) {
    return load_content(text, "art.svg", {.check = {.y_axis = YAxis::down}, .importing = options});
}

double drawn_area(std::string_view elements, const ImportOptions& options = {}) {
    return measure(load_drawing(drawing_of(elements), options)->bodies.at(0).compound).area;
}

/// Least x and y, then greatest, to 4 digits.
std::string drawn_bounds(std::string_view text) {
    const Bounds box = load_drawing(text)->bodies.at(0).compound.bounds();
    const auto tidy = [](double x) { return std::round(x * 1e6) / 1e6 + 0.0; };
    return fmt::format("{:.4g} {:.4g} {:.4g} {:.4g}", tidy(box.min.x), tidy(box.min.y),
                       tidy(box.max.x), tidy(box.max.y));
}

std::string drawing_messages(std::string_view text) {
    const Result<Loaded> loaded = load_drawing(text);
    const Findings& findings = loaded ? loaded->findings : loaded.error().findings;
    std::string all = (loaded ? "read " : "refused ") + rules_of(findings);
    for (const Finding& finding : findings) all += "\n" + finding.message;
    return all;
}

bool piece_holds(const Piece& piece, Vec2 point) {
    if (piece.is_circle()) return length(point - piece.center) <= piece.radius;
    Vec2 from = piece.vertices.back();
    for (const Vec2 to : piece.vertices) {
        if (cross(to - from, point - from) < -1e-9) return false;
        from = to;
    }
    return true;
}

}  // namespace

TEST_CASE("SVG paths and shapes have their areas", "[svg]") {
    constexpr double pi = std::numbers::pi;
    const auto [elements, area] = GENERATE_COPY(table<const char*, double>({
        {R"(<path d="M0,0 10,0 10,10"/>)", 50},
        {R"(<path d="m1 1 1e1-0 0 .1e2-10-0z"/>)", 100},
        {R"(<path d="M0 0l.5.5-.5.5z"/>)", 0.25},
        {R"(<path d="M5 5h2v2zl-4 0v-4z"/>)", 10},
        {R"(<path d="M0 0Q5 10 10 0T20 0"/>)", 200.0 / 3},
        {R"(<path d="M0 0C0 10 10 10 10 0s10-10 10 0"/>)", 120},
        {R"(<path d="M0 0H6T6 6z"/>)", 18},
        {R"(<path d="M0 0a1 1 0 0120 0"/>)", 50 * pi},
        {R"(<path d="M10 0A10 10 0 1 0 0 10L0 0"/>)", 75 * pi},
        {R"(<path d="M0 0A0 5 0 0 0 4 0a3 3 0 0 0 0 0v4"/>)", 8},
        {R"(<path d="M0 0h9v9H0zM3 3h3v3H3z"/>)", 81},
        {R"(<path d="M0 0h9v9H0zM3 3v3h3V3z"/>)", 72},
        {R"(<g fill-rule="evenodd"><path d="M0 0h9v9H0zM3 3h3v3H3z"/></g>)", 72},
        {R"(<path style='d:path("M0 0h4v4z")'/>)", 8},
        {R"(<rect width="10%" height="10%"/>)", 200},
        {R"(<rect width="1in" height="3pt"/>)", 384},
        {R"(<g font-size="10"><rect font-size="200%" width="1em" height="1"/></g>)", 20},
        {R"(<rect width="20" height="10" rx="2"/>)", 184 + 4 * pi},
        {R"(<rect width="20" height="10" rx="99" ry="-1"/>)", 50 * pi},
        {R"(<ellipse rx="4" ry="auto"/>)", 16 * pi},
        {R"(<rect width="4" height="4"/><rect x="2" width="4" height="4"/>)", 24},
    }));
    CAPTURE(elements);
    CHECK_THAT(drawn_area(elements), WithinRel(area, 0.005));
}

TEST_CASE("SVG styles decide what is seen", "[svg]") {
    const auto [css, attributes, is_seen] = GENERATE(table<const char*, const char*, bool>({
        {"", R"(fill="none")", false},
        {"", R"(fill="transparent")", false},
        {"", R"(fill="#ff000000")", false},
        {"", R"(fill="#000")", true},
        {"", R"-(fill="rgba(1, 2, 3, 0)")-", false},
        {"", R"-(fill="rgb(1 2 3 / 0%)")-", false},
        {"", R"-(fill="rgb(0, 0, 0)")-", true},
        {"", R"(fill="currentColor" color="transparent")", false},
        {"", R"-(fill="url(#clear)")-", false},
        {"", R"-(fill="url(#gone) red")-", true},
        {"", R"(fill-opacity="0.0")", false},
        {"", R"(opacity="0.01")", true},
        {"g{opacity:0}", R"(opacity="1")", false},
        {"g{display:none}", R"(display="inline")", false},
        {"g{visibility:hidden}", "", false},
        {"g{visibility:hidden}", R"(visibility="visible")", true},
        {"g{fill:none}", R"(fill="inherit")", false},
        {".b{fill:none}", R"(fill="red")", false},
        {".b{fill:none}", R"(style="FILL : red")", true},
        {".b{fill:none ! important}", R"(style="fill:red")", false},
        {"#it{fill:red} path.a.b{fill:none}", "", true},
        {".b{fill:red} .a{fill:none}", "", false},
        {"svg>path{fill:none} .c,g>#no{fill:none}", "", true},
        {"svg [class~=b]:first-child{fill:none}", "", false},
        {"path:hover{fill:none} /* path{fill:none} */ @media print{path{fill:none}}", "", true},
        {"<![CDATA[@font-face{src:url('};')} .\\61{fill:none}]]>", "", false},
        {"g{fill:none}", R"(fill="nothing")", false},
        {"g{fill:none}", R"(fill="#12")", false},
        {"g{fill:none}", R"(fill="RebeccaPurple")", true},
        {"g{fill:none}", R"-(fill="var(--ink, red)")-", true},
        {".a{display:none} .b{display:blok}", "", false},
        {"@media print, screen{path{fill:none}}", "", false},
        {"", R"(systemLanguage="fr, de")", false},
        {"", R"(xmlns="urn:other")", false},
    }));
    CAPTURE(css, attributes);
    const std::string elements = fmt::format(
        R"(<rect width="1" height="1"/><g><path id="it" class="a b" d="M2 0h2v2z" {}/></g>)"
        R"(<linearGradient id="clear"><stop stop-opacity="0"/></linearGradient><style>{}</style>)",
        attributes, css);
    CHECK_THAT(drawn_area(elements), WithinRel(is_seen ? 3.0 : 1.0, 1e-9));
}

TEST_CASE("SVG transforms and viewports place shapes", "[svg]") {
    const auto [elements, bounds] = GENERATE(table<const char*, const char*>({
        {R"-(<use href="#r" x="1" transform="translate(10)scale(2)"/>)-", "12 0 20 4"},
        {R"-(<use href="#r" transform="rotate(90 4 0)"/>)-", "2 -4 4 0"},
        {R"-(<use href="#r" transform="skewY(45)"/>)-", "0 0 4 6"},
        {R"-(<use href="#r" transform="scale(9)" style="transform:translateY(10%) rotate(.5turn)"/>)-",
         "-4 8 0 10"},
        {R"-(<use href="#r" transform="scale(-1)" transform-origin="bottom"/>)-",
         "196 198 200 200"},
        {R"-(<rect x="8" width="4" height="2" style="transform:rotate(90deg);transform-box:fill-box;transform-origin:center"/>)-",
         "9 -1 11 3"},
        {R"(<use href="#r" style="scale: 2; rotate: 90deg; translate: 100px 20%"/>)",
         "96 20 100 28"},
        {R"-(<use href="#r" style="rotate: z .5turn; scale: 50% 3" transform="translate(2)"/>)-",
         "-3 -6 -1 0"},
        {R"(<use href="#r" scale="2" rotate="90"/>)", "0 0 4 2"},
        {R"-(<use href="#r" transform="scale(2)" style="transform: translate(50, 60)"/>)-",
         "0 0 8 4"},
        {R"(<svg x="10" width="8" height="8" viewBox="0 0 4 2"><use href="#r"/></svg>)",
         "10 2 18 6"},
        {R"(<svg width="8" height="8" viewBox="0 0 4 2" preserveAspectRatio="none"><use href="#r"/></svg>)",
         "0 0 8 8"},
        {R"(<svg width="3" height="1"><use href="#r"/></svg>)", "0 0 3 1"},
        {R"(<svg width="3" height="1" overflow="visible"><use href="#r"/></svg>)", "0 0 4 2"},
        {R"(<symbol id="s" viewBox="0 0 4 2"><use href="#r"/></symbol><use href="#s" y="1" width="12" height="6"/>)",
         "0 1 12 7"},
    }));
    CAPTURE(elements);
    CHECK(drawn_bounds(drawing_of(
              std::string(R"(<defs><rect id="r" width="4" height="2"/></defs>)") + elements)) ==
          bounds);
}

TEST_CASE("a drawing keeps its user units, its circles and its boxes", "[svg]") {
    CHECK(
        drawn_bounds(R"(<svg width="9cm" viewBox="5 5 2 2"><rect width="9" height="1"/></svg>)") ==
        "0 0 9 1");
    CHECK(
        drawn_bounds(
            R"-(<svg viewBox="0 0 8 8" transform="scale(-1 1)"><rect width="1" height="1"/></svg>)-") ==
        "7 0 8 1");
    const Asset asset =
        read_asset(
            drawing_of(
                R"-(<clipPath id="page"><rect width="200" height="100"/></clipPath><g clip-path="url(#page)"><circle cx="20" cy="30" r="5"/></g>)-"),
            "art.svg")
            ->asset;
    CHECK(asset.bodies.at(0).name == "art");
    CHECK(asset.bodies.at(0).shapes == std::vector<Shape>{Circle{5, {20, -30}}});
}

TEST_CASE("prefixes, entities and gzip are read", "[svg]") {
    const std::string text =
        R"(<!DOCTYPE s:svg [<!-- <!ENTITY w "1"> --><!ENTITY w '3'><!ENTITY ww "&w;&w;">
        <!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY far SYSTEM "other.txt">
        <!ENTITY part "<g/>">]>
        <s:svg xmlns:s="&ns;" xmlns:e="urn:editor"><s:rect width="&ww;" height="&w;"/>
        <e:rect width="99" height="99"/></s:svg>)";
    CHECK(drawn_bounds(text) == "0 0 33 3");
    const std::string packed = run_program({"gzip"}, {.input = text}).out;
    CHECK(drawn_bounds(packed) == "0 0 33 3");
    CHECK(drawing_messages(packed.substr(0, packed.size() - 6)).starts_with("refused corrupt"));
}

TEST_CASE("strokes become pieces when given a thickness", "[svg]") {
    const std::string lines =
        R"(<g stroke="red"><line x2="10"/><path d="M0 5h6"/><rect y="9" width="4" height="4" fill="none"/></g>)";
    CHECK_THAT(drawn_area(lines, {.thickness = 0.5}), WithinRel(16.0, 1e-6));
    CHECK_THAT(
        drawn_area(R"(<svg width="4" height="9"><line y1="1" y2="1" x2="10" stroke="red"/></svg>)",
                   {.thickness = 0.5}),
        WithinRel(2.0, 1e-6));
    CHECK(contains(drawing_messages(drawing_of(lines)),
                   "refused empty\nthe file has no shape with an area; it holds 3 lines"));
}

TEST_CASE("what a drawing cannot give is named", "[svg]") {
    const auto [elements, start, words] = GENERATE(table<const char*, const char*, const char*>({
        {"<text>a</text><text>b</text>", "read", "2 text elements"},
        {R"(<image href="a.png"/>)", "read", "1 image"},
        {R"(<circle r="1" stroke="red"/>)", "read", "1 stroke on a fill"},
        {R"-(<circle r="1" filter="url(#f)"/>)-", "read", "1 filter"},
        {R"-(<path d="M0 0h1v1" style="marker:url(#m)"/>)-", "read", "1 marker"},
        {R"-(<circle r="1" clip-path="inset(1px)"/>)-", "read", "1 clip path"},
        {R"-(<mask id="m"><circle r="1"/></mask><circle r="1" mask="url(#m)"/>)-", "read",
         "1 mask"},
        {R"(<circle r="1"><animate attributeName="r"/></circle>)", "read", "1 animation"},
        {"<style>rect:nth-child(2){fill:none}</style>", "read", "1 style selector"},
        {R"-(<circle r="1" fill="var(--a)"/>)-", "read", "1 declaration of `fill`"},
        {R"(<circle r="1" fill="nothing"/>)", "read", "1 declaration of `fill`"},
        {R"-(<circle r="1" opacity="calc(0)"/>)-", "read", "of `opacity`"},
        {R"(<stop stop-opacity="inherit"/>)", "read", "of `stop-opacity`"},
        {R"-(<g style="transform:rotate(45)"/>)-", "read", "of `transform`"},
        {R"-(<g style="transform:translate(1px 2px)"/>)-", "read", "of `transform`"},
        {R"(<g style="rotate:1 1 0 45deg"/>)", "read", "of `rotate`"},
        {R"-(<g style="offset-path:path('M9 9')"/>)-", "read", "of `offset-path`"},
        {R"(<circle r="1em" style="font:40px serif"/>)", "read", "1 font on which"},
        {R"(<g font-size="large"><circle r="2em"/></g>)", "read", "1 font on which"},
        {R"-(<style media="(max-width:1px)">rect{fill:none}</style>)-", "read", "1 conditional"},
        {R"(<style>g *{fill:none}</style><g><circle id="c" r="1"/></g><use href="#c"/>)", "read",
         "1 style selector with a combinator"},
        {"<script>hide()</script>", "read", "1 script"},
        {"<style>@import 'a.css';</style>", "read", "1 imported style sheet"},
        {R"(<use href="other.svg#a"/>)", "read", "1 external link"},
        {R"(<use href="#gone"/>)", "read unknown-name", "'#gone'"},
        {R"(<path id="hill" d="M0 0h5v5L3"/>)", "refused syntax",
         "path 'hill': `d` cannot be read from 'L3'"},
        {R"(<path d="L1 1"/>)", "refused syntax", "'L1 1'"},
        {R"(<polygon points="0 0 1 1 2"/>)", "refused syntax", "'2'"},
        {R"(<circle r="1,5"/>)", "refused bad-value", "not a length"},
        {R"-(<g transform="rotate(1 2)"/>)-", "refused bad-value", "rotate(1 2)"},
        {R"(<g id="g"><use href="#g"/></g>)", "refused bad-value", "back to itself"},
        {R"(<circle r="1e12"/>)", "refused limit", "1e9"},
    }));
    const std::string messages =
        drawing_messages(drawing_of(std::string(R"(<rect width="1" height="1"/>)") + elements));
    CAPTURE(elements, messages);
    CHECK(messages.starts_with(start));
    CHECK(contains(messages, words));
}

TEST_CASE("the styles that editors usually write get no warning", "[svg]") {
    CHECK(drawing_messages(drawing_of(R"-(<rect width="1" height="1" style="font:bold 1em serif;
        font-size:medium;fill:rgb(1, 2%, 3);color:#000 icc-color(a, 0);stroke:none;opacity:.5;
        display:inline;clip:auto;transform:matrix(1,0,0,1,2,3) translate(0, 1px);mask-image:none"/>)-")) ==
          "read ");
}

TEST_CASE("drawings that multiply themselves are refused", "[svg]") {
    std::string uses =
        fmt::format(R"(<defs><path id="u0" d="M0 0h1v1{}z"/>)", std::string(9000, ' '));
    std::string entities =
        fmt::format(R"(<!DOCTYPE svg [<!ENTITY e0 "{}">)", std::string(999, 'x'));
    std::string chain = R"(<defs><circle id="u0" r="1"/>)";
    for (int i = 1; i < 200; ++i) {
        if (i < 40)
            uses +=
                fmt::format(R"(<g id="u{0}"><use href="#u{1}"/><use href="#u{1}"/></g>)", i, i - 1);
        entities += fmt::format(R"(<!ENTITY e{0} "&e{1};&e{1};">)", i, i - 1);
        chain += fmt::format(R"(<use id="u{}" href="#u{}"/>)", i, i - 1);
    }
    CHECK(drawing_messages(drawing_of(uses + R"(</defs><use href="#u39"/>)"))
              .starts_with("refused limit\n"));
    CHECK(drawing_messages(entities + R"(]><svg id="&e60;"/>)").starts_with("refused limit\n"));
    CHECK(drawing_messages(drawing_of(chain + R"(</defs><use href="#u199"/>)"))
              .starts_with("refused limit\n"));
    CHECK(contains(drawing_messages(R"(<!DOCTYPE svg [<!ENTITY a "&a;">]><svg id="&a;"/>)"),
                   "in terms of itself"));
}

TEST_CASE("a drawing's body is where librsvg paints", "[svg][may-skip]") {
    constexpr std::size_t pixels = 200;  // Two to a unit.
    const std::string path =
        source_path("tests/fuzz/seeds/svg") / GENERATE("paths.svg", "links.svg", "styles.svg");
    const Outcome painted =
        run_program({"rsvg-convert", "-w", "200", "-h", "200", "-b", "white", path});
    if (painted.code == 127) {
        skip_without("rsvg-convert");
        return;
    }
    const GreyImage image = *decode_grey_png(painted.out, "painted.png");
    const Compound body = load_drawing(file_bytes(path))->bodies.at(0).compound;
    std::size_t inside = 0;
    std::size_t wrong = 0;
    for (std::size_t row = 0; row < pixels; ++row) {
        for (std::size_t column = 0; column < pixels; ++column) {
            const std::uint16_t level = image.levels.at(row * pixels + column);
            const bool is_painted = level <= GreyImage::white / 3;   // Black or red.
            if (!is_painted && level != GreyImage::white) continue;  // An edge runs through it.
            const Vec2 point = Vec2{double(column) + 0.5, double(row) + 0.5} / 2;
            const bool is_held = std::ranges::any_of(
                body.pieces(), [&](const Piece& piece) { return piece_holds(piece, point); });
            inside += is_held ? 1 : 0;
            wrong += is_held == is_painted ? 0 : 1;
        }
    }
    CAPTURE(path);
    CHECK(inside > 4000);
    CHECK(wrong == 0);
}

}  // namespace shapekit::test
