#include "row_printers.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <stdexcept>

#include "junit.h"
#include "output.h"

namespace shapekit::tool {
namespace {

/// The scene and its values, as in "a.scene.yaml seed=1".
std::string title_of(const BatchPlan& plan, const BatchRow& row) {
    std::string title = plan.scene_of(row.run).name;
    for (std::size_t i = 0; i < row.values.size(); ++i)
        if (!row.values[i].empty())
            title += fmt::format(" {}={}", plan.sweep[i].key, row.values[i]);
    return title;
}

/// The lines of a row's message, and then the command that repeats it. None without a message.
std::vector<std::string> details_of(const BatchRow& row) {
    if (row.message.empty()) return {};
    std::vector<std::string> lines;
    for (const std::string_view line : split_at(row.message, '\n')) lines.emplace_back(line);
    lines.push_back("repeat: " + row.repeat);
    return lines;
}

/// The state hash in hexadecimal; empty after an error.
std::string hash_of(const BatchRow& row) {
    return row.status == RunStatus::error ? "" : fmt::format("{:016x}", row.state_hash);
}

/// Exact, or `null` where there is no value.
std::string record_text(const std::optional<double>& value, std::string_view null) {
    return value ? number_text(*value + 0.0) : std::string(null);
}

class TextPrinter final : public RowPrinter {
public:
    explicit TextPrinter(const BatchPlan& plan)
        : plan_(plan),
          run_width_(std::max<std::size_t>(3, fmt::formatted_size("{}", plan.runs() - 1))) {
        std::string header =
            fmt::format("{:>{}}  status  {:<16}  ", "run", run_width_, "state hash");
        for (std::size_t i = 0; i < plan.records.size(); ++i)
            header += record_cell(i, terminal_text(plan.records[i]));
        print(styled(header + "scene", TextStyle::bold) + "\n");
    }

    void row(const BatchRow& row) override {
        const TextStyle colour =
            row.status == RunStatus::passed ? TextStyle::green : TextStyle::red;
        std::string records;
        for (std::size_t i = 0; i < row.records.size(); ++i) {
            const std::optional<double>& value = row.records[i];
            records += record_cell(i, value ? fmt::format("{:.6g}", *value + 0.0) : "-");
        }
        print(fmt::format("{:>{}}  {}  {:<16}  {}{}\n", row.run, run_width_,
                          styled(fmt::format("{:<6}", name(row.status)), colour), hash_of(row),
                          records, terminal_text(title_of(plan_, row))));
        for (const std::string& line : details_of(row))
            print(fmt::format("{:{}}  {}\n", "", run_width_, terminal_text(line)));
    }

    void finish(const RowCounts& counts) override {
        flush_output();
        std::string text =
            fmt::format("{}: {} passed", counted(counts.total, "run"), counts.passed());
        if (counts.failed > 0) text += fmt::format(", {} failed", counts.failed);
        if (counts.errors > 0) text += ", " + counted(counts.errors, "error");
        note(text + ".");
    }

private:
    std::string record_cell(std::size_t record, std::string_view text) const {
        constexpr std::size_t longest_number = 12;
        return fmt::format("{:>{}}  ", text,
                           std::max(plan_.records[record].size(), longest_number));
    }

    const BatchPlan& plan_;
    std::size_t run_width_;
};

class JsonLinesPrinter final : public RowPrinter {
public:
    explicit JsonLinesPrinter(const BatchPlan& plan) : plan_(plan) {}

