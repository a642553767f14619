#include <algorithm>
#include <random>
#include <set>

#include "cli/batching.h"

namespace shapekit::test {

TEST_CASE("fifty kills lose no finished run and repeat none", "[batch]") {
    const BatchFolder site;
    const std::string sweep = "a.scene.yaml --set bodies.ball.velocity.x=2:30:600 ";
    const std::string whole = site.batch(sweep).out;
    std::mt19937 random(7);
    double longest = 0.01;  // Follows the machine, so that kills fall before and among the runs.
    Lines kept;
    for (int kills = 0; kills < 50;) {
        const double seconds = std::uniform_real_distribution(0.001, longest)(random);
        const Outcome cut =
            site.shell(fmt::format("timeout --foreground --preserve-status -s KILL {:.4f} "
                                   "shapekit batch {} --format jsonl --out out --jobs {}",
                                   seconds, sweep, 1 + random() % 3));
        const Lines now = lines_in(site.report().out);
        const std::set<std::string> lines(now.begin(), now.end());
        const auto is_kept = [&](const std::string& line) { return lines.contains(line); };
        REQUIRE(lines.size() == now.size());
        REQUIRE(std::ranges::all_of(kept, is_kept));
        REQUIRE(std::ranges::all_of(lines_in(cut.out.substr(0, cut.out.rfind('\n') + 1)), is_kept));
        longest = std::max(0.002, longest * (now.size() == kept.size() ? 1.3 : 0.8));
        kept = now;
        if (cut.code == 137) {
            ++kills;
            continue;
        }
        CAPTURE(cut.code, cut.err);
        REQUIRE((cut.out == whole));
        std::filesystem::remove_all(site.path("out"));
        kept.clear();
    }
    CHECK((site.batch(sweep + "--out out").out == whole));
    CHECK((site.report().out == whole));
    CHECK(site.shell("sort out/*.rows | uniq -d").out.empty());
}

TEST_CASE("a torn or damaged row is done again", "[batch]") {
    const BatchFolder site;
    const std::string whole = site.batch(speeds + "--jobs 1 --out out").out;
    std::string rows = site.read("out/shard-0-of-1.rows");
    rows.replace(rows.find("failed"), 6, "passed");
    site.write("out/shard-0-of-1.rows", rows.substr(0, rows.size() - 2));
    CHECK(contains(site.report().err, "2 of 15 runs are missing: 0, 14"));
    CHECK(site.batch(speeds + "--out out").err == "Kept 13 of 15 runs from out.\n");
    CHECK(site.report().out == whole);
}

TEST_CASE("runs are done again when anything that they depend on changes", "[batch]") {
    const std::string head = std::string("\x18\x66\x5c\x4c\x02\0\0\0\x01\0\0\0", 12);
    const auto [file, content] =
        GENERATE_COPY(table<std::string, std::string>({{"a.scene.yaml", launch + "seed: 2\n"},
                                                       {"ball.shape", "circle 0.6 0 0\n"},
                                                       {"other.shape", "circle 0.6 0 0\n"},
                                                       {"other.shape", "circle"},
                                                       {"table.bin", head + "\xfe"},
                                                       {"shapekit.yaml", "y_axis: down\n"}}));
    const BatchFolder site;
    site.write("a.scene.yaml", launch + "filters: {doll: {file: table.bin}}\n");
    site.write("other.shape", "circle 0.4 0 0\n");
    site.write("table.bin", head + "\xff");
    const std::string sweep = "a.scene.yaml --set shapes.ball=ball.shape,other.shape ";
    CHECK(site.batch(sweep + "--out out").code == 0);
    CHECK(contains(site.batch(sweep + "--out out").err, "Kept 2"));
    CHECK(site.batch(sweep + "--out out --max-vertices 4").err.empty());

    CAPTURE(file);
    site.write(file, content);
    CHECK(site.batch(sweep + "--out out --shard 0/2").err.empty());
    CHECK(contains(site.report().err, "1 of 2 runs is missing: 1"));
    CHECK(site.batch(sweep + "--out out").out == site.batch(sweep).out);
}

TEST_CASE("what a scene loads counts even if it only loads with the sweep's values", "[batch]") {
    const BatchFolder site;
    site.write("a.scene.yaml", "version: 9\nshapes: {a: ball.shape}\nbodies: [{shape: a}]");
    CHECK(site.batch("a.scene.yaml --set version=1 --out out").code == 0);
    site.write("ball.shape", "circle 2 0 0");
    CHECK(!contains(site.batch("a.scene.yaml --set version=1 --out out").err, "Kept"));
}

TEST_CASE("no file of the folder may be an input", "[batch]") {
    const std::string output = GENERATE("batch.plan", "batch.lock", "shard-0-of-1.rows");
    const std::string input =
        GENERATE("a.scene.yaml", "ball.shape", "other.shape", "shapekit.yaml");
    const BatchFolder site;
    site.write("other.shape", "circle 0.4 0 0\n");
    site.write("shapekit.yaml", "y_axis: up\n");
    const std::string before = site.read(input);
    CHECK(site.shell(fmt::format("mkdir out; ln {} out/{}", input, output)).code == 0);
    const Outcome outcome = site.batch("a.scene.yaml --set shapes.ball=other.shape --out out");
    CHECK(outcome.code == 2);
    CHECK(contains(outcome.err, fmt::format("out/{} would replace the input", output)));
    CHECK(site.read(input) == before);
}

TEST_CASE("a closed stdout is a failed write, and no file takes its place", "[batch]") {
    const BatchFolder site;
    CHECK(site.batch("a.scene.yaml --out out >&-").code == 2);
    CHECK(site.read("out/batch.lock").empty());
}

TEST_CASE("a map's tileset is among what a run depends on", "[batch]") {
    const BatchFolder site;
    const auto set_radius = [&](int radius) {
        site.write("set.tsx", fmt::format(R"(<tileset name="set" tilewidth="8" tileheight="8">
<tile id="0"><objectgroup><object id="1" width="{0}" height="{0}"><ellipse/></object></objectgroup>
</tile></tileset>)",
                                          2 * radius));
    };
    site.write("map.tmx", R"(<map orientation="orthogonal" width="1" height="1" tilewidth="8"
tileheight="8"><tileset firstgid="1" source="set.tsx"/><layer name="ground" width="1" height="1">
<data encoding="csv">1</data></layer></map>)");
    const std::string words = "a.scene.yaml --set shapes.ball=map.tmx --set 'expect=[]' --out out";
    set_radius(1);
    CHECK(site.batch(words).code == 0);
    CHECK(contains(site.batch(words).err, "Kept 1"));
    set_radius(2);
    const Outcome changed = site.batch(words);
    CHECK(changed.code == 0);
    CHECK(!contains(changed.err, "Kept"));
}

