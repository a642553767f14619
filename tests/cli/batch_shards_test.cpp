#include "cli/batching.h"
#include "support/skip.h"

namespace shapekit::test {

TEST_CASE("shards join into the same rows, in every format", "[batch]") {
    const BatchFolder site;
    CHECK(site.report().code == 2);
    CHECK(column(site.batch(speeds + "--shard 2/3 --out out"), "/run").dump() == "[2,5,8,11,14]");
    const Outcome part = site.report();
    CHECK(part.code == 1);
    CHECK(rows_of(part).size() == 5);
    CHECK(contains(part.err,
                   "10 of 15 runs are missing: 0-1, 3-4, 6-7, 9-10, 12-13 (in shards 0-1 of 3)"));

    CHECK(site.batch(speeds + "--shard 0/2 --out out").err == "Kept 3 of 8 runs from out.\n");
    CHECK(site.batch(speeds + "--shard 1/2 --out out").err == "Kept 2 of 7 runs from out.\n");
    CHECK(site.batch(speeds + "--shard 20/30 --out out").code == 0);
    for (const std::string format : {"text", "jsonl", "csv", "junit"}) {
        const Outcome whole =
            site.shell(fmt::format("shapekit batch {}--format {}", speeds, format));
        const Outcome joined = site.shell("shapekit report out --format " + format);
        CHECK(joined.out == whole.out);
        CHECK(joined.err == whole.err);
        CHECK(joined.code == 1);
    }
}

TEST_CASE("--shard auto reads each launcher's variables", "[batch]") {
    const auto array = [](int id, int least, int most, int count) {
        return fmt::format(
            "SLURM_JOB_ID=9 SLURM_ARRAY_TASK_ID={} SLURM_ARRAY_TASK_MIN={} SLURM_ARRAY_TASK_MAX={} "
            "SLURM_ARRAY_TASK_COUNT={} ",
            id, least, most, count);
    };
    const std::string script = "SLURM_JOB_ID=9 SLURM_PROCID=0 SLURM_NTASKS=4 ";
    const std::string srun = script + "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 ";
    const std::string mpirun = "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=3 ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {mpirun, "shard-2-of-3"},
        {srun + mpirun, "shard-2-of-3"},
        {script, "shard-0-of-1"},
        {script + "SLURM_STEP_ID=4294967290", "shard-0-of-1"},
        {srun, "shard-0-of-2"},
        {"SLURM_PROCID=1 SLURM_NTASKS=3", "shard-1-of-3"},
        {array(5, 5, 5, 1), "shard-0-of-1"},
        {script + array(1, 1, 4, 4), "shard-0-of-4"},
        {array(16, 10, 19, 4), "shard-2-of-4"},
        {array(2, 1, 3, 3) + srun + "SLURM_PROCID=1", "shard-3-of-6"},
        {array(1, 0, 1, 2) + mpirun, "shard-5-of-6"},
        {"JOB_COMPLETION_INDEX=3 JOB_COMPLETIONS=5", "shard-3-of-5"},
        {array(1, 1, 8, 3), "not evenly spaced"},
        {"JOB_COMPLETION_INDEX=3", "set JOB_COMPLETIONS"},
        {"JOB_COMPLETION_INDEX=3 JOB_COMPLETIONS=3", "not below JOB_COMPLETIONS"},
        {"OMPI_COMM_WORLD_RANK=x", "OMPI_COMM_WORLD_RANK is 'x'"}};
    for (const auto& [variables, expected] : cases) {
        const Outcome outcome = BatchFolder().shell(
            variables + " shapekit batch a.scene.yaml --shard auto --out out && ls out");
        CAPTURE(variables, outcome.out, outcome.err);
        CHECK(contains(outcome.code == 0 ? outcome.out : outcome.err, expected));
    }
}

TEST_CASE("mpirun gives the same rows, though a shard fails early", "[batch][may-skip]") {
    // mpirun listens on every interface, so it gets a network that has only loopback.
    const std::string mpirun =
        "unshare --map-root-user --net sh -c 'PATH=$PATH:/usr/sbin; ip link set lo up && exec "
        "\"$@\"' "
        "- mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo ";
    const BatchFolder site;
    if (site.shell(mpirun + "--version").code != 0) {
        skip_without("Open MPI, iproute2 and a network namespace");
        return;
    }
    const std::string sweep = speeds + "--set steps=60,20000,61 ";
    const Outcome ranks =
        site.shell(mpirun + "-n 3 shapekit batch --shard auto --out out " + sweep);
    CAPTURE(ranks.err);
    CHECK(ranks.code == 1);
    CHECK(site.has("out/shard-2-of-3.rows"));
    CHECK(site.report().out == site.batch(sweep).out);
}

}  // namespace shapekit::test
