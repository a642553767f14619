#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>

#include "output.h"
#include "simulation/labels.h"
#include "simulation/report.h"

namespace shapekit::tool {
namespace {

/// Three decimals in at most nine characters, or else an exponent.
std::string figure(double value) {
    if (std::abs(value) < 0.0005) return "0.000";
    if (std::abs(value) < 9999) return fmt::format("{:.3f}", value);
    return std::abs(value) < 999'999 ? fmt::format("{:.1f}", value) : fmt::format("{:.2e}", value);
}

/// Bodies or joints of one sort, with the names of the first few.
class Roll {
public:
    void add(std::string_view name) {
        if (++count_ <= shown) names_ += (count_ > 1 ? ", " : "") + terminal_text(name);
    }

    std::string line(std::string_view title) const {
        if (count_ == 0) return {};
        const std::string more = count_ > shown ? fmt::format(" and {} more", count_ - shown) : "";
        return fmt::format("{:<17}{}{}\n", title, names_, more);
    }

private:
    static constexpr std::size_t shown = 6;
    std::size_t count_ = 0;
    std::string names_;
};

/// The joint that has the most of something.
class Greatest {
public:
    /// `name` must outlive this.
    void add(std::string_view name, double amount) {
        if (amount <= amount_) return;
        name_ = name;
        amount_ = amount;
    }

    std::string line(std::string_view title) const {
        if (amount_ == 0) return {};
        return fmt::format("{:<17}{} at the end: {:.4g}\n", title, terminal_text(name_), amount_);
    }

private:
    std::string_view name_;
    double amount_ = 0;
};

class TextReport final : public Report {
public:
    TextReport(const World& world, const RunFacts& facts) : world_(world), facts_(facts) {}

    void events(std::span<const Event> events) override {
        const std::string start = start_of_row();
        for (const Event& event : events) {
            std::string row = start + cells(name_of(event.type), name(event.a, event.particle_a),
                                            name(event.b, event.particle_b), event.point);
            if (facts_.view == View::map) row += fmt::format(" {:>9}", figure(event.elevation));
            row += fmt::format(" {:>6} {:>6}", figure(event.normal.x), figure(event.normal.y));
            if (facts_.view == View::map) row += fmt::format(" {:>6}", figure(event.normal_up));
            row += fmt::format(" {:>9} {:>9} {:>9}\n", figure(event.depth), figure(event.speed),
                               event.sensor ? "sensor" : figure(event.impulse));
            print(row);
        }
    }

    void breaks(std::span<const JointBreak> breaks) override {
        const std::string start = start_of_row();
        for (const JointBreak& each : breaks) {
            const JointSettings& joint = world_.joint(each.joint);
            print(fmt::format("{}{} joint {}: force {:.4g}, torque {:.4g}\n", start,
                              cells("break", joint.a ? name(*joint.a, 0) : std::string{the_world},
                                    name(joint.b, 0), each.point),
                              terminal_text(joint.name), std::hypot(each.force.x, each.force.y),
                              each.torque + 0.0));
        }
    }

    void finish(const RunEnding& ending) override {
        const auto& [tally, expectations, timing] = ending;
        if (has_table_) print("\n");
        print(counts(tally));
        std::string_view title = "Hardest hits";
        for (const auto& [step, event] : tally.hardest) {
            print(fmt::format("{:<17}{} and {} at {}: impulse {:.4g}, speed {:.4g}\n",
                              std::exchange(title, ""), name(event.a, event.particle_a),
                              name(event.b, event.particle_b), moment(step), event.impulse,
                              event.speed));
        }
        if (tally.deepest) {
            const auto& [step, overlap] = *tally.deepest;
            print(fmt::format("Deepest overlap  {} and {} at {}: {:.3g}\n", name(overlap.a, 0),
                              name(overlap.b, 0), moment(step), overlap.depth));
        }
        print(rolls());
        if (world_.joint_count() > 0) print(joint_lines());
        if (!expectations.empty()) {
            print(fmt::format("Expectations     {} of {} met\n",
                              std::ranges::count_if(expectations, &ExpectationResult::met),
                              expectations.size()));
        }
        print(fmt::format("State hash       {:016x}\n", world_.state_hash()));
        if (!timing) return;
        print(fmt::format("Time             {:.3g} s to load, {:.3g} s to step\n",
                          timing->load_seconds, timing->step_seconds));
    }

private:
    static constexpr std::string_view the_world = "(world)";

    double seconds(std::uint64_t step) const { return static_cast<double>(step) / facts_.rate; }
    std::size_t event_width() const { return facts_.has_persist ? 7 : 5; }

