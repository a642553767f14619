#include "batch/sweep.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>

#include "base/blanks.h"
#include "base/findings.h"
#include "base/words.h"
#include "geometry/elementary.h"
#include "run/recorder.h"

namespace shapekit {
namespace {

Error bad_values(std::string_view text, std::string_view why) {
    return bad_argument(fmt::format("{} {}", quote(text), why));
}

/// Where the quote at `start` is closed, or the end of `text`.
std::size_t closing_quote(std::string_view text, std::size_t start) {
    const char mark = text[start];
    for (std::size_t i = start + 1; i < text.size(); ++i) {
        if (mark == '"' ? text[i] == '\\' : text.substr(i, 2) == "''") {
            ++i;
        } else if (text[i] == mark) {
            return i;
        }
    }
    return text.size();
}

/// Cuts at each comma outside brackets and quotes; nothing if one of those is left open. The whole
/// is no YAML list, which could hold neither the glob `b?x[12]` nor the range `1: 5: 3`.
std::optional<std::vector<std::string_view>> split_terms(std::string_view text) {
    std::vector<std::string_view> terms;
    std::size_t start = 0;
    std::size_t depth = 0;
    bool starts_value = true;  // Elsewhere a quote is an ordinary character.
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (starts_value && (c == '"' || c == '\'')) i = closing_quote(text, i);
        if (c == '[' || c == '{') ++depth;
        if (i == text.size() || ((c == ']' || c == '}') && depth-- == 0)) return std::nullopt;
        if (c == ',' && depth == 0) {
            terms.push_back(without_blanks(text.substr(start, i - start)));
            start = i + 1;
        }
        if (c != ' ') starts_value = c == ',' || c == ':' || c == '[' || c == '{';
    }
    if (depth != 0) return std::nullopt;
    terms.push_back(without_blanks(text.substr(start)));
    return terms;
}

/// The numbers between colons; none if anything else is there.
std::vector<double> range_numbers(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view part : split_at(text, ':')) {
        const std::optional<double> number = parse_number(without_blanks(part));
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

/// To 14 digits of the larger end, so that 0.1:0.5:5 has 0.3 and not 0.30000000000000004.
double value_between(double from, double to, double fraction) {
    const double value = std::lerp(from, to, fraction);
    if (value == from || value == to) return value;
    const double largest = std::max(std::abs(from), std::abs(to));
    const int decimals = 13 - portable::decimal_exponent(largest);
    return parse_number(fmt::format("{:.{}f}", value, std::max(decimals, 0))).value_or(value);
}

/// Whether another value of one other axis makes the blamed one right, as `view` may `gravity`.
bool another_axis_helps(const SceneFile& file, const Variations& sweep,
                        const Variations::Choice& choice, std::size_t blamed) {
    for (std::size_t axis = 0; axis < choice.values.size(); ++axis) {
        if (axis == blamed) continue;
        Variations::Choice other = choice;
        for (const std::uint64_t sample : sweep.axes[axis].samples()) {
            other.values[axis] = sample;
            if (file.build(sweep.overrides(other))) return true;
        }
    }
    return false;
}

Error naming_scene(Error error, const std::string& name) {
    error.message = fmt::format("{}: {}", name, error.message);
    for (Finding& finding : error.findings) {
        if (finding.location.line == 0) finding.message += ", in " + name;
    }
    return error;
}

}  // namespace

Result<AxisValues::Term> AxisValues::parse_term(std::string_view text) {
    const std::vector<double> numbers = range_numbers(text);
    if (numbers.size() < 2) return Term{std::string(text)};
    if (numbers.size() != 3) return bad_values(text, "is not FROM:TO:COUNT, such as 10:30:5");
    if (!std::isfinite(numbers[0]) || !std::isfinite(numbers[1]))
        return bad_values(text, "has an end that is not finite");
    const double count = numbers[2];
    if (count < 1 || count != std::floor(count))
        return bad_values(text, "must end in how many values there are, a whole number above 0");
    return Term{.from = numbers[0],
                .to = numbers[1],
                .count = static_cast<std::uint64_t>(std::min(count, double{most_runs + 1}))};
}

Result<AxisValues> AxisValues::parse(const SweepAxis& axis) {
    const std::string text = axis.key + '=' + axis.values;
    AxisValues values;
    values.key_ = axis.key;
    const auto parts = split_terms(axis.values);
    if (!parts) return bad_values(text, "has a bracket or a quote without its partner");
    std::uint64_t end = 0;
    for (const std::string_view part : *parts) {
        if (part.empty()) return bad_values(text, "has an empty value");
        Result<Term> term = parse_term(part);
        if (!term) return term.error();
        end += term->count;
        term->end = end;
        values.terms_.push_back(*std::move(term));
    }
    return values;
}

std::string AxisValues::value(std::uint64_t index) const {
    const Term& term = *std::ranges::upper_bound(terms_, index, {}, &Term::end);
    if (!term.text.empty()) return term.text;
    const auto place = static_cast<double>(index - (term.end - term.count));
    const double fraction = place / std::max(static_cast<double>(term.count - 1), 1.0);
    return number_text(value_between(term.from, term.to, fraction) + 0.0);  // Turns -0 into 0.
}

std::vector<std::uint64_t> AxisValues::samples() const {
    std::vector<std::uint64_t> indices;
    for (const Term& term : terms_) {
        const std::uint64_t first = term.end - term.count;
        indices.push_back(first);
        if (term.count > 2) indices.push_back(first + term.count / 2);
        if (term.count > 1) indices.push_back(term.end - 1);
    }
    return indices;
}

Result<Variations> Variations::parse(std::span<const SweepAxis> sweep) {
    std::vector<AxisValues> axes;
    for (const SweepAxis& axis : sweep) {
        Result<AxisValues> values = AxisValues::parse(axis);
        if (!values) return values.error();
        if (std::ranges::find(axes, axis.key, &AxisValues::key) != axes.end())
            return bad_values(axis.key, "is set twice; join its values with commas");
        axes.push_back(*std::move(values));
    }
    return Variations{std::move(axes)};
}

std::uint64_t Variations::size() const {
    std::uint64_t size = std::min<std::uint64_t>(cases.rows.size(), most_runs + 1);
    for (const AxisValues& axis : axes) size = std::min(size * axis.size(), most_runs + 1);
    return size;
}

Variations::Choice Variations::choice(std::uint64_t variation) const {
    std::vector<std::uint64_t> indices(axes.size());
    for (std::size_t i = axes.size(); i-- > 0;) {
        indices[i] = variation % axes[i].size();
        variation /= axes[i].size();
    }
    return {std::move(indices), variation};
}

std::vector<Override> Variations::overrides(const Choice& choice) const {
    std::vector<Override> changes = cases.overrides(choice.row);
    for (std::size_t i = 0; i < axes.size(); ++i)
        changes.push_back({axes[i].key(), axes[i].value(choice.values[i])});
    return changes;
}

std::vector<std::string> Variations::values(const Choice& choice) const {
    std::vector<std::string> values;
    for (const CsvCell& cell : cases.rows[choice.row]) values.push_back(cell.text);
    for (std::size_t i = 0; i < axes.size(); ++i) values.push_back(axes[i].value(choice.values[i]));
    return values;
}

Result<void> add_axis(std::vector<SweepAxis>& sweep, std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        return bad_values(text, "is not KEY=VALUES, such as seed=1,2,3");
    sweep.push_back({std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))});
    const Result<Variations> parsed = Variations::parse(sweep);
    if (parsed) return {};
    sweep.pop_back();
    return parsed.error();
}

