#pragma once

#include <shapekit/batch.h>
#include <shapekit/draw.h>
#include <shapekit/export.h>
#include <shapekit/result.h>

#include <cstddef>
#include <memory>

namespace shapekit {

/// A picture of a batch: each run's status, and one record if it has any, against what differs
/// between the runs. Over two such things it is a map. It takes about 40 bytes a run.
///
///     Result<SweepPlot> plot = SweepPlot::start(batch.plan());
///     for (const BatchRow& row : rows) plot->add(row);
///     Result<Drawing> png = plot->draw(PictureFormat::png);
class SHAPEKIT_API SweepPlot {
public:
    /// `record` is an index of the plan's, if it has any. Fails with `Errc::invalid_argument`
    /// unless one or two things differ: keys with several values, or the scene.
    [[nodiscard]] static Result<SweepPlot> start(const BatchPlan& plan, std::size_t record = 0);

    SweepPlot(SweepPlot&& other) noexcept;
    SweepPlot& operator=(SweepPlot&& other) noexcept;
    ~SweepPlot();

    /// Takes a row of the plan. Runs that are never added are left blank.
    void add(const BatchRow& row);

    /// The same rows in the same order give the same bytes.
    [[nodiscard]] Result<Drawing> draw(PictureFormat format) const;

private:
    struct Impl;
    explicit SweepPlot(std::unique_ptr<Impl> impl);
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
