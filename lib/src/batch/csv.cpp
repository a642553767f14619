#include "batch/csv.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/findings.h"
#include "base/words.h"

namespace shapekit {
namespace {

constexpr std::string_view line_ends = "\r\n";

class CsvScanner {
public:
    explicit CsvScanner(const Source& source) : source_(source), text_(source.text()) {
        while (at_ < text_.size() && line().find_first_not_of(" \t") >= line().find('#'))
            at_ += line().size() + 1;  // A comment or an empty line above the header.
        at_ = std::min(at_, text_.size());
        const std::string_view first = line();
        const std::size_t found = first.find_first_of(",;\t");
        if (found != std::string_view::npos) separator_ = first[found];
        if (first.size() == 5 && first.starts_with("sep=")) {
            separator_ = first.back();
            at_ += first.size();
        }
    }

    char separator() const { return separator_; }

    Result<std::vector<CsvRow>> rows() {
        std::vector<CsvRow> rows;
        for (CsvRow row; at_ <= text_.size(); ++at_) {
            Result<CsvCell> next = cell();
            if (!next) return next.error();
            row.push_back(*std::move(next));
            if (peek() == separator_) continue;
            if (std::ranges::any_of(row, [](const CsvCell& each) { return !each.text.empty(); }))
                rows.push_back(row);
            row.clear();
        }
        return rows;
    }

private:
    std::string_view line() const {
        return text_.substr(at_, text_.find_first_of(line_ends, at_) - at_);
    }
    char peek() const { return at_ < text_.size() ? text_[at_] : '\n'; }
    bool is_at_line_end() const { return line_ends.find(peek()) != std::string_view::npos; }

    void skip_blanks() {
        while (peek() != separator_ && (peek() == ' ' || peek() == '\t')) ++at_;
    }

    Result<CsvCell> cell() {
        skip_blanks();
        const std::size_t start = at_;
        if (peek() == '"') return quoted_cell();
        const bool has_brackets = peek() == '[' || peek() == '{';
        for (int depth = 0; !is_at_line_end() && (depth > 0 || peek() != separator_); ++at_) {
            if (has_brackets && (peek() == '[' || peek() == '{')) ++depth;
            if (peek() == ']' || peek() == '}') --depth;
        }
        return CsvCell{std::string(without_blanks(text_.substr(start, at_ - start))), start};
    }

    Result<CsvCell> quoted_cell() {
        const std::size_t start = at_;
        std::string text;
        while (peek() == '"') {
            if (at_ != start) text += '"';
            const std::size_t close = text_.find('"', at_ + 1);
            if (close == std::string_view::npos)
                return failure(source_.finding(Rule::syntax, start, "this quote is not closed"));
            text += text_.substr(at_ + 1, close - at_ - 1);
            at_ = close + 1;
        }
        skip_blanks();
        if (peek() == separator_ || is_at_line_end())
            return CsvCell{std::string(without_blanks(text)), start};
        return failure(source_.finding(Rule::syntax, at_, "the cell goes on after its last quote",
                                       "inside a quoted cell, write each quote twice"));
    }

    const Source& source_;
    std::string_view text_;
    std::size_t at_ = 0;
    char separator_ =
        '\t';  ///< For one column, in which a spreadsheet leaves a decimal comma bare.
};

/// The one comma or point in a number.
struct DecimalMark {
    char mark = 0;           ///< 0 for what is no such number.
    bool may_group = false;  ///< Whether it could part thousands, as in 1,500.
};

DecimalMark decimal_mark_of(std::string text) {
    const std::size_t at = text.find_first_of(",.");
    if (at == std::string::npos) return {};
    const char mark = std::exchange(text[at], '.');
    if (!parse_number(text)) return {};
    const std::size_t first = text.find_first_of("0123456789");
    const bool ends_in_three =
        text.size() == at + 4 && text.find_first_not_of("0123456789", at + 1) == std::string::npos;
    return {mark, ends_in_three && first < at && at - first <= 3 && text[first] != '0'};
}

/// The marks that the table is known to use for decimals: by its other numbers, or else by what a
/// spreadsheet that has this separator would write.
std::string decimal_marks_in(const std::vector<CsvRow>& rows, char separator) {
    std::string marks;
    for (const CsvRow& row : rows) {
        for (const CsvCell& cell : row) {
            const auto [mark, may_group] = decimal_mark_of(cell.text);
            if (mark != 0 && !may_group && marks.find(mark) == std::string::npos) marks += mark;
        }
    }
    if (!marks.empty()) return marks;
    return separator == ';' ? "," : ".";
}

Result<void> use_decimal_points(std::vector<CsvRow>& rows, char separator, const Source& source) {
    const std::string marks = decimal_marks_in(rows, separator);
    for (CsvRow& row : rows) {
        for (auto& [text, offset] : row) {
            const auto [mark, may_group] = decimal_mark_of(text);
            if (may_group && marks != std::string(1, mark)) {
                std::string whole = text;
                std::erase(whole, mark);
                return failure(source.finding(
                    Rule::bad_value, offset,
                    fmt::format("{} may have three decimals, or mean {}", quote(text), whole),
                    fmt::format("write {}0 or {}", text, whole)));
            }
            if (mark == ',') std::ranges::replace(text, ',', '.');
        }
    }
    return {};
}

}  // namespace

Result<std::vector<CsvRow>> read_csv(const Source& source) {
    CsvScanner scanner(source);
    Result<std::vector<CsvRow>> rows = scanner.rows();
    if (!rows) return rows;
    const Result<void> settled = use_decimal_points(*rows, scanner.separator(), source);
    if (!settled) return settled.error();
    return rows;
}

}  // namespace shapekit
