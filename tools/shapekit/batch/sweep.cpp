#include "batch/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.h"
#include "base/words.h"
#include "batch/values.h"

namespace shapekit::tool {
namespace {

Error bad_values(std::string_view text, std::string_view why) {
    return {Errc::invalid_argument, fmt::format("{} {}", quote(text), why)};
}

/// The numbers between colons; none if anything else is there.
std::vector<double> range_numbers(std::string_view text) {
    std::vector<double> numbers;
    const auto parts = split_values(text, ':');
    if (!parts) return {};
    for (const std::string_view part : *parts) {
        const std::optional<double> number = parse_number(part);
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
    const int decimals = 13 - static_cast<int>(std::floor(std::log10(largest)));
    return parse_number(fmt::format("{:.{}f}", value, std::max(decimals, 0))).value_or(value);
}

}  // namespace

Result<Axis::Item> Axis::parse_item(std::string_view text) {
    const std::vector<double> numbers = range_numbers(text);
    if (numbers.size() < 2) return Item{std::string(text)};
    if (numbers.size() != 3) return bad_values(text, "is not FROM:TO:COUNT, such as 10:30:5");
    if (!std::isfinite(numbers[0]) || !std::isfinite(numbers[1]))
        return bad_values(text, "has an end that is not finite");
    const double count = numbers[2];
    if (count < 1 || count != std::floor(count))
        return bad_values(text, "must end in how many values there are, a whole number above 0");
    return Item{.from = numbers[0],
                .to = numbers[1],
                .count = static_cast<std::uint64_t>(std::min(count, double{most_runs + 1}))};
}

Result<Axis> Axis::parse(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        return bad_values(text, "is not KEY=VALUES, such as seed=1,2,3");
    Axis axis;
    axis.key_ = text.substr(0, equals);
    axis.written_ = text.substr(equals + 1);
    const auto parts = split_values(axis.written_, ',');
    if (!parts) return bad_values(text, "has a bracket or a quote without its partner");
    std::uint64_t end = 0;
    for (const std::string_view part : *parts) {
        if (part.empty()) return bad_values(text, "has an empty value");
        Result<Item> item = parse_item(part);
        if (!item) return item.error();
        end += item->count;
        item->end = end;
        axis.items_.push_back(*std::move(item));
    }
    return axis;
}

std::string Axis::value(std::uint64_t index) const {
    const Item& item = *std::ranges::upper_bound(items_, index, {}, &Item::end);
    if (!item.text.empty()) return item.text;
    const auto place = static_cast<double>(index - (item.end - item.count));
    const double fraction = place / std::max(static_cast<double>(item.count - 1), 1.0);
    return number_text(value_between(item.from, item.to, fraction) + 0.0);  // Turns -0 into 0.
}

std::vector<std::uint64_t> Axis::samples() const {
    std::vector<std::uint64_t> indices;
    for (const Item& item : items_) {
        const std::uint64_t first = item.end - item.count;
        indices.push_back(first);
        if (item.count > 2) indices.push_back(first + item.count / 2);
        if (item.count > 1) indices.push_back(item.end - 1);
    }
    return indices;
}

std::string Sweep::add(std::string_view text) {
    Result<Axis> axis = Axis::parse(text);
    if (!axis) return axis.error().message;
    if (std::ranges::find(axes, axis->key(), &Axis::key) != axes.end())
        return fmt::format("{} is set twice; join its values with commas", quote(axis->key()));
    axes.push_back(*std::move(axis));
    return {};
}

std::uint64_t Sweep::size() const {
    std::uint64_t size = 1;
    for (const Axis& axis : axes) size = std::min(size * axis.size(), most_runs + 1);
    return size;
}

Sweep::Choice Sweep::choice(std::uint64_t variation) const {
    Choice indices(axes.size());
    for (std::size_t i = axes.size(); i-- > 0;) {
        indices[i] = variation % axes[i].size();
        variation /= axes[i].size();
    }
    return indices;
}

std::vector<Override> Sweep::overrides(std::span<const std::uint64_t> choice) const {
    std::vector<Override> changes;
    changes.reserve(axes.size());
    for (std::size_t i = 0; i < axes.size(); ++i)
        changes.push_back({axes[i].key(), axes[i].value(choice[i])});
    return changes;
}

}  // namespace shapekit::tool
