#include "answers.h"

#include <shapekit/files.h>
#include <shapekit/text.h>

#include <algorithm>

#include "output.h"
#include "pictures.h"

namespace shapekit::tool {

void Answers::describe(Options& options, std::string record_help) {
    options.texts("--record", "EXPR", records_, std::move(record_help));
    options
        .add({"--best", "min:EXPR|max:EXPR", "Print only the best run that passed",
              [this](const std::string& text) -> std::string {
                  const Result<Ranking> ranking = parse_ranking(text);
                  if (!ranking) return ranking.error().message;
                  if (ranking_) return "runs are ranked by one expression";
                  ranking_ = *ranking;
                  return {};
              }})
        .repeats = true;
    options.integer("--top", top_, 1, 1'000'000, "With --best, print the N best");
    options.flag("--any", any_, "Exit with 0 if some run passed, as --best does");
    options.add({"--plot", "OUT", "Draw the status or first record in a .png or .svg file",
                 [this](const std::string& path) -> std::string {
                     plot_path_ = path;
                     plot_format_ = picture_format_of(path).value_or(PictureFormat::html);
                     if (plot_format_ != PictureFormat::html) return {};
                     return quote(path) + " does not end in .png or .svg";
                 }});
    describe_format(options, make_printer_);
}

std::vector<std::string> Answers::records() const {
    std::vector<std::string> all = records_;
    if (ranking_ && !find_record(all, ranking_->expression)) all.push_back(ranking_->expression);
    return all;
}

Result<void> Answers::prepare(const BatchPlan& plan) {
    if (top_ && !ranking_)
        return Error{Errc::invalid_argument, "--top needs --best, to say which runs are the best"};
    if (Result<void> chosen = choose_columns(plan); !chosen) return chosen;
    if (ranking_) {
        const Result<std::size_t> record = find_record(plan.records, ranking_->expression);
        if (!record) return record.error();
        best_.emplace(*record, ranking_->greatest, top_.value_or(1));
    }
    if (plot_path_.empty()) return {};
    Result<SweepPlot> plot = SweepPlot::start(plan, columns_.empty() ? 0 : columns_.front());
    if (!plot) return plot.error();
    plot_ = *std::move(plot);
    return {};
}

Result<void> Answers::choose_columns(const BatchPlan& plan) {
    shown_ = plan;
    shown_.records.clear();
    for (const std::string& expression : records_.empty() ? plan.records : records()) {
        if (std::ranges::count(shown_.records, expression) > 0) continue;
        const Result<std::size_t> record = find_record(plan.records, expression);
        if (!record) return record.error();
        columns_.push_back(*record);
        shown_.records.push_back(expression);
    }
    return {};
}

void Answers::add(const BatchRow& row) {
    counts_.add(row);
    if (best_) best_->add(row);
    if (plot_) plot_->add(row);
}

void Answers::print_heading() { printer_ = make_printer_(shown_); }

void Answers::print_row(const BatchRow& row) {
    if (!best_) print_shown(row);
}

void Answers::print_shown(const BatchRow& row) {
    BatchRow shown = row;
    shown.records.clear();
    for (const std::size_t column : columns_) shown.records.push_back(row.records[column]);
    printer_->row(shown);
}

void Answers::print_ending() {
    const std::vector<BatchRow> best = best_ ? best_->rows() : std::vector<BatchRow>{};
    for (const BatchRow& row : best) print_shown(row);
    printer_->finish(counts_);
    if (!ranking_ || !best.empty()) return;
    warn(counts_.passed() == 0
             ? "no run passed, so none is the best"
             : "no run that passed has a value for " + quote(ranking_->expression));
}

Result<void> Answers::save_plot() const {
    if (!plot_) return {};
    const Result<Drawing> drawing = plot_->draw(plot_format_);
    return drawing ? write_file(plot_path_, drawing->content) : drawing.error();
}

}  // namespace shapekit::tool
