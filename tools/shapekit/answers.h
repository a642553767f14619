#pragma once

#include <shapekit/batch.h>
#include <shapekit/plot.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "options.h"
#include "row_printers.h"

namespace shapekit::tool {

/// What `batch` and `report` make of the rows: all or the best of them, a plot, and the verdict.
class Answers {
public:
    /// Adds `--record`, `--best`, `--top`, `--any`, `--plot` and `--format`.
    void describe(Options& options, std::string record_help);

    /// What a batch must record: each `--record`, and then what `--best` goes by.
    std::vector<std::string> records() const;

    /// Empty without `--plot`.
    const std::string& plot_path() const { return plot_path_; }

    /// Call first. Fails for flags that do not go together, or with this plan.
    Result<void> prepare(const BatchPlan& plan);

    /// Takes each row in, without printing.
    void add(const BatchRow& row);

    /// These print, in this order, and throw as `print` does.
    void print_heading();
    void print_row(const BatchRow& row);
    void print_ending();

    Result<void> save_plot() const;

    const RowCounts& counts() const { return counts_; }

    /// Whether it is enough that some run passes.
    bool needs_one() const { return any_ || ranking_; }
    bool is_success() const {
        return needs_one() ? counts_.passed() > 0 : counts_.not_passed() == 0;
    }

private:
    Result<void> choose_columns(const BatchPlan& plan);
    void print_shown(const BatchRow& row);

    std::vector<std::string> records_;
    std::optional<Ranking> ranking_;
    std::optional<std::size_t> top_;
    bool any_ = false;
    std::string plot_path_;
    PictureFormat plot_format_ = PictureFormat::svg;
    MakePrinter make_printer_ = nullptr;

    BatchPlan shown_;                   ///< With only the records that are printed.
    std::vector<std::size_t> columns_;  ///< Where the rows have those.
    std::unique_ptr<RowPrinter> printer_;
    std::optional<BestRows> best_;
    std::optional<SweepPlot> plot_;
    RowCounts counts_;
};

}  // namespace shapekit::tool