TEST_CASE("a new scene costs only its own runs, and another sweep is refused", "[batch]") {
    const BatchFolder site;
    CHECK(site.batch(". --set seed=1,2 --out out").code == 0);
    site.write("0.scene.yaml", launch);
    const Outcome more = site.batch(". --set seed=1,2 --out out");
    CHECK(more.err == "Kept 2 of 4 runs from out.\n");
    CHECK(more.out == site.batch(". --set seed=1,2").out);

    site.write("z.yaml", launch);
    for (const std::string words : {". --set seed=1,3", ".", "z.yaml --set seed=1,2"}) {
        const Outcome other = site.batch(words + " --out out");
        CHECK(other.code == 2);
        CHECK(contains(other.err, "out holds the results of "));
    }
    CHECK(site.report().out == more.out);
}

TEST_CASE("a folder of version 1 stays readable, and a later or damaged one is named", "[batch]") {
    const BatchFolder site;
    const std::string plan =
        "shapekit-results 1\n"
        "b7570352805a8e7d\tset\tsteps\t1,\"a\\\\\\\\b\"\n"
        "71ec67c836dcd25f\tscene\t436c9c01889a0a8c\ta.yaml\n"
        "85eb6590da3e1211\tbatch\t0.1.0\t1\t2\t1\n";
    site.write("out/batch.plan", plan);
    site.write(
        "out/shard-0-of-1.rows",
        "a5cded272ea1d510\t436c9c01889a0a8c\t0\tpassed\t0000000000000000\t0\t0\t\t\t\t1\n"
        "d585b1cf02cb6069\t436c9c01889a0a8c\t1\terror\t\t0\t0\t\tsteps=\"a\\\\\\\\b\": error: "
        "'steps' is 'a\\\\b', but must be a whole number, 0 or more [bad-value]\tshapekit simulate "
        "a.yaml --set 'steps=\"a\\\\\\\\b\"'\t\"a\\\\\\\\b\"\n");
    CHECK(site.report().out ==
          "{\"run\": 0, \"scene\": \"a.yaml\", \"set\": {\"steps\": 1}, \"status\": \"passed\", "
          "\"state_hash\": \"0000000000000000\", \"summary\": {\"begin\": 0, \"end\": 0}}\n"
          "{\"run\": 1, \"scene\": \"a.yaml\", \"set\": {\"steps\": \"a\\\\b\"}, \"status\": "
          "\"error\", \"state_hash\": null, \"summary\": null, \"message\": "
          "\"steps=\\\"a\\\\\\\\b\\\": error: 'steps' is 'a\\\\b', but must be a whole number, 0 "
          "or more [bad-value]\", \"repeat\": \"shapekit simulate a.yaml --set "
          "'steps=\\\"a\\\\\\\\b\\\"'\"}\n");
    site.write("out/batch.plan", "shapekit-results 3\n");
    CHECK(contains(site.report().err, "[unsupported]"));
    CHECK(contains(site.batch("a.scene.yaml --out out").err, "[unsupported]"));
    for (std::size_t size = 0; size + 1 < plan.size(); size += 23) {
        site.write("out/batch.plan", plan.substr(0, size));
        CHECK(contains(site.report().err, "[corrupt]"));
    }
}

