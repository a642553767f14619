#include <fmt/core.h>
#include <shapekit/text.h>

#include "batch/printer.h"
#include "output.h"

namespace shapekit::tool {
namespace {

class JsonLinesPrinter final : public RowPrinter {
public:
    explicit JsonLinesPrinter(const BatchPlan& plan) : plan_(plan) {}

    void row(const BatchRow& row) override {
        std::string line = fmt::format(R"({{"run": {}, "scene": {}, "set": {{)", row.run,
                                       json_string(plan_.scene_of(row.run).name));
        for (std::size_t i = 0; i < row.values.size(); ++i) {
            line += fmt::format("{}{}: {}", i == 0 ? "" : ", ", json_string(plan_.sweep[i].key),
                                value_json(row.values[i]));
        }
        line += fmt::format(R"(}}, "status": "{}", )", name(row.status));
        if (row.status == RunStatus::error) {
            line += R"("state_hash": null, "summary": null)";
        } else {
            line += fmt::format(R"("state_hash": {}, "summary": {{"begin": {}, "end": {}}})",
                                json_string(hash_of(row)), row.begins, row.ends);
        }
        if (!row.expectations.empty()) line += R"(, "expectations": )" + row.expectations;
        if (row.status != RunStatus::passed) {
            line += fmt::format(R"(, "message": {}, "repeat": {})", json_string(row.message),
                                json_string(row.repeat));
        }
        print(line + "}\n");
    }

private:
    const BatchPlan& plan_;
};

}  // namespace

std::unique_ptr<RowPrinter> json_lines_printer(const BatchPlan& plan) {
    return std::make_unique<JsonLinesPrinter>(plan);
}

}  // namespace shapekit::tool
