#include "formats/native/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/unicode.h"
#include "base/words.h"
#include "base/workers.h"
#include "formats/native/text_parser.h"
#include "formats/native/text_tokens.h"

namespace shapekit {
namespace {

constexpr std::size_t run_bytes = std::size_t{1} << 19;

/// Where the text is cut for threads: at keywords that start a line, which always start a shape.
std::vector<std::size_t> run_starts(std::string_view text) {
    std::vector<std::size_t> starts{0};
    for (std::size_t at = run_bytes; at < text.size();) {
        const Token token = next_token(text, line_end(text, at));
        at = token.end();
        if (!keyword_kind(token.text)) continue;
        starts.push_back(token.begin);
        at += run_bytes;
    }
    starts.push_back(text.size());
    return starts;
}

/// The first thing on a line that a plain reader would stumble on, and where it is.
std::optional<std::pair<std::size_t, std::string_view>> find_extension(std::string_view line) {
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char c = line[at];
        const bool after_digit = at > 0 && (is_digit(line[at - 1]) || line[at - 1] == '.');
        if (starts_comment(line, at)) return {{at, "a comment"}};
        if (static_cast<unsigned char>(c) >= 0x80) return {{at, "a character outside ASCII"}};
        if (c == ',') return {{at, "a comma"}};
        if (std::string_view("()[]{}").find(c) != std::string_view::npos)
            return {{at, "a bracket"}};
        if (lower_case(c) == 'f' && after_digit) return {{at, "an f after a number"}};
        if (lower_case(c) != c && !after_digit) return {{at, "a capital letter"}};
    }
    return std::nullopt;
}

void report_extensions(Reading& reading, std::string_view text) {
    const auto report = [&](std::size_t at, std::string_view what, std::string help) {
        const auto begin = static_cast<std::uint32_t>(at);
        reading.report(
            reading.source().finding(Rule::extension, at,
                                     fmt::format("{} is not part of the plain format", what),
                                     std::move(help)),
            {begin, begin + 1});
    };
    if (const Encoding encoding = encoding_of(reading.request().content);
        encoding != Encoding::utf8)
        report(0, encoding == Encoding::utf8_bom ? "a byte order mark" : "UTF-16",
               "save it as ASCII");
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = line_end(text, at);
        if (const auto found = find_extension(text.substr(at, end - at)))
            report(at + found->first, found->second, "'shapekit convert' writes the plain form");
        at = end + 1;
    }
}

}  // namespace

void read_text(Reading& reading) {
    const std::optional<std::string_view> decoded = reading.decode();
    const ReadRequest& request = reading.request();
    const std::string name = file_stem(request.name);
    if (!decoded || !reading.wants(name)) return;
    const std::string_view text = *decoded;
    const Token first_word = next_token(text, 0);
    if (first_word.text.starts_with("<<<<<<<")) {
        reading.report(reading.source().finding(Rule::syntax, first_word.begin,
                                                "the file has a merge conflict", "resolve it"));
        return;
    }
    if (first_word.text.starts_with('<')) {
        reading.report(reading.source().finding(Rule::unsupported, first_word.begin,
                                                "this is XML or other markup, not shapes",
                                                "check that it is the file you meant"));
        return;
    }

    const std::vector<std::size_t> starts = run_starts(text);
    std::vector<Survey> runs(starts.size() - 1, reading.new_survey());
    Workers workers(runs.size() > 1 ? request.threads : 1);
    std::size_t shapes = 0;
    std::size_t misprints = 0;
    for (std::size_t first = 0; first < runs.size() && misprints <= most_misprints;) {
        std::vector<std::vector<Flaw>> found(std::min(runs_at_once, runs.size() - first));
        workers.run(found.size(), [&](std::size_t i) {
            const std::size_t run = first + i;
            Survey survey = reading.new_survey();  // Apart from the other threads' memory.
            survey.reserve(std::min(starts[run + 1] - starts[run], run_bytes) / 48, true);
            found[i] = parse_shapes(text.substr(0, starts[run + 1]), starts[run], survey);
            runs[run] = std::move(survey);
        });
        for (std::vector<Flaw>& of_run : found) {
            shapes += runs[first++].size();
            for (Flaw& misprint : of_run) {
                if (misprints++ == most_misprints) {
                    misprint = {Rule::limit, misprint.offset,
                                fmt::format("reading stopped at the limit of {} syntax errors",
                                            most_misprints),
                                "check that this is a shape file"};
                }
                if (misprints > most_misprints + 1) break;
                reading.report(reading.source().finding(misprint.rule, misprint.offset,
                                                        misprint.message, misprint.help));
            }
        }
        if (shapes > limits::shapes) {
            reading.refuse_count(limits::shapes, "shapes");
            return;
        }
    }
    if (!reading.is_loading() && severity_of(Rule::extension, request.options) != Severity::off)
        report_extensions(reading, text);
    reading.add_body({.name = name}, runs, {0, static_cast<std::uint32_t>(text.size()) + 1},
                     misprints > 0);
}

void append_shape(std::string& out, const Shape& shape) {
    std::vector<double> storage;
    const ShapeView view = view_of(shape, storage);
    out += keyword(view.kind);
    if (view.kind == ShapeKind::polygon) out += fmt::format(" {}", view.vertex_count());
    for (const double number : view.numbers) {
        out += ' ';
        append_number(out, number);
    }
}

Result<Written> write_text(const Asset& asset) {
    if (asset.bodies.size() != 1) {
        return Error{Errc::invalid_argument,
                     fmt::format("a .shape file holds one body, not {}", asset.bodies.size())};
    }
    const AssetBody& body = asset.bodies.front();
    Written written;
    for (const Shape& shape : body.shapes) {
        append_shape(written.content, shape);
        written.content += '\n';
    }
    if (body.pose != Pose{}) written.left_out["pose"] = 1;
    if (body.type) written.left_out["body type"] = 1;
    const auto is_set = [](const Material& material) { return material != Material{}; };
    const auto materials =
        std::ranges::count_if(body.shape_materials, is_set) + (is_set(body.material) ? 1 : 0);
    if (materials > 0) written.left_out["material"] = static_cast<std::size_t>(materials);
    return written;
}

}  // namespace shapekit
