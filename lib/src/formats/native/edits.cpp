#include "formats/native/edits.h"

#include <algorithm>

#include "base/unicode.h"
#include "base/words.h"
#include "formats/native/text_tokens.h"

namespace shapekit {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::size_t break_size(std::string_view text, std::size_t at) {
    if (at >= text.size()) return 0;
    return text.substr(at, 2) == "\r\n" ? 2 : 1;
}

}  // namespace

std::string apply_edits(std::string_view original, std::string_view text, std::vector<Edit> edits) {
    const std::size_t first_end = line_end(text, 0);
    const std::string_view line_break =
        first_end == text.size() ? "\n" : text.substr(first_end, break_size(text, first_end));
    std::ranges::stable_sort(edits, {}, &Edit::begin);
    std::string out;
    std::size_t done = 0;
    for (const Edit& edit : edits) {
        if (edit.begin > done) out += text.substr(done, edit.begin - done);
        for (const char& c : edit.text) out += c == '\n' ? line_break : std::string_view(&c, 1);
        done = std::max(done, edit.end);
    }
    out += text.substr(done);
    return encode_text(std::move(out), encoding_of(original));
}

std::optional<std::string_view> indent_before(std::string_view text, std::size_t at) {
    std::size_t begin = at;
    while (begin > 0 && is_blank(text[begin - 1])) --begin;
    if (begin > 0 && !is_line_break(text[begin - 1])) return std::nullopt;
    return text.substr(begin, at - begin);
}

std::size_t skip_blanks(std::string_view text, std::size_t at) {
    while (at < text.size() && is_blank(text[at])) ++at;
    return at;
}

InnerComments comments_in(std::string_view shape, std::string_view line_break) {
    InnerComments comments;
    for (std::size_t at = 0; at < shape.size(); ++at) {
        if (!starts_comment(shape, at)) continue;
        const std::string_view comment = shape.substr(at, line_end(shape, at) - at);
        if (lower_case(comment).find("shapekit:") == std::string::npos) {
            comments.above.append(comment).append(line_break);
        } else {
            comments.beside.append("  ").append(comment);
        }
        at += comment.size();
    }
    return comments;
}

std::string allow_comments(std::string_view text, std::size_t begin, std::size_t end) {
    return comments_in(text.substr(begin, line_end(text, end) - begin), {}).beside;
}

Edit removal(std::string_view text, std::size_t begin, std::size_t end) {
    const std::size_t after = skip_blanks(text, end);
    if (after < text.size() && !is_line_break(text[after])) return {begin, after};
    if (const std::optional<std::string_view> indent = indent_before(text, begin))
        return {begin - indent->size(), after + break_size(text, after)};
    while (is_blank(text[begin - 1])) --begin;
    return {begin, after};
}

}  // namespace shapekit
