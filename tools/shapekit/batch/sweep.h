#pragma once

#include <shapekit/scene.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit::tool {

inline constexpr std::uint64_t most_runs = 1'000'000;

/// One `--set`: a key and its values. A range takes no more memory than one value.
class Axis {
public:
    /// Takes "KEY=VALUES". Fails with `Errc::invalid_argument`.
    static Result<Axis> parse(std::string_view text);

    const std::string& key() const { return key_; }
    const std::string& written() const { return written_; }  ///< The values, as they were typed.
    bool is_one_range() const { return items_.size() == 1 && items_.front().text.empty(); }

    /// Exact up to the limit on runs.
    std::uint64_t size() const { return items_.back().end; }
    std::string value(std::uint64_t index) const;

    /// Each listed value, and the ends and the middle of each range.
    std::vector<std::uint64_t> samples() const;

private:
    struct Item {
        std::string text;  ///< Empty for a range.
        double from = 0;
        double to = 0;
        std::uint64_t count = 1;
        std::uint64_t end = 0;  ///< How many values this and the earlier items have.
    };

    static Result<Item> parse_item(std::string_view text);

    std::string key_;
    std::string written_;
    std::vector<Item> items_;
};

/// Every combination of some axes' values. The last axis changes fastest.
struct Sweep {
    /// The index of a value on each axis.
    using Choice = std::vector<std::uint64_t>;

    std::vector<Axis> axes;

    /// Takes "KEY=VALUES". Gives what is wrong with it, or nothing.
    std::string add(std::string_view text);

    /// Exact up to the limit on runs.
    std::uint64_t size() const;

    Choice choice(std::uint64_t variation) const;
    std::vector<Override> overrides(std::span<const std::uint64_t> choice) const;
};

}  // namespace shapekit::tool
