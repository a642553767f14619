#include <fmt/core.h>
#include <shapekit/text.h>

#include "simulation/labels.h"
#include "simulation/print_buffer.h"
#include "simulation/report.h"

namespace shapekit::tool {
namespace {

/// JSON and JSON Lines differ only in what stands between the same objects.
struct Punctuation {
    std::string_view opening;
    std::string_view before_first_event;
    std::string_view between_events;
    std::string_view after_event;
    std::string_view before_summary;
    std::string_view before_error;
    std::string_view between_keys;
    std::string_view before_first_item;
    std::string_view between_items;
};

constexpr Punctuation document{.opening = R"({"events": [)",
                               .before_first_event = "\n  ",
                               .between_events = ",\n  ",
                               .before_summary = "],\n ",
                               .before_error = "],\n ",
                               .between_keys = ",\n ",
                               .before_first_item = "\n  ",
                               .between_items = ",\n  "};

constexpr Punctuation lines{.after_event = "\n",
                            .before_summary = R"({"event": "summary", )",
                            .before_error = R"({"event": "error", )",
                            .between_keys = ", ",
                            .between_items = ", "};

class JsonReport final : public Report {
public:
    JsonReport(const World& world, const RunFacts& facts, const Punctuation& marks)
        : world_(world), facts_(facts), marks_(marks), labels_(world, json_string) {
        write_some(marks_.opening);
    }

    void events(std::span<const Event> events) override {
        const std::string start = start_of_event(world_.step_count());
        for (const Event& event : events) {
            open_event();
            write_event(start, event);
            write_some(marks_.after_event);
        }
        out_.flush();
    }

    void breaks(std::span<const JointBreak> breaks) override {
        const std::string start = start_of_event(world_.step_count());
        for (const JointBreak& each : breaks) {
            const JointSettings& joint = world_.joint(each.joint);
            open_event();
            out_.write(start, R"(break", "joint": )", json_string(joint.name), R"(, "a": )",
                       joint.a ? json_string(world_.name(*joint.a)) : "null", R"(, "b": )",
                       json_string(world_.name(joint.b)), R"(, "point": [)", each.point.x, ", ",
                       each.point.y, R"(], "force": [)", each.force.x, ", ", each.force.y,
                       R"(], "torque": )", each.torque, "}");
            write_some(marks_.after_event);
        }
        out_.flush();
    }

    void finish(const RunEnding& ending) override {
        const auto& [tally, expectations, timing] = ending;
        out_.write(marks_.before_summary, R"("steps": )", world_.step_count());
        out_.write(R"(, "summary": {"begin": )", tally.begins);
        if (facts_.has_persist) out_.write(R"(, "persist": )", tally.persists);
        out_.write(R"(, "end": )", tally.ends);
        if (world_.joint_count() > 0) out_.write(R"(, "break": )", tally.breaks);
        out_.write(fmt::format(R"(}}, "state_hash": "{:016x}")", world_.state_hash()));
        if (facts_.emitter_count > 0) {
            out_.write(marks_.between_keys, R"("particles": {"emitted": )", world_.emitted_count(),
                       R"(, "alive": )", std::uint64_t{world_.particle_count()}, "}");
        }
        write_extremes(tally);
        if (!expectations.empty()) write_expectations(expectations);
        out_.write(marks_.between_keys, R"("bodies": [)");
        for (BodyId body = 0; body < world_.body_count(); ++body) {
            write_some(body == 0 ? marks_.before_first_item : marks_.between_items);
            write_body(body);
        }
        out_.write("]");
        if (world_.joint_count() > 0) write_joints();
        if (timing) {
            out_.write(marks_.between_keys, R"("timing": {"load_seconds": )", timing->load_seconds,
                       R"(, "step_seconds": )", timing->step_seconds, "}");
        }
        out_.write("}\n");
        out_.flush();
    }

    void abandon(std::string_view cause) override {
        out_.write(marks_.before_error, R"("error": )", json_string(cause), "}\n");
        out_.flush();
    }

private:
    void write_some(std::string_view text) {
        if (!text.empty()) out_.write(text);
    }

    void open_event() {
        write_some(has_events_ ? marks_.between_events : marks_.before_first_event);
        has_events_ = true;
    }

    std::string start_of_event(std::uint64_t step) const {
        return fmt::format(R"({{"step": {}, "time": {}, "event": ")", step,
                           static_cast<double>(step) / facts_.rate);
    }

