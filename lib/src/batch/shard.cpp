#include <fmt/core.h>
#include <shapekit/batch.h>
#include <shapekit/text.h>

#include <cstdlib>
#include <optional>

#include "base/findings.h"
#include "base/words.h"
#include "batch/sweep.h"

namespace shapekit {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool is_set(const char* name) { return !variable(name).empty(); }

Result<std::uint64_t> whole_variable(const char* name) {
    if (!is_set(name)) return bad_argument(fmt::format("{} is not set", name));
    const std::int64_t value = parse_integer(variable(name)).value_or(-1);
    if (value >= 0) return static_cast<std::uint64_t>(value);
    return bad_argument(fmt::format("{} is {}, not a whole number", name, quote(variable(name))));
}

Result<Shard> shard_from(const char* index_name, const char* count_name) {
    const Result<std::uint64_t> index = whole_variable(index_name);
    if (!index) return index.error();
    const Result<std::uint64_t> count = whole_variable(count_name);
    if (!count) return count.error();
    if (*index < *count) return Shard{*index, *count};
    return bad_argument(
        fmt::format("{} is {}, which is not below {}, {}", index_name, *index, count_name, *count));
}

/// Slurm does not tell a task the other indices, so they must be evenly spaced.
Result<Shard> array_task() {
    const Result<std::uint64_t> id = whole_variable("SLURM_ARRAY_TASK_ID");
    const Result<std::uint64_t> least = whole_variable("SLURM_ARRAY_TASK_MIN");
    const Result<std::uint64_t> most = whole_variable("SLURM_ARRAY_TASK_MAX");
    const Result<std::uint64_t> count = whole_variable("SLURM_ARRAY_TASK_COUNT");
    for (const Result<std::uint64_t>* each : {&id, &least, &most, &count}) {
        if (!*each) return each->error();
    }
    if (*count > 0 && *least <= *id && *id <= *most) {
        const std::uint64_t span = *most - *least;
        const std::uint64_t step = *count > 1 && span >= *count ? span / (*count - 1) : 1;
        if (step * (*count - 1) == span && (*id - *least) % step == 0)
            return Shard{(*id - *least) / step, *count};
    }
    return bad_argument(
        fmt::format("the job array's {} indices from {} to {} are not evenly spaced; use a range, "
                    "or --shard \"$SLURM_ARRAY_TASK_ID/N\"",
                    *count, *least, *most));
}

/// One of many jobs that are started apart.
Result<Shard> job_of_many() {
    if (is_set("SLURM_ARRAY_TASK_ID")) return array_task();
    if (!is_set("JOB_COMPLETION_INDEX")) return Shard{};
    if (is_set("JOB_COMPLETIONS")) return shard_from("JOB_COMPLETION_INDEX", "JOB_COMPLETIONS");
    return bad_argument(
        "Kubernetes gives a pod its index but not the count; set JOB_COMPLETIONS in the "
        "container's env to the job's completions");
}

/// A batch script and salloc's shell have a task number and count too, but are only one process.
bool is_lone_slurm_process() {
    constexpr std::int64_t first_special_step = 0xffff'fff0;
    if (!is_set("SLURM_JOB_ID") || parse_integer(variable("SLURM_PROCID")).value_or(0) != 0)
        return false;
    if (!is_set("SLURM_STEP_ID")) return !is_set("SLURM_STEP_NUM_TASKS");
    const std::int64_t step = parse_integer(variable("SLURM_STEP_ID")).value_or(0);
    return step < 0 || step >= first_special_step;
}

/// One of the processes of a job. Under Slurm, mpirun's processes inherit its daemons' variables.
Result<Shard> process_of_job() {
    if (is_set("OMPI_COMM_WORLD_RANK"))
        return shard_from("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE");
    if (!is_set("SLURM_PROCID") || is_lone_slurm_process()) return Shard{};
    return shard_from("SLURM_PROCID",
                      is_set("SLURM_STEP_NUM_TASKS") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS");
}

Result<Shard> shard_from_launcher() {
    if (!is_set("OMPI_COMM_WORLD_RANK") && !is_set("SLURM_JOB_ID") && !is_set("SLURM_PROCID") &&
        !is_set("SLURM_ARRAY_TASK_ID") && !is_set("JOB_COMPLETION_INDEX")) {
        return bad_argument(
            "'auto' finds no sign of mpirun, Slurm or a Kubernetes indexed job; give I/N, such as "
            "0/4");
    }
    const Result<Shard> job = job_of_many();
    if (!job) return job.error();
    const Result<Shard> process = process_of_job();
    if (!process) return process.error();
    if (job->count > most_runs / process->count)
        return bad_argument("the launcher has more than 1 million shards");
    return Shard{job->index * process->count + process->index, job->count * process->count,
                 is_set("OMPI_COMM_WORLD_RANK")};
}

}  // namespace

Result<Shard> parse_shard(std::string_view text) {
    if (equal_ignoring_case(text, "auto")) return shard_from_launcher();
    const std::size_t slash = text.find('/');
    const std::int64_t index = parse_integer(text.substr(0, slash)).value_or(-1);
    const std::int64_t count =
        slash == std::string_view::npos ? 0 : parse_integer(text.substr(slash + 1)).value_or(0);
    if (index < 0 || count < 1 || count > std::int64_t{most_runs}) {
        return bad_argument(fmt::format("{} is neither auto nor I/N, such as 0/4, with N up to {}",
                                        quote(text), most_runs));
    }
    if (index >= count) {
        return bad_argument(
            fmt::format("shards count from 0, so the last of {0} is {1}/{0}", count, count - 1));
    }
    return Shard{static_cast<std::uint64_t>(index), static_cast<std::uint64_t>(count)};
}

}  // namespace shapekit
