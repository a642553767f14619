#include "batch/cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/findings.h"
#include "base/unicode.h"
#include "batch/sweep.h"
#include "scene/overrides.h"
#include "scene/rereader.h"

namespace shapekit {
namespace {

constexpr std::string_view header_help = "the first row has a --set key for each column";

Error as_argument(Error error) {
    if (error.code == Errc::invalid_input) error.code = Errc::invalid_argument;
    return error;
}

Result<void> check_keys(const CsvRow& header, std::span<const SweepAxis> sweep,
                        const Source& source) {
    std::set<std::string_view> seen;
    for (const auto& [key, offset] : header) {
        if (!key.empty() && !seen.insert(key).second)
            return failure(
                source.finding(Rule::duplicate_key, offset, quote(key) + " has a column already"));
        if (std::ranges::find(sweep, key, &SweepAxis::key) != sweep.end())
            return failure(source.finding(Rule::duplicate_key, offset,
                                          quote(key) + " is also given by --set", "keep one"));
    }
    return {};
}

/// The cells that stand under a key. The others must be empty.
Result<CsvRow> cells_under(const CsvRow& header, CsvRow row, const Source& source) {
    const auto fault = [&](std::size_t offset, std::string message, std::string_view help) {
        return failure(source.finding(Rule::syntax, offset, std::move(message), std::string(help)));
    };
    CsvRow cells;
    for (std::size_t i = 0; i < std::max(header.size(), row.size()); ++i) {
        const bool has_key = i < header.size() && !header[i].text.empty();
        if (has_key && i >= row.size())
            return fault(row.back().offset,
                         "the row ends before the column " + quote(header[i].text),
                         "give it a value, or an empty cell to keep the scene's");
        if (i >= row.size()) break;
        if (!has_key && !row[i].text.empty())
            return fault(row[i].offset, quote(row[i].text) + " has no key above it", header_help);
        if (row[i].text.starts_with('#'))
            return fault(row[i].offset, quote(row[i].text) + " is no value", "mend its formula");
        if (has_key) cells.push_back(std::move(row[i]));
    }
    return cells;
}

/// Refuses a cell that a later column or a `--set` would leave without effect.
Result<void> check_effects(const CaseTable& table, std::span<const SweepAxis> sweep,
                           const Source& source) {
    const auto refuse = [&](const CsvCell& cell, std::size_t column, std::string_view later) {
        return failure(source.finding(Rule::bad_value, cell.offset,
                                      fmt::format("{} has no effect, since {} then replaces it",
                                                  quote(table.keys[column].text), quote(later)),
                                      "keep one of them"));
    };
    for (std::size_t i = 0; i < table.keys.size(); ++i) {
        const std::string& key = table.keys[i].text;
        const auto axis = std::ranges::find_if(
            sweep, [&](const SweepAxis& each) { return undoes(each.key, key); });
        for (const CsvRow& row : table.rows)
            if (axis != sweep.end() && !row[i].text.empty()) return refuse(row[i], i, axis->key);
        for (std::size_t later = i + 1; later < table.keys.size(); ++later) {
            if (!undoes(table.keys[later].text, key)) continue;
            for (const CsvRow& row : table.rows) {
                if (!row[i].text.empty() && !row[later].text.empty())
                    return refuse(row[i], i, table.keys[later].text);
            }
        }
    }
    return {};
}

Result<void> fill_table(CaseTable& table, std::span<const SweepAxis> sweep) {
    const Source source(table.name, table.text);
    Result<std::vector<CsvRow>> rows = read_csv(source);
    if (!rows) return rows.error();
    if (rows->size() < 2)
        return failure(source.finding(Rule::empty, 0, "the table has no cases",
                                      fmt::format("{}, and each run a row", header_help)));
    const CsvRow header = rows->front();
    if (Result<void> checked = check_keys(header, sweep, source); !checked) return checked;
    for (CsvRow& row : *rows) {
        Result<CsvRow> cells = cells_under(header, std::move(row), source);
        if (!cells) return cells.error();
        row = *std::move(cells);
    }
    table.keys = std::move(rows->front());
    rows->erase(rows->begin());
    table.rows = *std::move(rows);
    return check_effects(table, sweep, source);
}

/// Says what the scene found wrong with one cell, at that cell or else at its key.
Finding cell_fault(const Source& source, const CsvCell& key, const CsvCell& cell,
                   const Error& error) {
    const std::string label = label_of({key.text, cell.text});
    for (const Finding& found : error.findings) {
        if (found.severity != Severity::error || found.location.file != label) continue;
        const bool is_key = found.rule == Rule::unknown_key && !cell.text.starts_with('{');
        return source.finding(found.rule, (is_key ? key : cell).offset, found.message, found.help);
    }
    const auto caused = std::ranges::find(error.findings, Severity::error, &Finding::severity);
    if (caused != error.findings.end())
        return source.finding(caused->rule, cell.offset,
                              fmt::format("{}: {}", to_string(caused->location), caused->message),
                              caused->help);
    const Result<Document> value = Document::parse(cell.text, {});
    if (value && value->flaws().empty())
        return source.finding(Rule::unknown_name, key.offset, error.message);
    return source.finding(Rule::syntax, cell.offset, error.message);
}

/// Of changes that a sound scene refuses: the one that is named, or else the first that breaks it.
std::size_t change_at_fault(const SceneFile& file, std::span<const Override> changes,
                            const Error& error) {
    if (error.code == Errc::invalid_argument) return blamed_override(file, changes, error);
    std::size_t count = 1;
    while (count < changes.size() && file.build(changes.first(count))) ++count;
    return count - 1;
}

/// The key and the cell of `row` that the scene refuses, if any.
std::optional<Finding> row_fault(const SceneFile& file, SceneRereader& reader,
                                 const CaseTable& cases, std::size_t row,
                                 std::span<const Override> others, const Source& source) {
    std::vector<Override> changes = cases.overrides(row);
    const Result<Scene> scene = reader.build(file, changes);
    if (scene) return std::nullopt;
    const std::string key = changes[change_at_fault(file, changes, scene.error())].key;
    changes.insert(changes.end(), others.begin(), others.end());
    if (!others.empty() && file.build(changes)) return std::nullopt;
    const auto column = std::ranges::find(cases.keys, key, &CsvCell::text);
    const CsvCell& cell = cases.rows[row][static_cast<std::size_t>(column - cases.keys.begin())];
    Finding fault = cell_fault(source, *column, cell, scene.error());
    if (const Override longer{"bodies." + key, cell.text}; file.build({&longer, 1}))
        fault.help = fmt::format("did you mean {}?", quote(longer.key));
    return fault;
}

}  // namespace

Result<CaseTable> CaseTable::read(const std::string& path, const BatchOptions& options) {
    const Result<FileView> content =
        options.reader ? options.reader(path) : view_of(read_file(path, max_scene_bytes));
    if (!content) return as_argument(content.error());
    CaseTable table{input_name(path)};
    std::string storage;
    const Result<std::string_view> text = decode_text(content->bytes(), table.name, storage);
    if (!text) return as_argument(text.error());
    table.text = *text;
    const Result<void> filled = fill_table(table, options.sweep);
    if (!filled) return as_argument(filled.error());
    return table;
}

std::vector<Override> CaseTable::overrides(std::size_t row) const {
    std::vector<Override> changes;
    for (std::size_t i = 0; i < keys.size(); ++i)
        if (!rows[row][i].text.empty()) changes.push_back({keys[i].text, rows[row][i].text});
    return changes;
}

std::uint64_t CaseTable::value_count(std::size_t column) const {
    std::set<std::string_view> values;
    for (const CsvRow& row : rows) values.insert(row[column].text);
    return values.size();
}

Result<void> try_cases(const SceneFile& file, const std::string& name, const CaseTable& cases,
                       std::span<const Override> others) {
    if (cases.keys.empty()) return {};
    constexpr std::size_t most_faults = 20;
    const Source source(cases.name, cases.text);
    const std::uint32_t header_line = source.locate(cases.keys.front().offset).line;
    Findings faults;
    SceneRereader reader;
    for (std::size_t row = 0; row < cases.rows.size() && faults.size() < most_faults; ++row) {
        std::optional<Finding> fault = row_fault(file, reader, cases, row, others, source);
        if (!fault) continue;
        if (faults.empty() && !file.build()) return {};
        fault->message += fmt::format(" (for {})", name);
        faults.push_back(*std::move(fault));
        if (faults.back().location.line == header_line) break;  // Every row would repeat it.
    }
    return faults.empty() ? Result<void>{} : as_argument(failure(std::move(faults)));
}

}  // namespace shapekit
