#include <fmt/core.h>
#include <shapekit/text.h>

#include "simulation/labels.h"
#include "simulation/print_buffer.h"
#include "simulation/report.h"

namespace shapekit::tool {
namespace {

class CsvReport final : public Report {
public:
    CsvReport(const World& world, const RunFacts& facts)
        : world_(world), facts_(facts), labels_(world, csv_field) {
        out_.write(
            "step,time,event,a,b,pair,point_x,point_y,normal_x,normal_y,depth,speed,impulse,",
            facts.view == View::map ? "sensor,elevation,normal_up" : "sensor", ",shape_a,shape_b",
            has_joints() ? ",joint,force_x,force_y,torque\n" : "\n");
        out_.flush();
    }

    void events(std::span<const Event> events) override {
        const std::string start = start_of_row();
        const std::string_view end = has_joints() ? ",,,,\n" : "\n";
        for (const Event& event : events) {
            out_.write(start, name_of(event.type), ",");
            const Kind a = labels_.write(out_, event.a, event.particle_a);
            out_.write(",");
            const Kind b = labels_.write(out_, event.b, event.particle_b);
            out_.write(",", name_of(a, b), ",", event.point.x, ",", event.point.y, ",",
                       event.normal.x, ",", event.normal.y, ",", event.depth, ",", event.speed, ",",
                       event.impulse, event.sensor ? ",true" : ",false");
            if (facts_.view == View::map) out_.write(",", event.elevation, ",", event.normal_up);
            out_.write(",", std::uint64_t{event.shape_a}, ",", std::uint64_t{event.shape_b}, end);
        }
        out_.flush();
    }

    void breaks(std::span<const JointBreak> breaks) override {
        const std::string start = start_of_row();
        // The columns from `normal_x` to `shape_b` are a contact's.
        const std::string blanks(facts_.view == View::map ? 10 : 8, ',');
        for (const JointBreak& each : breaks) {
            const JointSettings& joint = world_.joint(each.joint);
            out_.write(start, "break,", joint.a ? csv_field(world_.name(*joint.a)) : "", ",",
                       csv_field(world_.name(joint.b)), ",,", each.point.x, ",", each.point.y,
                       blanks, ",", csv_field(joint.name), ",", each.force.x, ",", each.force.y,
                       ",", each.torque, "\n");
        }
        out_.flush();
    }

    /// The table has no place for times, so they go to stderr.
    void finish(const RunEnding& ending) override {
        const std::optional<Timing>& timing = ending.timing;
        if (!timing) return;
        note(fmt::format("load_seconds {} step_seconds {}", timing->load_seconds,
                         timing->step_seconds));
    }

private:
    bool has_joints() const { return world_.joint_count() > 0; }

    std::string start_of_row() const {
        const std::uint64_t step = world_.step_count();
        return fmt::format("{},{},", step, static_cast<double>(step) / facts_.rate);
    }

    const World& world_;
    RunFacts facts_;
    Labels labels_;
    PrintBuffer out_;
};

}  // namespace

std::unique_ptr<Report> csv_report(const World& world, const RunFacts& facts) {
    return std::make_unique<CsvReport>(world, facts);
}

}  // namespace shapekit::tool
