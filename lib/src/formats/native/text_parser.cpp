#include "formats/native/text_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "base/words.h"
#include "formats/native/text_tokens.h"

namespace shapekit {
namespace {

constexpr std::array<std::string_view, 3> forms{"circle r x y", "box w h x y sx sy a",
                                                "poly n tx ty sx sy a x1 y1 ... xn yn"};

std::string form_help(ShapeKind kind) {
    return fmt::format("the form is: {}", forms.at(static_cast<std::size_t>(kind)));
}

bool is_letter(char c) { return lower_case(c) >= 'a' && lower_case(c) <= 'z'; }

std::string_view nearest_keyword(std::string_view word) {
    const std::array keywords{keyword(ShapeKind::circle), keyword(ShapeKind::box),
                              keyword(ShapeKind::polygon)};
    return nearest(word, keywords);
}

/// Advice for habits from other formats, or nothing.
std::string_view habit_help(std::string_view word) {
    if (std::ranges::any_of(word, [](char c) { return static_cast<unsigned char>(c) < ' '; }))
        return "remove the control characters, such as a terminal's colour codes";
    if (word.starts_with("/*") || word.starts_with(';') || word.starts_with("--"))
        return "comments start with # or // and run to the end of the line";
    if (word.find(';') != std::string_view::npos) return "separate numbers with spaces";
    if (word.ends_with("\xC2\xB0") || word.ends_with("deg")) return "angles are plain radians";
    return {};
}

/// What lies between a shape's numbers, to tell a decimal comma from one that separates.
class Gaps {
public:
    void add(std::string_view text, std::size_t previous_end, const Token& token) {
        const bool tight = token.begin == previous_end + 1 && text[previous_end] == ',' &&
                           is_digit(text[previous_end - 1]) && is_digit(token.text[0]);
        if (tight && first_tight_ == 0) first_tight_ = previous_end;
        // No number has two decimal commas.
        punctuated_ = punctuated_ || (tight ? last_was_tight_ : token.after_punctuation);
        spaced_ = spaced_ || !token.after_punctuation;
        last_was_tight_ = tight;
    }

    /// Where a comma may be a decimal one; 0 for nowhere.
    std::size_t doubtful_comma() const { return spaced_ && !punctuated_ ? first_tight_ : 0; }
    bool has_tight_comma() const { return first_tight_ != 0; }

private:
    std::size_t first_tight_ = 0;
    bool last_was_tight_ = false;
    bool punctuated_ = false;
    bool spaced_ = false;
};

class Parser {
public:
    Parser(std::string_view text, std::size_t begin, Survey& survey)
        : text_(text), survey_(survey), token_(next_token(text, begin)) {}

    std::vector<Flaw> run() && {
        while (!token_.text.empty() && survey_.size() <= limits::shapes &&
               misprints_.size() <= most_misprints) {
            const std::size_t at = read_plain_shapes(text_, token_.begin, survey_);
            if (at != token_.begin) token_ = next_token(text_, at);
            if (const std::optional<ShapeKind> kind = keyword_kind(token_.text)) {
                read_shape(*kind);
            } else {
                skip_stray_words();
            }
        }
        return std::move(misprints_);
    }

private:
    void advance() { token_ = next_token(text_, token_.end()); }

    void report(Rule rule, std::size_t offset, std::string message, std::string_view help) {
        if (misprints_.size() <= most_misprints)
            misprints_.push_back(
                {rule, static_cast<std::uint32_t>(offset), std::move(message), std::string(help)});
    }

    /// One finding for a word that begins no shape, and for all that goes with it.
    void skip_stray_words() {
        const std::string_view word = token_.text;
        if (parse_number(word)) {
            report(Rule::syntax, token_.begin, fmt::format("{} belongs to no shape", quote(word)),
                   "a shape starts with circle, box or poly");
        } else {
            const std::string_view match = nearest_keyword(word);
            const std::string help = match.empty() ? "expected circle, box or poly"
                                                   : "did you mean " + quote(match) + "?";
            report(Rule::syntax, token_.begin, "unknown keyword " + quote(word),
                   habit_help(word).empty() ? help : habit_help(word));
        }
        if (word.starts_with("/*") && skip_block_comment()) return;
        for (advance(); !token_.text.empty(); advance()) {
            if (token_.starts_line && !parse_number(token_.text)) return;
            if (keyword_kind(token_.text) && parse_number(next_token(text_, token_.end()).text))
                return;
        }
    }

    /// Of the one that the current word starts; 0 if no end is near.
    std::size_t block_comment_size() const {
        constexpr std::size_t longest = 4096;
        const std::size_t size = text_.substr(token_.begin, longest).find("*/", 2);
        return size == std::string_view::npos ? 0 : size + 2;
    }

    /// What is inside is not meant as shapes. Says whether an end was near.
    bool skip_block_comment() {
        const std::size_t size = block_comment_size();
        if (size != 0) token_ = next_token(text_, token_.begin + size);
        return size != 0;
    }

