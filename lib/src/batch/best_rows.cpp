#include <fmt/core.h>
#include <shapekit/batch.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/findings.h"
#include "base/words.h"
#include "run/record_expression.h"

namespace shapekit {
namespace {

/// Whether one row ranks before another. Both have the record.
auto ranks_before(std::size_t record, bool greatest) {
    return [=](const BatchRow& a, const BatchRow& b) {
        if (a.records[record] == b.records[record]) return a.run < b.run;
        return (a.records[record] > b.records[record]) == greatest;
    };
}

}  // namespace

Result<std::size_t> find_record(std::span<const std::string> records, std::string_view expression) {
    const Result<RecordExpression> wanted = RecordExpression::parse(expression);
    if (!wanted) return wanted.error();
    for (std::size_t i = 0; i < records.size(); ++i) {
        const Result<RecordExpression> record = RecordExpression::parse(records[i]);
        if (record && record->means_same(*wanted)) return i;
    }
    const std::vector<std::string_view> known(records.begin(), records.end());
    return wanted->fault(Rule::unknown_name, 0, "the batch did not record this",
                         fmt::format("it has {}; give it this --record, and run it again",
                                     known.empty() ? "no records" : listed(known, "and")));
}

Result<Ranking> parse_ranking(std::string_view text) {
    const std::string way = lower_case(text.substr(0, 4));
    if (way != "min:" && way != "max:")
        return bad_argument(quote(text) +
                            " is neither min:EXPR nor max:EXPR, such as min:touch(ball,pig).time");
    return Ranking{std::string(without_blanks(text.substr(4))), way == "max:"};
}

// The rows are a heap, with the worst on top.
void BestRows::add(const BatchRow& row) {
    if (row.status != RunStatus::passed || !row.records.at(record_)) return;
    const auto order = ranks_before(record_, greatest_);
    rows_.push_back(row);
    std::ranges::push_heap(rows_, order);
    if (rows_.size() <= count_) return;
    std::ranges::pop_heap(rows_, order);
    rows_.pop_back();
}

std::vector<BatchRow> BestRows::rows() const {
    std::vector<BatchRow> sorted = rows_;
    std::ranges::sort_heap(sorted, ranks_before(record_, greatest_));
    return sorted;
}

}  // namespace shapekit
