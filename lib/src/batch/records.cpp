#include "batch/records.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "base/findings.h"
#include "base/hash.h"
#include "base/words.h"
#include "batch/sweep.h"

namespace shapekit {
namespace {

using Fields = std::vector<std::string>;

constexpr std::string_view plan_magic = "shapekit-results ";
constexpr std::uint64_t plan_version = 2;
constexpr std::size_t checksum_size = 16;

constexpr std::array<std::string_view, 3> status_names{"passed", "failed", "error"};

constexpr std::string_view escaped_bytes = "\\\t\n\r";
constexpr std::string_view escape_letters = "\\tnr";

std::string hex_digits(std::uint64_t number) { return fmt::format("{:016x}", number); }

std::string checksum_of(std::string_view text) {
    return hex_digits(hash_bytes(std::as_bytes(std::span{text})));
}

std::optional<std::uint64_t> field_number(std::string_view text, int base = 10) {
    std::uint64_t number = 0;
    const char* end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base);
    return error == std::errc{} && stop == end ? std::optional{number} : std::nullopt;
}

std::string record_line(const Fields& fields) {
    std::string body;
    for (const std::string& field : fields) {
        body += '\t';
        for (const char c : field) {
            const std::size_t escape = escaped_bytes.find(c);
            if (escape != std::string_view::npos) body += '\\';
            body += escape == std::string_view::npos ? c : escape_letters[escape];
        }
    }
    return checksum_of(body) + body + '\n';
}

/// None if the checksum is wrong.
Fields record_fields(std::string_view line) {
    if (line.size() <= checksum_size || line[checksum_size] != '\t') return {};
    const std::string_view body = line.substr(checksum_size);
    if (!line.starts_with(checksum_of(body))) return {};
    Fields fields;
    for (std::size_t i = 0; i < body.size(); ++i) {
        if (body[i] == '\t') {
            fields.emplace_back();
        } else if (body[i] != '\\') {
            fields.back() += body[i];
        } else {
            const std::size_t escape = ++i < body.size() ? escape_letters.find(body[i]) : 0;
            if (escape == std::string_view::npos) return {};
            fields.back() += escaped_bytes[escape];
        }
    }
    return fields;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// Adds a record to the plan. False if it is none of a plan's.
bool read_plan_record(BatchPlan& plan, const Fields& fields) {
    if (fields.size() == 3 && fields[0] == "set") {
        const Result<AxisValues> values = AxisValues::parse({fields[1], fields[2]});
        plan.sweep.push_back({fields[1], fields[2]});
        plan.value_counts.push_back(values ? values->size() : 1);
        return true;
    }
    if (fields.size() == 3 && fields[0] == "column") {
        plan.sweep.push_back({fields[1]});
        plan.value_counts.push_back(field_number(fields[2]).value_or(0));
        return plan.value_counts.back() > 0;
    }
    if (fields.size() == 2 && fields[0] == "record") {
        plan.records.push_back(fields[1]);
        return true;
    }
    if (fields.size() != 3 || fields[0] != "scene") return false;
    const std::optional<std::uint64_t> digest = field_number(fields[1], 16);
    if (digest) plan.scenes.push_back({fields[2], *digest});
    return digest.has_value();
}

/// Reads the record that closes a plan. False if it is none, or the plan is out of bounds.
bool read_plan_ending(BatchPlan& plan, const Fields& fields) {
    if (fields.size() != 5 || fields[0] != "batch") return false;
    plan.release = fields[1];
    plan.shards = field_number(fields[2]).value_or(0);
    plan.variations = field_number(fields[3]).value_or(0);
    return field_number(fields[4]) == plan.scenes.size() && !plan.scenes.empty() &&
           plan.shards > 0 && plan.shards <= most_runs && plan.variations > 0 &&
           plan.variations <= most_runs / plan.scenes.size();
}

}  // namespace

std::string_view name(RunStatus status) {
    return status_names.at(static_cast<std::size_t>(status));
}

std::string plan_text(const BatchPlan& plan) {
    const auto is_column = [](const SweepAxis& axis) { return axis.values.empty(); };
    const bool fits_first = plan.records.empty() && std::ranges::none_of(plan.sweep, is_column);
    std::string text = fmt::format("{}{}\n", plan_magic, fits_first ? 1 : plan_version);
    for (std::size_t i = 0; i < plan.sweep.size(); ++i) {
        const SweepAxis& axis = plan.sweep[i];
        text += is_column(axis)
                    ? record_line({"column", axis.key, std::to_string(plan.value_counts.at(i))})
                    : record_line({"set", axis.key, axis.values});
    }
    for (const std::string& expression : plan.records) text += record_line({"record", expression});
    for (const PlannedScene& scene : plan.scenes)
        text += record_line({"scene", hex_digits(scene.digest), scene.name});
    return text +
           record_line({"batch", plan.release, std::to_string(plan.shards),
                        std::to_string(plan.variations), std::to_string(plan.scenes.size())});
}

Result<BatchPlan> parse_plan(std::string_view text, const std::string& path) {
    const auto damaged = [&](std::uint32_t line) {
        return failure(error_at(Rule::corrupt, {path, line}, "the plan of the batch is damaged",
                                "delete this file and repeat the batch; finished runs are kept"));
    };
    const std::string_view first = take_line(text);
    if (!first.starts_with(plan_magic)) return damaged(1);
    const std::uint64_t version = field_number(first.substr(plan_magic.size())).value_or(0);
    if (version == 0) return damaged(1);
    if (version > plan_version) {
        return failure(
            error_at(Rule::unsupported, {path, 1},
                     fmt::format("the results are of version {}, and this shapekit reads up to {}",
                                 version, plan_version),
                     "use a later shapekit"));
    }
    BatchPlan plan;
    for (std::uint32_t line = 2;; ++line) {
        const Fields fields = record_fields(take_line(text));
        if (read_plan_record(plan, fields)) continue;
        if (read_plan_ending(plan, fields) && text.empty()) return plan;
        return damaged(line);
    }
}

std::string row_line(const BatchPlan& plan, const BatchRow& row) {
    Fields fields{hex_digits(plan.scene_of(row.run).digest),
                  std::to_string(row.run % plan.variations),
                  std::string(name(row.status)),
                  row.status == RunStatus::error ? "" : hex_digits(row.state_hash),
                  std::to_string(row.begins),
                  std::to_string(row.ends) + (row.breaks ? fmt::format(" {}", *row.breaks) : ""),
                  row.expectations,
                  row.message,
                  row.repeat};
    fields.insert(fields.end(), row.values.begin(), row.values.end());
    for (const std::optional<double>& value : row.records)
        fields.push_back(value ? number_text(*value) : "");
    return record_line(fields);
}

std::optional<StoredRow> parse_row(const BatchPlan& plan, std::string_view line) {
    constexpr std::ptrdiff_t fixed_fields = 9;
    Fields fields = record_fields(line);
    const std::ptrdiff_t first_record = fixed_fields + std::ssize(plan.sweep);
    if (std::ssize(fields) != first_record + std::ssize(plan.records)) return std::nullopt;
    std::vector<std::optional<double>> records;
    std::transform(fields.begin() + first_record, fields.end(), std::back_inserter(records),
                   parse_number);
    const auto digest = field_number(fields[0], 16);
    const auto variation = field_number(fields[1]);
    const auto status = std::ranges::find(status_names, fields[2]) - status_names.begin();
    const auto hash = fields[3].empty() ? 0 : field_number(fields[3], 16);
    const auto begins = field_number(fields[4]);
    const std::size_t space = fields[5].find(' ');
    const auto ends = field_number(fields[5].substr(0, space));
    const bool has_joints = space != std::string::npos;
    const auto breaks = has_joints ? field_number(fields[5].substr(space + 1)) : std::nullopt;
    if (has_joints && !breaks) return std::nullopt;
    if (!digest || !variation || status == std::ssize(status_names) || !hash || !begins || !ends)
        return std::nullopt;
    return StoredRow{
        *digest, *variation,
        BatchRow{.values = {fields.begin() + fixed_fields, fields.begin() + first_record},
                 .status = static_cast<RunStatus>(status),
                 .state_hash = *hash,
                 .begins = *begins,
                 .ends = *ends,
                 .expectations = std::move(fields[6]),
                 .message = std::move(fields[7]),
                 .repeat = std::move(fields[8]),
                 .breaks = breaks,
                 .records = std::move(records)}};
}

}  // namespace shapekit