std::size_t blamed_override(const SceneFile& file, std::span<const Override> changes,
                            const Error& error) {
    for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
        if (error.findings.empty()) {
            // Its key led nowhere, which shows as soon as it is applied.
            const Result<Scene> partial = file.build(changes.first(i + 1));
            if (!partial && partial.error().findings.empty()) return i;
        }
        const std::string label = changes[i].key + '=' + changes[i].value;
        const auto is_in_it = [&](const Finding& finding) {
            return finding.severity == Severity::error && finding.location.file == label;
        };
        if (std::ranges::any_of(error.findings, is_in_it)) return i;
    }
    return changes.size() - 1;
}

Result<Findings> try_sweep(const SceneFile& file, const std::string& name,
                           const Variations& sweep) {
    Variations::Choice choice = sweep.choice(0);
    while (true) {
        const std::vector<Override> changes = sweep.overrides(choice);
        const Result<Scene> scene = file.build(changes);
        if (scene) return scene->findings();
        if (scene.error().code != Errc::invalid_argument) return Findings{};

        const std::size_t blamed = blamed_override(file, changes, scene.error());
        const std::size_t of_case = changes.size() - sweep.axes.size();
        if (blamed < of_case) return Findings{};
        const std::size_t axis = blamed - of_case;
        const std::vector<std::uint64_t> samples = sweep.axes[axis].samples();
        const auto next = std::ranges::upper_bound(samples, choice.values[axis]);
        if (next != samples.end()) {
            choice.values[axis] = *next;
        } else if (file.build() && !another_axis_helps(file, sweep, choice, axis)) {
            return naming_scene(scene.error(), name);
        } else {
            return Findings{};
        }
    }
}

Result<void> try_record(const SceneFile& file, const std::string& name, const Variations& sweep,
                        const RecordExpression& record) {
    Result<void> outcome;
    const auto is_taken = [&](const Variations::Choice& choice) {
        const Result<Scene> scene = file.build(sweep.overrides(choice));
        if (!scene) return false;
        outcome = check_names(record, *scene);
        return bool{outcome};
    };
    for (Variations::Choice choice = sweep.choice(0); choice.row < sweep.cases.rows.size();
         ++choice.row)
        if (is_taken(choice)) return {};
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis) {
        Variations::Choice choice = sweep.choice(0);
        for (const std::uint64_t sample : sweep.axes[axis].samples()) {
            choice.values[axis] = sample;
            if (is_taken(choice)) return {};
        }
    }
    if (outcome) return {};
    Error error = outcome.error();
    error.message = error.findings.front().message += " in " + name;
    return error;
}

}  // namespace shapekit
