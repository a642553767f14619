#include <shapekit/query_input.h>
#include <shapekit/text.h>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "collide_report.h"
#include "command.h"
#include "inputs.h"
#include "output.h"

namespace shapekit::tool {
namespace {

using Numbers = std::vector<double>;

/// An option whose value is from `least` to `most` numbers, with commas between them.
Option numbers_option(std::string name, const std::string& form, std::size_t least,
                      std::size_t most, std::vector<Numbers>& values, std::string help) {
    const auto take = [=, &values](const std::string& value) -> std::string {
        Numbers numbers;
        for (const std::string_view part : split_at(value, ',')) {
            std::string word(part);
            word.erase(0, word.find_first_not_of(' '));
            const std::optional<double> number = parse_number(word);
            if (!number) return fmt::format("{} is not {}", quote(value), form);
            if (!(std::abs(*number) <= 1e9))
                return fmt::format("{} is not a finite number within 1e9", quote(word));
            numbers.push_back(*number);
        }
        if (numbers.size() < least || numbers.size() > most)
            return fmt::format("{} is not {}", quote(value), form);
        numbers.resize(most);
        values.push_back(numbers);
        return {};
    };
    return {std::move(name), form, std::move(help), take};
}

PairAnswer answer_for(const Query::Side& a, const Query::Side& b, std::optional<Vec2> move) {
    return {a.name, b.name, collide(a.shape, a.pose, b.shape, b.pose), move,
            move ? first_impact(a.shape, a.pose, *move, b.shape, b.pose) : std::nullopt};
}

/// Runs `work`, and adds the time it took to `seconds`.
auto timed(double& seconds, auto work) {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

class Collide final : public Command {
public:
    About about() const override {
        return {"collide",
                "Say whether, where and how deeply shapes collide",
                {"shapekit collide crate.shape ball.shape --at 0,0 --at 0.8,0",
                 "shapekit collide ball.shape wall.shape --at -5,0 --move 10,0",
                 "shapekit collide level.scene.yaml --expect apart",
                 "shapekit collide level.scene.yaml --ray 0,10,0,-20 --format json",
                 "shapekit collide --queries pairs.jsonl"}};
    }

    void describe(Options& options) override {
        options.arguments("FILE", paths_, "Two or more shape files, or one scene").required = false;
        options
            .add(numbers_option("--at", "X,Y[,ANGLE]", 2, 3, poses_,
                                "The nth poses the nth file; the angle is in radians"))
            .repeats = true;
        options.texts("--body", "NAME", bodies_, "The nth takes one body of the nth file");
        options.add(numbers_option("--move", "DX,DY", 2, 2, move_,
                                   "Also find where the first file, moving so, meets the second"));
        options.add(numbers_option("--ray", "X,Y,DX,DY", 4, 4, ray_,
                                   "Find the first hit between (X, Y) and (X + DX, Y + DY)"));
        options.text("--queries", "FILE", queries_, "Answer a pair a line, in JSON Lines");
        options.flag("--all", all_, "In a scene, also list filtered pairs and static ones");
        options.choice("--expect", expect_collision_, {{"apart", false}, {"colliding", true}},
                       "Exit with 1 unless nothing collides, or unless something does");
        options.choice("--format", json_, {{"text", false}, {"json", true}}, "How to print it");
        options.flag("--timing", timing_, "Add the seconds spent loading and colliding");
        options.threads(threads_);
        describe_imports(options, importing_);
        flags_.describe(options);
    }

    Exit run() override {
        if (const std::string fault = usage_fault(); !fault.empty())
            return usage_error(fault, "see 'shapekit collide --help'");
        if (!queries_.empty()) return run_queries();

        std::vector<FileColliders> files;
        for (std::size_t i = 0; i < paths_.size(); ++i) {
            Result<FileColliders> file = timed(load_seconds_, [&] { return load(i); });
            if (!file) return fail(file.error());
            report(file->findings);
            if (file->is_scene && paths_.size() > 1)
                return usage_error(
                    fmt::format("{} is a scene, which is collided alone", paths_[i]));
            files.push_back(std::move(*file));
        }
        if (!ray_.empty()) return run_ray(files[0].bodies);
        if (files.size() > 1) return run_files(files);
        if (!files[0].is_scene && files[0].bodies.colliders.size() == 1)
            return usage_error("there is only one body", "give a second file, a scene or --ray");
        return run_bodies(files[0].bodies);
    }

private:
    void say(std::string_view text) {
        listener_.tell([&] { print(text); });
    }

    std::string usage_fault() const {
        if (!queries_.empty()) {
            const bool alone = paths_.empty() && poses_.empty() && bodies_.empty() &&
                               move_.empty() && ray_.empty();
            return alone ? "" : "--queries takes its shapes, poses and moves from its own file";
        }
        if (paths_.empty()) return "no file was given";
        if (std::ranges::count(paths_, "-") > 1) return "only one file can be -, which is stdin";
        if (poses_.size() > paths_.size() || bodies_.size() > paths_.size())
            return fmt::format("there are more {} than files",
                               poses_.size() > paths_.size() ? "--at" : "--body");
        if (!ray_.empty() && (paths_.size() != 1 || !move_.empty()))
            return "--ray takes one file, and no --move";
        if (!move_.empty() && paths_.size() < 2) return "--move needs two shape files";
        return {};
    }

    Result<FileColliders> load(std::size_t i) {
        Result<std::string> content = read_input(paths_[i]);
        if (!content) return content.error();
        const Result<CheckOptions> check = flags_.projects().check_options(paths_[i]);
        if (!check) return check.error();
        ColliderOptions options{.load = {.check = *check, .importing = importing_},
                                .as_one = paths_.size() > 1,
                                .pairs = all_ ? PairChoice::all : PairChoice::interacting};
        // Beside another tool's file, the options for such files are meant for that one.
        const bool is_native = format_of(*content, paths_[i]).native;
        has_import_ = has_import_ || !is_native;
        if (is_native && (has_import_ || i + 1 < paths_.size()))
            options.load.importing = {.solid = importing_.solid};
        if (i < poses_.size()) options.at = {{poses_[i][0], poses_[i][1]}, poses_[i][2]};
        if (i < bodies_.size()) options.load.body = bodies_[i];
        return read_colliders(*std::move(content), input_name(paths_[i]), options);
    }

    Exit run_files(std::span<const FileColliders> files) {
        std::vector<Query::Side> sides;
        for (const FileColliders& file : files) {
            if (file.y_axis != files[0].y_axis)
                return usage_error(
                    fmt::format("y points one way in {} and the other in {}; choose with --y-axis",
                                input_name(paths_[0]), input_name(paths_[sides.size()])));
            const Collider& whole = file.bodies.colliders[0];
            sides.push_back({file.bodies.names[0], whole.shape, whole.pose});
        }
        for (std::size_t a = 0; a < sides.size(); ++a) {
            std::optional<Vec2> move;
            if (a == 0 && !move_.empty()) move = {move_[0][0], move_[0][1]};
            for (std::size_t b = a + 1; b < sides.size(); ++b)
                print_pair(timed(seconds_, [&] { return answer_for(sides[a], sides[b], move); }));
        }
        return finish_pairs();
    }

    Exit run_bodies(SceneColliders& bodies) {
        bodies.options.threads = threads_;
        const CollidingPairs found =
            timed(seconds_, [&] { return colliding_pairs(bodies.colliders, bodies.options); });
        for (const CollidingPair& pair : found.pairs)
            print_pair({bodies.names[pair.a], bodies.names[pair.b], found.collision_of(pair)});
        if (!json_)
            say(fmt::format("{} among {}\n", counted(found.pairs.size(), "colliding pair"),
                            counted(bodies.names.size(), "body", "bodies")));
        return finish_pairs();
    }

    Exit run_ray(const SceneColliders& bodies) {
        const Numbers& ray = ray_[0];
        const std::optional<ColliderHit> found = timed(seconds_, [&] {
            return first_hit(bodies.colliders, {ray[0], ray[1]}, {ray[2], ray[3]});
        });
        const std::optional<RayHit> first = found ? std::optional(found->hit) : std::nullopt;
        const std::string name = found ? bodies.names[found->collider] : "";
        if (first) first_meeting_ = "the ray hits " + quote(name);
        say(json_ ? "{\"hit\": " + ray_json(name, first) : ray_text(name, first));
        return finish();
    }

    Exit run_queries() {
        const Result<std::string> content = read_input(queries_);
        if (!content) return fail(content.error());
        const Result<CheckOptions> check = flags_.projects().check_options(queries_);
        if (!check) return fail(check.error());
        bool sound = true;
        double answering = 0;
        const auto take = [&](const Result<Query>& query, const Location& place) {
            sound = timed(answering, [&] { return answer_query(query, place); }) && sound;
            return !listener_.is_gone() || expect_collision_;
        };
        const Result<void> read = timed(load_seconds_, [&] {
            return read_queries(*content, input_name(queries_), *check, take);
        });
        if (!read) return fail(read.error());
        load_seconds_ -= answering;
        if (timing_) note(timing_text());
        return sound ? verdict() : Exit::at_fault;
    }

    /// A line that is at fault gets an answer too, so that answers stay in step with queries.
    bool answer_query(const Result<Query>& query, const Location& place) {
        if (!query) {
            fail(query.error());
            say(fmt::format("{{\"error\": {}}}\n", json_string(query.error().message)));
            return false;
        }
        report(query->findings);
        const PairAnswer answer =
            timed(seconds_, [&] { return answer_for(query->a, query->b, query->move); });
        if (answer.meets() && first_meeting_.empty())
            first_meeting_ = fmt::format("the pair at {} collides", to_string(place));
        say(pair_json(answer) + '\n');
        return true;
    }

    void print_pair(const PairAnswer& answer) {
        if (answer.meets() && first_meeting_.empty())
            first_meeting_ = fmt::format("{} and {} collide", quote(answer.a), quote(answer.b));
        if (json_) say(pairs_ == 0 ? "{\"pairs\": [\n  " : ",\n  ");
        say(json_ ? pair_json(answer) : pair_text(answer));
        ++pairs_;
    }

    Exit finish_pairs() {
        if (json_) say(pairs_ == 0 ? "{\"pairs\": []" : "]");
        return finish();
    }

    std::string timing_text() const {
        return fmt::format("loading took {:.6f} s and colliding {:.6f} s", load_seconds_, seconds_);
    }

    Exit finish() {
        if (timing_ && json_)
            say(fmt::format(R"(, "timing": {{"load_seconds": {}, "collide_seconds": {}}})",
                            load_seconds_, seconds_));
        if (timing_ && !json_) say(timing_text() + '\n');
        if (json_) say("}\n");
        return verdict();
    }

    Exit verdict() const {
        if (!expect_collision_ || *expect_collision_ != first_meeting_.empty()) return Exit::done;
        return fail({Errc::invalid_input, *expect_collision_
                                              ? "expected colliding, but nothing collides"
                                              : "expected apart, but " + first_meeting_});
    }

    std::vector<std::string> paths_;
    std::vector<Numbers> poses_;
    std::vector<std::string> bodies_;
    std::vector<Numbers> move_;  ///< One at most, like the next.
    std::vector<Numbers> ray_;
    std::string queries_;
    bool all_ = false;
    std::optional<bool> expect_collision_;
    bool json_ = false;
    bool timing_ = false;
    int threads_ = 0;
    ImportOptions importing_;
    bool has_import_ = false;  ///< Among the files so far.
    ShapeFlags flags_;

    std::size_t pairs_ = 0;      ///< Printed so far.
    std::string first_meeting_;  ///< In words; empty while nothing collides.
    Listener listener_;
    double load_seconds_ = 0;
    double seconds_ = 0;
};

}  // namespace

std::unique_ptr<Command> collide_command() { return std::make_unique<Collide>(); }

}  // namespace shapekit::tool