    void write_event(std::string_view start, const Event& event) {
        out_.write(start, name_of(event.type), R"(", "a": )");
        const Kind a = labels_.write(out_, event.a, event.particle_a);
        out_.write(R"(, "b": )");
        const Kind b = labels_.write(out_, event.b, event.particle_b);
        out_.write(R"(, "pair": ")", name_of(a, b), R"(", "point": [)", event.point.x, ", ",
                   event.point.y, R"(], "normal": [)", event.normal.x, ", ", event.normal.y,
                   R"(], "depth": )", event.depth, R"(, "speed": )", event.speed,
                   R"(, "impulse": )", event.impulse);
        if (facts_.view == View::map) {
            out_.write(R"(, "elevation": )", event.elevation, R"(, "normal_up": )",
                       event.normal_up);
        }
        out_.write(event.sensor ? R"(, "sensor": true)" : R"(, "sensor": false)",
                   R"(, "shape_a": )", std::uint64_t{event.shape_a}, R"(, "shape_b": )",
                   std::uint64_t{event.shape_b}, "}");
    }

    void write_extremes(const RunTally& tally) {
        out_.write(marks_.between_keys, R"("hardest_hits": [)");
        for (const RunTally::TimedEvent& hit : tally.hardest) {
            if (&hit != tally.hardest.data()) out_.write(", ");
            write_pair(hit.step, world_.name(hit.event.a, hit.event.particle_a),
                       world_.name(hit.event.b, hit.event.particle_b));
            out_.write(R"(, "speed": )", hit.event.speed, R"(, "impulse": )", hit.event.impulse,
                       "}");
        }
        out_.write("]", marks_.between_keys, R"("deepest_overlap": )");
        if (!tally.deepest) {
            out_.write("null");
            return;
        }
        const auto& [step, overlap] = *tally.deepest;
        write_pair(step, world_.name(overlap.a), world_.name(overlap.b));
        out_.write(R"(, "depth": )", overlap.depth, "}");
    }

    void write_expectations(std::span<const ExpectationResult> results) {
        out_.write(marks_.between_keys, R"("expectations": [)");
        for (const ExpectationResult& result : results) {
            write_some(&result == results.data() ? marks_.before_first_item : marks_.between_items);
            out_.write(to_json(result, facts_.rate));
        }
        out_.write("]");
    }

    void write_joints() {
        out_.write(marks_.between_keys, R"("joints": [)");
        for (JointId id = 0; id < world_.joint_count(); ++id) {
            const JointState state = world_.joint_state(id);
            write_some(id == 0 ? marks_.before_first_item : marks_.between_items);
            out_.write(R"({"name": )", json_string(world_.joint(id).name), R"(, "force": [)",
                       state.force.x, ", ", state.force.y, R"(], "torque": )", state.torque,
                       R"(, "error": )", state.error, R"(, "broken": )",
                       state.broken ? "true" : "false", R"(, "position": )", state.position, "}");
        }
        out_.write("]");
    }

    void write_pair(std::uint64_t step, std::string_view a, std::string_view b) {
        out_.write(R"({"step": )", step, R"(, "a": )", json_string(a), R"(, "b": )",
                   json_string(b));
    }

    void write_body(BodyId body) {
        const BodyState state = world_.state(body);
        out_.write(R"({"name": )", json_string(world_.name(body)), R"(, "position": [)",
                   state.pose.position.x, ", ", state.pose.position.y, R"(], "angle": )",
                   state.pose.angle, R"(, "velocity": [)", state.velocity.x, ", ", state.velocity.y,
                   R"(], "angular_velocity": )", state.angular_velocity);
        if (facts_.view == View::map) {
            const Orientation orientation = world_.orientation(body);
            const Quaternion turn = orientation.quaternion();
            out_.write(R"(, "elevation": )", state.elevation, R"(, "climb": )", state.climb,
                       R"(, "pitch": )", orientation.pitch(), R"(, "orientation": [)", turn.w, ", ",
                       turn.x, ", ", turn.y, ", ", turn.z, "]");
        }
        out_.write(R"(, "standing": )", state.standing ? "true" : "false");
        out_.write(R"(, "asleep": )", state.asleep ? "true" : "false",
                   state.removed ? R"(, "removed": true})" : "}");
    }

    const World& world_;
    RunFacts facts_;
    Punctuation marks_;
    Labels labels_;
    PrintBuffer out_;
    bool has_events_ = false;
};

}  // namespace

std::unique_ptr<Report> json_report(const World& world, const RunFacts& facts) {
    return std::make_unique<JsonReport>(world, facts, document);
}

std::unique_ptr<Report> json_lines_report(const World& world, const RunFacts& facts) {
    return std::make_unique<JsonReport>(world, facts, lines);
}

}  // namespace shapekit::tool
