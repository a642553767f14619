#include <fmt/core.h>
#include <shapekit/plot.h>

#include <algorithm>
#include <unordered_map>

#include "base/findings.h"
#include "draw/draw.h"
#include "draw/plot_painter.h"

namespace shapekit {
namespace draw {

std::optional<std::pair<double, double>> PlotData::record_range() const {
    std::optional<std::pair<double, double>> range;
    for (const PlotRun& run : runs) {
        if (!run.record) continue;
        const auto [least, greatest] = range.value_or(std::pair{*run.record, *run.record});
        range = {std::min(least, *run.record), std::max(greatest, *run.record)};
    }
    return range;
}

bool PlotData::has(RunStatus status) const {
    return std::ranges::find(runs, status, &PlotRun::status) != runs.end();
}

bool PlotData::has_null() const {
    return !record.empty() &&
           std::ranges::any_of(runs, [](const auto& run) { return !run.record; });
}

}  // namespace draw

struct SweepPlot::Impl {
    /// Where the rows have one key's values.
    struct Column {
        std::optional<std::size_t> index;  ///< Of the plan's sweep; unset for the scene.
        std::unordered_map<std::string, std::uint32_t> known;
    };

    BatchPlan plan;
    std::size_t record = 0;
    std::vector<Column> columns;
    draw::PlotData data;
};

Result<SweepPlot> SweepPlot::start(const BatchPlan& plan, std::size_t record) {
    auto impl = std::make_unique<Impl>(Impl{plan, record});
    std::vector<std::string_view> names;
    const auto add_key = [&](std::string_view name, std::optional<std::size_t> index) {
        names.push_back(name);
        impl->data.keys.push_back({std::string(name)});
        impl->columns.push_back({index});
    };
    for (std::size_t i = 0; i < plan.value_counts.size(); ++i)
        if (plan.value_counts[i] > 1) add_key(plan.sweep.at(i).key, i);
    if (plan.scenes.size() > 1) add_key("scene", std::nullopt);
    if (names.empty()) return bad_argument("a plot needs a key that has several values");
    if (names.size() > 2)
        return bad_argument(fmt::format("a plot shows one or two swept keys, but {} all vary",
                                        listed(names, "and")));
    if (record > 0 && record >= plan.records.size())
        return bad_argument("the batch has no such record");
    if (!plan.records.empty()) impl->data.record = plan.records[record];
    return SweepPlot(std::move(impl));
}

SweepPlot::SweepPlot(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
SweepPlot::SweepPlot(SweepPlot&& other) noexcept = default;
SweepPlot& SweepPlot::operator=(SweepPlot&& other) noexcept = default;
SweepPlot::~SweepPlot() = default;

void SweepPlot::add(const BatchRow& row) {
    draw::PlotRun run{.status = row.status};
    if (!impl_->data.record.empty()) run.record = row.records.at(impl_->record);
    for (std::size_t i = 0; i < impl_->columns.size(); ++i) {
        auto& [index, known] = impl_->columns[i];
        const std::string& value =
            index ? row.values.at(*index) : impl_->plan.scene_of(row.run).name;
        const auto [found, is_new] =
            known.try_emplace(value, static_cast<std::uint32_t>(known.size()));
        if (is_new) impl_->data.keys[i].values.push_back(value);
        run.values.at(i) = found->second;
    }
    impl_->data.runs.push_back(run);
}

Result<Drawing> SweepPlot::draw(PictureFormat format) const {
    const draw::PlotData& data = impl_->data;
    const BatchPlan& plan = impl_->plan;
    const std::string part =
        data.runs.size() < plan.runs() ? fmt::format("{} of ", data.runs.size()) : "";
    draw::PictureLayout layout(
        plan.scenes.size() == 1 ? plan.scenes.front().name : counted(plan.scenes.size(), "scene"),
        fmt::format("{}{}, {} passed", part, counted(plan.runs(), "run"),
                    std::ranges::count(data.runs, RunStatus::passed, &draw::PlotRun::status)));
    if (data.runs.empty()) {
        layout.add_paragraph("No run has finished.");
    } else if (data.keys.size() == 1) {
        draw::add_graph(layout, data);
    } else {
        draw::add_map(layout, data);
    }
    return draw::encode(std::move(layout).finish(), format);
}

}  // namespace shapekit
