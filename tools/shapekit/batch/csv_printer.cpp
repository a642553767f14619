#include <fmt/core.h>

#include "base/escape.h"
#include "batch/printer.h"
#include "batch/values.h"
#include "output.h"

namespace shapekit::tool {
namespace {

class CsvPrinter final : public RowPrinter {
public:
    explicit CsvPrinter(const Plan& plan) : plan_(plan) {
        print("run,scene,");
        for (const Plan::Set& set : plan.sets) print(csv_field(set.key) + ",");
        print("status,state_hash,begin,end,message,repeat\n");
    }

    void row(const Row& row) override {
        std::string line = fmt::format("{},{},", row.run, csv_field(plan_.scene_of(row.run).name));
        // A negative number is no formula.
        for (const std::string& value : row.values)
            line += value_number(value).value_or(csv_field(value)) + ",";
        const std::string counts =
            row.status == RunStatus::error ? "," : fmt::format("{},{}", row.begins, row.ends);
        print(fmt::format("{}{},{},{},{},{}\n", line, row.status_name(), csv_field(row.state_hash),
                          counts, csv_field(row.message), csv_field(row.repeat)));
    }

private:
    const Plan& plan_;
};

}  // namespace

std::unique_ptr<RowPrinter> csv_printer(const Plan& plan) {
    return std::make_unique<CsvPrinter>(plan);
}

}  // namespace shapekit::tool