    void row(const BatchRow& row) override {
        std::string line = fmt::format(R"({{"run": {}, "scene": {}, "set": {{)", row.run,
                                       json_string(plan_.scene_of(row.run).name));
        for (std::size_t i = 0; i < row.values.size(); ++i) {
            line += fmt::format("{}{}: {}", i == 0 ? "" : ", ", json_string(plan_.sweep[i].key),
                                value_json(row.values[i]));
        }
        line += fmt::format(R"(}}, "status": "{}", )", name(row.status));
        if (row.status == RunStatus::error) {
            line += R"("state_hash": null, "summary": null)";
        } else {
            line += fmt::format(R"("state_hash": {}, "summary": {{"begin": {}, "end": {}{}}})",
                                json_string(hash_of(row)), row.begins, row.ends,
                                row.breaks ? fmt::format(R"(, "break": {})", *row.breaks) : "");
        }
        for (std::size_t i = 0; i < row.records.size(); ++i) {
            line += fmt::format("{}{}: {}", i == 0 ? R"(, "record": {)" : ", ",
                                json_string(plan_.records[i]), record_text(row.records[i], "null"));
        }
        if (!row.records.empty()) line += '}';
        if (!row.expectations.empty()) line += R"(, "expectations": )" + row.expectations;
        if (!row.message.empty()) {
            line += fmt::format(R"(, "message": {}, "repeat": {})", json_string(row.message),
                                json_string(row.repeat));
        }
        print(line + "}\n");
    }

private:
    const BatchPlan& plan_;
};

/// A number is left bare, since a negative one is no formula.
std::string value_field(const std::string& value) {
    const std::string json = value_json(value);
    return json.find_first_of("-0123456789") == 0 ? json : csv_field(value);
}

class CsvPrinter final : public RowPrinter {
public:
    explicit CsvPrinter(const BatchPlan& plan) : plan_(plan) {
        print("run,scene,");
        for (const SweepAxis& set : plan.sweep) print(csv_field(set.key) + ",");
        print("status,state_hash,begin,end,message,repeat");
        for (const std::string& expression : plan.records) print("," + csv_field(expression));
        print("\n");
    }

    void row(const BatchRow& row) override {
        std::string line = fmt::format("{},{},", row.run, csv_field(plan_.scene_of(row.run).name));
        for (const std::string& value : row.values) line += value_field(value) + ",";
        const std::string counts =
            row.status == RunStatus::error ? "," : fmt::format("{},{}", row.begins, row.ends);
        line += fmt::format("{},{},{},{},{}", name(row.status), hash_of(row), counts,
                            csv_field(row.message), csv_field(row.repeat));
        for (const std::optional<double>& value : row.records) line += "," + record_text(value, "");
        print(line + "\n");
    }

private:
    const BatchPlan& plan_;
};

std::string case_of(const BatchPlan& plan, const BatchRow& row) {
    JunitCase test{.command = "batch",
                   .name = title_of(plan, row),
                   .file = plan.scene_of(row.run).name,
                   .lines = details_of(row)};
    if (row.status != RunStatus::passed) {
        test.outcome =
            row.status == RunStatus::failed ? JunitOutcome::failure : JunitOutcome::error;
        test.message = test.lines.front();
    }
    for (std::size_t i = 0; i < row.records.size(); ++i)
        test.lines.push_back(plan.records[i] + " = " + record_text(row.records[i], "null"));
    return junit_case(test);
}

/// The counts come first in the file, so the rows wait on disk for them.
class JunitPrinter final : public RowPrinter {
public:
    explicit JunitPrinter(const BatchPlan& plan) : rows_(plan) {}

    void row(const BatchRow& row) override {
        if (const Result<void> added = rows_.add(row); !added)
            throw std::runtime_error(added.error().message);
        counts_.add(row);
    }

    void finish(const RowCounts& /*counts*/) override {
        print(junit_opening("batch", counts_.total, counts_.failed, counts_.errors));
        for (std::uint64_t run = 0; run < rows_.plan().runs(); ++run) {
            const Result<std::optional<BatchRow>> found = rows_.find(run);
            if (!found) throw std::runtime_error(found.error().message);
            if (const std::optional<BatchRow>& row = *found) print(case_of(rows_.plan(), *row));
        }
        print(junit_closing);
    }

private:
    BatchResults rows_;
    RowCounts counts_;
};

template <class Printer>
std::unique_ptr<RowPrinter> make_printer(const BatchPlan& plan) {
    return std::make_unique<Printer>(plan);
}

}  // namespace

void describe_format(Options& options, MakePrinter& make) {
    make = make_printer<TextPrinter>;
    options.choice("--format", make,
                   {{"text", make_printer<TextPrinter>},
                    {"jsonl", make_printer<JsonLinesPrinter>},
                    {"csv", make_printer<CsvPrinter>},
                    {"junit", make_printer<JunitPrinter>}},
                   "How to print the runs");
}

}  // namespace shapekit::tool