TEST_CASE("a folder takes one batch at a time, and all its shards", "[batch]") {
    const std::string words = GENERATE("--shard 0/1", "--shard 1/2", "--set seed=1");
    const std::string second = fmt::format("shapekit batch {} {}", BatchFolder::endless, words);
    const Outcome outcome = BatchFolder().meanwhile("", second);
    CHECK(outcome.code == 2);
    CHECK(contains(outcome.err, "out is in use by another batch"));
    if (words == "--shard 1/2") CHECK(BatchFolder().meanwhile("--shard 0/2", second).code == 0);
}

TEST_CASE("Ctrl-C stops a long run and keeps what finished after it", "[batch][posix]") {
    const BatchFolder site;
    CHECK(site.meanwhile("", "kill -INT $!; wait $!").code == 130);
    CHECK(contains(site.read("first"), "of 4 runs; the same command carries on"));
    CHECK(column(site.report(), "/run").at(0) == 1);
}

TEST_CASE("a full disk is an error, after which the batch carries on", "[batch]") {
    const BatchFolder site;
    const std::string whole = site.batch(speeds).out;
    const Outcome full =
        site.shell("shapekit batch " + speeds + "--out out >/dev/null", {.file_bytes = 1500});
    CHECK(full.code == 2);
    CHECK(contains(full.err, "cannot write out/shard-0-of-1.rows: "));
    const Outcome again = site.batch(speeds + "--out out");
    CHECK(again.err.starts_with("Kept "));
    CHECK(again.out == whole);
    CHECK(site.report().out == whole);
    CHECK(site.batch(speeds + ">/dev/full").code == 2);
    CHECK(site.batch(speeds + "--out ball.shape").code == 2);
}

}  // namespace shapekit::test
