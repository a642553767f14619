#include "base/source.h"

#include <algorithm>

#include "base/unicode.h"

namespace shapekit {
namespace {

constexpr std::size_t milestone_bytes = 240;  // Few enough to count line ends in a byte.
constexpr std::size_t excerpt_bytes = 120;
constexpr std::size_t excerpt_lead = 40;  // Kept before the caret when a line is cut.
constexpr std::string_view ellipsis = "...";

bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

std::uint32_t count_characters(std::string_view text) {
    return static_cast<std::uint32_t>(
        std::ranges::count_if(text, [](char byte) { return !continues_character(byte); }));
}

std::size_t character_start(std::string_view text, std::size_t at) {
    for (int i = 0; i < 3 && at > 0 && at < text.size() && continues_character(text[at]); ++i) --at;
    return at;
}

void set_excerpt(Finding& finding, std::string_view text, std::size_t offset) {
    std::size_t begin = offset;
    while (begin > 0 && offset - begin <= excerpt_bytes && !ends_line(text[begin - 1])) --begin;
    std::size_t end = offset;
    while (end < text.size() && end - offset <= excerpt_bytes && !ends_line(text[end])) ++end;

    if (end - begin > excerpt_bytes && offset - begin > 2 * excerpt_lead) {
        begin = character_start(text, offset - excerpt_lead);
        finding.excerpt = ellipsis;
    }
    finding.caret = count_characters(finding.excerpt) +  //
                    count_characters(text.substr(begin, offset - begin));
    const bool cut = end - begin > excerpt_bytes;
    if (cut) end = character_start(text, begin + excerpt_bytes);
    finding.excerpt += text.substr(begin, end - begin);
    if (cut) finding.excerpt += ellipsis;
}

}  // namespace

Source::Position Source::advance(Position position, std::size_t from, std::size_t to) const {
    const std::string_view part = text_.substr(from, to - from);
    std::uint8_t feeds = 0;
    std::uint8_t returns = 0;
    for (const char byte : part) {
        feeds += byte == '\n' ? 1 : 0;
        returns += byte == '\r' ? 1 : 0;
    }
    position.line += feeds;
    for (std::size_t at = from; returns != 0 && at < to; ++at) {
        if (text_[at] == '\r' && !text_.substr(at + 1).starts_with('\n')) ++position.line;
    }
    std::size_t start = feeds + returns == 0 ? 0 : part.size();
    while (start > 0 && !ends_line(part[start - 1])) --start;
    position.column = (start == 0 ? position.column : 1) + count_characters(part.substr(start));
    return position;
}

Location Source::locate(std::size_t offset) const {
    offset = std::min(offset, text_.size());
    const std::size_t index = offset / milestone_bytes;
    if (milestones_.empty()) milestones_.emplace_back();
    while (milestones_.size() <= index) {
        const std::size_t to = milestones_.size() * milestone_bytes;
        milestones_.push_back(advance(milestones_.back(), to - milestone_bytes, to));
    }
    const Position position = advance(milestones_[index], index * milestone_bytes, offset);
    return {name_, position.line, position.column};
}

Finding Source::finding(Rule rule, std::size_t offset, std::string message,
                        std::string help) const {
    Finding finding{.rule = rule,
                    .location = locate(offset),
                    .message = std::move(message),
                    .help = std::move(help)};
    set_excerpt(finding, text_, std::min(offset, text_.size()));
    return finding;
}

}  // namespace shapekit
