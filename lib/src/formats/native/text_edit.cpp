#include <algorithm>

#include "formats/native/edits.h"
#include "formats/native/text.h"
#include "formats/native/text_tokens.h"

namespace shapekit {
namespace {

bool opens(char c) { return c == '(' || c == '[' || c == '{'; }
bool closes(char c) { return c == ')' || c == ']' || c == '}'; }

/// The end of the shape from `begin` to `end`, with the brackets that it opened and closes later.
std::size_t past_brackets(std::string_view text, std::size_t begin, std::size_t end) {
    const std::size_t next = next_token(text, end).begin;
    std::size_t open = 0;
    for (std::size_t at = begin; at < next && (at < end || open > 0); ++at) {
        if (starts_comment(text, at)) {
            at = line_end(text, at);
        } else if (opens(text[at])) {
            if (at >= end) break;
            ++open;
        } else if (closes(text[at]) && open > 0) {
            --open;
            end = std::max(end, at + 1);
        }
    }
    return end;
}

void add_edits(std::string_view text, const Replacement& replacement, std::vector<Edit>& edits) {
    std::size_t begin = replacement.verdict.extent.begin;
    std::size_t end = past_brackets(text, begin, replacement.verdict.extent.end);
    while (replacement.shapes.empty() && begin > 0 && end < text.size() && opens(text[begin - 1]) &&
           closes(text[end])) {
        --begin;
        ++end;
    }
    const std::optional<std::string_view> indent = indent_before(text, begin);
    const std::string line_break = std::string("\n").append(indent.value_or(""));
    const InnerComments comments = comments_in(text.substr(begin, end - begin), line_break);
    if (replacement.shapes.empty() && comments.above.empty() && comments.beside.empty()) {
        edits.push_back(removal(text, begin, end));
        return;
    }

    // Pieces get lines of their own only if the shape had, so that a comment stays with its shapes.
    const std::size_t after = skip_blanks(text, end);
    const bool alone = indent && (after == text.size() || is_line_break(text[after]) ||
                                  starts_comment(text, after));
    const std::string allowed = alone ? allow_comments(text, begin, end) : std::string();
    std::string first = comments.above;
    std::string rest;
    for (const Shape& shape : replacement.shapes) {
        const bool is_first = &shape == replacement.shapes.data();
        std::string& out = is_first || !alone ? first : rest;
        if (!is_first) out += alone ? line_break : " ";
        append_shape(out, shape);
        if (!is_first) out += allowed;
    }
    if (end < text.size() && after == end && !is_line_break(text[end]) && !closes(text[end]))
        first += ' ';
    edits.push_back({begin, end, std::move(first)});
    if (comments.beside.empty() && rest.empty()) return;
    const std::size_t last = line_end(text, end);
    edits.push_back({last, last, comments.beside + rest});
}

}  // namespace

std::string edit_text(const Reading& reading, std::span<const Replacement> replacements) {
    const std::string_view text = reading.source().text();
    std::vector<Edit> edits;
    for (const Replacement& replacement : replacements) add_edits(text, replacement, edits);
    return apply_edits(reading.request().content, text, std::move(edits));
}

}  // namespace shapekit
