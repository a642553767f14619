#pragma once

#include <shapekit/batch.h>
#include <shapekit/scene.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "batch/cases.h"
#include "run/record_expression.h"

namespace shapekit {

inline constexpr std::uint64_t most_runs = 1'000'000;

/// The values of a `SweepAxis`, by number. A range takes no more memory than one value.
class AxisValues {
public:
    /// Fails with `Errc::invalid_argument`.
    static Result<AxisValues> parse(const SweepAxis& axis);

    const std::string& key() const { return key_; }
    bool is_one_range() const { return terms_.size() == 1 && terms_.front().text.empty(); }

    /// Exact up to the limit on runs.
    std::uint64_t size() const { return terms_.back().end; }
    std::string value(std::uint64_t index) const;

    /// Each listed value, and the ends and the middle of each range.
    std::vector<std::uint64_t> samples() const;

private:
    /// What stands between two commas: a value or a range.
    struct Term {
        std::string text;  ///< Empty for a range.
        double from = 0;
        double to = 0;
        std::uint64_t count = 1;
        std::uint64_t end = 0;  ///< How many values this and the earlier terms have.
    };

    static Result<Term> parse_term(std::string_view text);

    std::string key_;
    std::vector<Term> terms_;
};

/// Each case with every combination of some axes' values. The last axis changes fastest.
struct Variations {
    struct Choice {
        std::vector<std::uint64_t> values;  ///< The index of one on each axis.
        std::uint64_t row = 0;              ///< Of the cases.
    };

    std::vector<AxisValues> axes;
    CaseTable cases;

    /// Fails with `Errc::invalid_argument`.
    static Result<Variations> parse(std::span<const SweepAxis> sweep);

    /// Exact up to the limit on runs.
    std::uint64_t size() const;

    Choice choice(std::uint64_t variation) const;
    std::vector<Override> overrides(const Choice& choice) const;

    /// As a row has them: one for each column of the cases, and then for each axis.
    std::vector<std::string> values(const Choice& choice) const;
};

/// Which of `changes` an `Errc::invalid_argument` from building with them is about.
std::size_t blamed_override(const SceneFile& file, std::span<const Override> changes,
                            const Error& error);

/// Builds a few variations, to catch a mistyped key before any run. Fails with
/// `Errc::invalid_argument` if a sound scene takes none of some key's values; a fault of the scene
/// or of some values is left to their runs. Gives the scene's warnings.
Result<Findings> try_sweep(const SceneFile& file, const std::string& name, const Variations& sweep);

/// Fails as `check_names` does, unless some variation has what `record` names, or none can be
/// built.
Result<void> try_record(const SceneFile& file, const std::string& name, const Variations& sweep,
                        const RecordExpression& record);

}  // namespace shapekit
