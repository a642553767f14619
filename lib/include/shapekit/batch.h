#pragma once

#include <shapekit/asset.h>
#include <shapekit/export.h>
#include <shapekit/files.h>
#include <shapekit/project.h>
#include <shapekit/result.h>
#include <shapekit/world.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Many runs at once: each scene with each combination of some values, as in shapekit-batch(1).

namespace shapekit {

/// A key, as in an `Override`, and the values to try for it.
struct SweepAxis {
    std::string key;
    std::string values;  ///< YAML values and FROM:TO:COUNT ranges between commas: "1,10:30:5".

    friend bool operator==(const SweepAxis&, const SweepAxis&) = default;
};

/// Adds "KEY=VALUES" to `sweep`. Fails with `Errc::invalid_argument` if it is malformed, or if the
/// key is there already.
SHAPEKIT_API Result<void> add_axis(std::vector<SweepAxis>& sweep, std::string_view text);

/// One process's part of a batch: the runs whose number leaves `index` when divided by `count`.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
    bool under_mpirun = false;  ///< Which ends every shard once one exits with a failure.
};

/// Takes "I/N", or "auto" to go by what mpirun, Slurm or Kubernetes put in the environment. Fails
/// with `Errc::invalid_argument`.
SHAPEKIT_API Result<Shard> parse_shard(std::string_view text);

struct BatchOptions {
    std::vector<SweepAxis> sweep;  ///< The last axis changes fastest.
    Shard shard;
    int jobs = 0;  ///< Runs at a time; 0 is one a core. Rows do not change.
    Simd simd = Simd::best;
    ProjectOptions project;   ///< What the scenes' shapes are held to.
    FileReader reader;        ///< For the scenes themselves; may be empty.
    ImportOptions importing;  ///< For other tools' levels that are named in place of scenes.

    std::vector<std::string> records;  ///< Figures to take from each run, such as "ball.speed".
    /// The path of a CSV file with a run in each row, under a header of keys; may be empty. It is
    /// read as the scenes are. Each row is tried with every combination of `sweep`.
    std::string cases;
};

struct PlannedScene {
    std::string name;
    std::uint64_t digest = 0;  ///< Of all that its rows depend on; 0 without a results folder.
};

/// Which runs a batch has: each variation of its first scene, then those of the second, and so on.
struct BatchPlan {
    std::string release;  ///< Of the shapekit that made it.
    std::uint64_t shards = 1;
    std::uint64_t variations = 1;  ///< Of each scene.
    std::vector<SweepAxis> sweep;  ///< The columns of any cases come first, and have no `values`.
    std::vector<PlannedScene> scenes;
    std::vector<std::string> records;         ///< The expressions, each once.
    std::vector<std::uint64_t> value_counts;  ///< How many values each of `sweep` has.

    std::uint64_t runs() const { return scenes.size() * variations; }
    const PlannedScene& scene_of(std::uint64_t run) const { return scenes.at(run / variations); }
};

enum class RunStatus : std::uint8_t {
    passed,
    failed,  ///< An expectation was not met.
    error,   ///< The scene or a value is at fault, or the run could not go on.
};

/// "passed", "failed" or "error".
[[nodiscard]] SHAPEKIT_API std::string_view name(RunStatus status);

/// What came of one run.
struct BatchRow {
    std::uint64_t run = 0;
    std::vector<std::string>
        values;  ///< One for each axis, as YAML; empty for a case's empty cell.
    RunStatus status = RunStatus::error;

    // Unless the status is `error`.
    std::uint64_t state_hash = 0;
    std::uint64_t begins = 0;
    std::uint64_t ends = 0;
    std::string expectations;  ///< A JSON list of each one's `to_json`; empty if there are none.

    // Unless it passed without a warning.
    std::string message;  ///< A line for each fault, fit for a terminal.
    std::string repeat;   ///< The `shapekit simulate` command that repeats it, for a POSIX shell.

    std::optional<std::uint64_t> breaks;  ///< Of joints. Unset after an error, or without joints.

    /// One for each of the plan's. Unset after an error, and where it never happened.
    std::vector<std::optional<double>> records;
};

/// Which of `records` is `expression`, spaces and quotes apart. Fails with `Errc::invalid_argument`
/// and a finding if none is, or if it is malformed.
[[nodiscard]] SHAPEKIT_API Result<std::size_t> find_record(std::span<const std::string> records,
                                                           std::string_view expression);

/// What makes one run better than another.
struct Ranking {
    std::string expression;
    bool greatest = false;  ///< Whether the greatest value is the best, or else the least.
};