    /// Makes a `/*` comment among a shape's numbers one word, and so one mistake.
    void take_in_block_comment() {
        if (!token_.text.starts_with("/*")) return;
        if (const std::size_t size = block_comment_size(); size != 0)
            token_.text = text_.substr(token_.begin, size);
    }

    /// Whether the numbers so far are all that the shape takes.
    bool is_complete(ShapeKind kind) const {
        if (kind != ShapeKind::polygon)
            return numbers_.size() >= (kind == ShapeKind::box ? box_numbers : circle_numbers);
        return numbers_.size() > placement_numbers &&
               !(static_cast<double>(numbers_.size() - placement_numbers - 1) < 2 * numbers_[0]);
    }

    /// Whether the current word, which is no number, is meant to begin something new.
    bool ends_shape(ShapeKind kind) const {
        const std::string_view word = token_.text;
        if (keyword_kind(word)) return true;
        if (is_complete(kind)) return token_.starts_line || !is_digit(word[0]);
        return token_.starts_line && is_letter(word[0]) &&
               (word.size() > 3 || !nearest_keyword(word).empty());
    }

    /// After a shape's first misprint, only words that were meant as numbers are worth reporting.
    void report_word(ShapeKind kind, bool is_later) {
        if (is_later && std::ranges::none_of(token_.text, is_digit)) return;
        const std::string_view habit = habit_help(token_.text);
        report(Rule::syntax, token_.begin, quote(token_.text) + " is not a number",
               habit.empty() ? form_help(kind) : habit);
    }

    void read_shape(ShapeKind kind) {
        Extent extent{static_cast<std::uint32_t>(token_.begin),
                      static_cast<std::uint32_t>(token_.end())};
        numbers_.clear();
        Gaps gaps;
        bool misprinted = false;
        std::size_t first_extra = 0;
        for (advance(); !token_.text.empty(); advance()) {
            const std::optional<double> number = parse_number(token_.text);
            if (!number && ends_shape(kind)) break;
            if (first_extra == 0 && is_complete(kind)) {
                if (token_.starts_line && kind != ShapeKind::polygon) break;
                first_extra = token_.begin;
            }
            if (!number) report_word(kind, std::exchange(misprinted, true));
            take_in_block_comment();
            if (!numbers_.empty()) gaps.add(text_, extent.end, token_);
            numbers_.push_back(number.value_or(HUGE_VAL));
            extent.end = static_cast<std::uint32_t>(token_.end());
        }
        if (misprinted) return;
        if (const std::size_t comma = gaps.doubtful_comma(); comma != 0) {
            report(Rule::syntax, comma, "this may be a decimal comma",
                   "write decimals with a point, as in 1.5; between two numbers put a space");
        } else if (kind == ShapeKind::polygon) {
            add_polygon(extent, gaps);
        } else if (!is_complete(kind) || first_extra != 0) {
            report(
                Rule::syntax, first_extra != 0 ? first_extra : extent.begin,
                fmt::format("a {} takes {} numbers, and this has {}", keyword(kind),
                            kind == ShapeKind::box ? box_numbers : circle_numbers, numbers_.size()),
                count_help(kind, gaps));
        } else {
            survey_.add({kind, numbers_}, extent);
        }
    }

    static std::string count_help(ShapeKind kind, const Gaps& gaps) {
        if (!gaps.has_tight_comma()) return form_help(kind);
        return form_help(kind) + "; a decimal comma is read as two numbers, so use a point";
    }

    void add_polygon(Extent extent, const Gaps& gaps) {
        const std::string help = count_help(ShapeKind::polygon, gaps);
        if (numbers_.size() <= placement_numbers) {
            report(Rule::syntax, extent.begin,
                   fmt::format("a poly takes 6 numbers before its vertices, and this has {}",
                               numbers_.size()),
                   help);
            return;
        }
        const std::size_t coordinates = numbers_.size() - placement_numbers - 1;
        if (static_cast<double>(coordinates) == 2 * numbers_[0] && coordinates % 2 == 0) {
            survey_.add({ShapeKind::polygon, std::span(numbers_).subspan(1)}, extent);
            return;
        }
        report(Rule::vertex_count, extent.begin,
               fmt::format("the count is {}, but the polygon has {}{}", numbers_[0],
                           counted(coordinates / 2, "vertex", "vertices"),
                           coordinates % 2 == 0 ? "" : " and one number left over"),
               help);
    }

    std::string_view text_;
    Survey& survey_;
    Token token_;
    std::vector<double> numbers_;
    std::vector<Flaw> misprints_;
};

}  // namespace

std::vector<Flaw> parse_shapes(std::string_view text, std::size_t begin, Survey& survey) {
    return Parser(text, begin, survey).run();
}

}  // namespace shapekit