    std::string moment(std::uint64_t step) const {
        return fmt::format("step {} ({} s)", step, figure(seconds(step)));
    }

    std::string name(BodyId id, std::uint64_t particle) const {
        return terminal_text(world_.name(id, particle));
    }

    std::string start_of_row() {
        if (!has_table_) start_table();
        const std::uint64_t step = world_.step_count();
        return fmt::format("{:>{}} {:>9}", step, step_width_, figure(seconds(step)));
    }

    /// The cells that every kind of event has.
    std::string cells(std::string_view event, std::string_view a, std::string_view b,
                      Vec2 point) const {
        return fmt::format("  {:<{}}  {:<{}}  {:<{}} {:>9} {:>9}", event, event_width(), a,
                           name_width_, b, name_width_, figure(point.x), figure(point.y));
    }

    /// The widths come from the scene, since rows are printed before the later ones are known.
    void start_table() {
        constexpr std::size_t widest = 48;
        constexpr std::size_t particle_number = 7;
        has_table_ = true;
        step_width_ = std::max<std::size_t>(4, fmt::formatted_size("{}", facts_.steps));
        name_width_ = facts_.has_terrain ? world_.name(terrain_id).size() : 1;
        if (world_.joint_count() > 0) name_width_ = std::max(name_width_, the_world.size());
        for (BodyId body = 0; body < world_.body_count(); ++body) {
            name_width_ = std::max(name_width_, world_.name(body).size());
        }
        for (BodyId i = 0; i < facts_.emitter_count; ++i) {
            name_width_ =
                std::max(name_width_, world_.name(first_emitter_id + i).size() + particle_number);
        }
        name_width_ = std::min(name_width_, widest);
        const bool is_map = facts_.view == View::map;
        const std::string header = fmt::format(
            "{:>{}} {:>9}  {:<{}}  {:<{}}  {:<{}} {:>9} {:>9}{} {:>{}} {:>9} {:>9} {:>9}", "step",
            step_width_, "time", "event", event_width(), "a", name_width_, "b", name_width_, "x",
            "y", is_map ? " elevation" : "", "normal", is_map ? 20 : 13, "depth", "speed",
            "impulse");
        print(styled(header, TextStyle::bold) + "\n");
    }

    std::string counts(const RunTally& tally) const {
        std::string text = fmt::format(
            "Ran              {} for {} ({:.6g} s)\nEvents           {} begin, ",
            counted(world_.body_count(), "body", "bodies"), counted(world_.step_count(), "step"),
            seconds(world_.step_count()), tally.begins);
        if (facts_.has_persist) text += fmt::format("{} persist, ", tally.persists);
        text += fmt::format("{} end", tally.ends);
        text += world_.joint_count() > 0 ? fmt::format(", {} break\n", tally.breaks) : "\n";
        if (facts_.emitter_count == 0) return text;
        return text + fmt::format("Particles        {} emitted, {} alive\n", world_.emitted_count(),
                                  world_.particle_count());
    }

    std::string rolls() const {
        Roll resting;
        Roll moving;
        Roll removed;
        for (BodyId body = 0; body < world_.body_count(); ++body) {
            const BodyState state = world_.state(body);
            if (state.removed) {
                removed.add(world_.name(body));
            } else if (world_.type(body) != BodyType::fixed) {
                (is_at_rest(state, facts_.units_per_meter) ? resting : moving)
                    .add(world_.name(body));
            }
        }
        const std::string rest = resting.line("At rest");
        return (rest.empty() ? "At rest          nothing\n" : rest) + moving.line("Moving") +
               removed.line("Removed");
    }

    std::string joint_lines() const {
        Roll broken;
        std::size_t holding = 0;
        Greatest force;
        Greatest error;
        for (JointId id = 0; id < world_.joint_count(); ++id) {
            const JointState state = world_.joint_state(id);
            const std::string& joint = world_.joint(id).name;
            if (state.broken) {
                broken.add(joint);
                continue;
            }
            ++holding;
            force.add(joint, std::hypot(state.force.x, state.force.y));
            error.add(joint, state.error);
        }
        return fmt::format("Joints           {} of {} whole\n", holding, world_.joint_count()) +
               force.line("Greatest force") + error.line("Greatest error") + broken.line("Broken");
    }

    const World& world_;
    RunFacts facts_;
    bool has_table_ = false;
    std::size_t step_width_ = 0;
    std::size_t name_width_ = 0;
};

}  // namespace

std::unique_ptr<Report> text_report(const World& world, const RunFacts& facts) {
    return std::make_unique<TextReport>(world, facts);
}

}  // namespace shapekit::tool