/// Takes "min:EXPR" or "max:EXPR". Fails with `Errc::invalid_argument`.
[[nodiscard]] SHAPEKIT_API Result<Ranking> parse_ranking(std::string_view text);

/// Keeps the `count` best of the rows that it is given, by the record of that index. It takes only
/// runs that passed and have a value; of equal ones, the earlier run is the better.
class SHAPEKIT_API BestRows {
public:
    BestRows(std::size_t record, bool greatest, std::size_t count = 1)
        : record_(record), greatest_(greatest), count_(count) {}

    void add(const BatchRow& row);

    /// The best first.
    [[nodiscard]] std::vector<BatchRow> rows() const;

private:
    std::size_t record_;
    bool greatest_;
    std::size_t count_;
    std::vector<BatchRow> rows_;
};

/// One of a row's `values` as JSON. What is no number, boolean, null, [list] or {map} is a string.
[[nodiscard]] SHAPEKIT_API std::string value_json(std::string_view value);

/// Counts of the runs of one shard.
struct BatchProgress {
    std::uint64_t total = 0;
    std::uint64_t kept = 0;      ///< Found in the results folder.
    std::uint64_t finished = 0;  ///< Those, and the runs done since, handed over or not.
};

/// Some scenes, read once, and the runs to make of them. Memory does not grow with the runs.
///
///     Result<SceneBatch> batch = SceneBatch::read({"levels"}, {.sweep = {{"seed", "1:9:9"}}});
///     Result<void> ran = batch->run([](std::span<const BatchRow> rows) { return use(rows); });
class SHAPEKIT_API SceneBatch {
public:
    /// Is given the next rows, in order, on the thread that called `run`: about ten times a second
    /// or more, even if there are none. Gives whether to go on. What it throws is passed on.
    using Observer = std::function<bool(std::span<const BatchRow> rows)>;

    /// Each path is a scene or a folder to search. A fault of one scene or value is left to its
    /// rows. Fails with `Errc::io` if a path cannot be read or has no scene, with a `limit` finding
    /// beyond a million runs, and with `Errc::invalid_argument` for an option that is at fault,
    /// such as a key none of whose values a scene takes, a cell of the cases or a record.
    [[nodiscard]] static Result<SceneBatch> read(const std::vector<std::string>& paths,
                                                 const BatchOptions& options = {});

    SceneBatch(SceneBatch&& other) noexcept;
    SceneBatch& operator=(SceneBatch&& other) noexcept;
    ~SceneBatch();

    /// The scenes' warnings, each once.
    const Findings& findings() const;

    /// Every file that a run may depend on. It loads them all to find out.
    [[nodiscard]] std::vector<std::string> files() const;

    /// Makes `run` keep each row in `folder` as it finishes, and take those that are there in place
    /// of doing them again; see shapekit-results(5). Call it at most once. Gives warnings. Fails if
    /// the folder holds another sweep, if one of its files is an input, or if another process is
    /// using it for anything but another shard. Within one process, give it to one batch at a time.
    Result<std::vector<std::string>> keep_in(const std::string& folder);

    const BatchPlan& plan() const;
    BatchProgress progress() const;

    /// Does the shard's runs. If `observer` says to stop, those in progress are dropped at their
    /// next step. Fails with `Errc::io` if rows cannot be kept. With more jobs than cores, it
    /// raises oneTBB's limit on threads until it returns.
    Result<void> run(const Observer& observer);

    /// After `run`, waits until no other shard is at work in the folder, or until `go_on`, which is
    /// asked four times a second, gives false.
    void wait_for_other_shards(const std::function<bool()>& go_on);

private:
    struct Impl;
    explicit SceneBatch(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

/// Rows by run number. They lie in temporary files, so memory does not grow with them, and a call
/// fails with `Errc::io` if those cannot be used.
class SHAPEKIT_API BatchResults {
public:
    /// With no rows yet.
    explicit BatchResults(BatchPlan plan);

    /// Joins what every shard has kept in `folder`, which is not written to and may be in use.
    /// Fails with `Errc::io` if it has no results, and with a finding if its plan is damaged or too
    /// new.
    [[nodiscard]] static Result<BatchResults> read(const std::string& folder);

    BatchResults(BatchResults&& other) noexcept;
    BatchResults& operator=(BatchResults&& other) noexcept;
    ~BatchResults();

    const BatchPlan& plan() const;

    /// A run keeps its first row. Throws `std::out_of_range` if the plan has no such run.
    Result<void> add(const BatchRow& row);

    /// Nothing if the run is missing.
    Result<std::optional<BatchRow>> find(std::uint64_t run) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
