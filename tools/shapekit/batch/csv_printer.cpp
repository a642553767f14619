#include <fmt/core.h>
#include <shapekit/text.h>

#include "batch/printer.h"
#include "output.h"

namespace shapekit::tool {
namespace {

/// A number is left bare, since a negative one is no formula.
std::string value_field(const std::string& value) {
    const std::string json = value_json(value);
    return json.find_first_of("-0123456789") == 0 ? json : csv_field(value);
}

class CsvPrinter final : public RowPrinter {
public:
    explicit CsvPrinter(const BatchPlan& plan) : plan_(plan) {
        print("run,scene,");
        for (const SweepAxis& set : plan.sweep) print(csv_field(set.key) + ",");
        print("status,state_hash,begin,end,message,repeat\n");
    }

    void row(const BatchRow& row) override {
        std::string line = fmt::format("{},{},", row.run, csv_field(plan_.scene_of(row.run).name));
        for (const std::string& value : row.values) line += value_field(value) + ",";
        const std::string counts =
            row.status == RunStatus::error ? "," : fmt::format("{},{}", row.begins, row.ends);
        print(fmt::format("{}{},{},{},{},{}\n", line, name(row.status), hash_of(row), counts,
                          csv_field(row.message), csv_field(row.repeat)));
    }

private:
    const BatchPlan& plan_;
};

}  // namespace

std::unique_ptr<RowPrinter> csv_printer(const BatchPlan& plan) {
    return std::make_unique<CsvPrinter>(plan);
}

}  // namespace shapekit::tool
