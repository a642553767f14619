#include <fmt/core.h>

#include "base/escape.h"
#include "batch/printer.h"
#include "batch/values.h"
#include "output.h"

namespace shapekit::tool {
namespace {

class JsonLinesPrinter final : public RowPrinter {
public:
    explicit JsonLinesPrinter(const Plan& plan) : plan_(plan) {}

    void row(const Row& row) override {
        std::string line = fmt::format(R"({{"run": {}, "scene": {}, "set": {{)", row.run,
                                       json_string(plan_.scene_of(row.run).name));
        for (std::size_t i = 0; i < row.values.size(); ++i) {
            line += fmt::format("{}{}: {}", i == 0 ? "" : ", ", json_string(plan_.sets[i].key),
                                value_json(row.values[i]));
        }
        line += fmt::format(R"(}}, "status": "{}", )", row.status_name());
        if (row.status == RunStatus::error) {
            line += R"("state_hash": null, "summary": null)";
        } else {
            line += fmt::format(R"("state_hash": {}, "summary": {{"begin": {}, "end": {}}})",
                                json_string(row.state_hash), row.begins, row.ends);
        }
        if (!row.expectations.empty()) line += R"(, "expectations": )" + row.expectations;
        if (row.status != RunStatus::passed) {
            line += fmt::format(R"(, "message": {}, "repeat": {})", json_string(row.message),
                                json_string(row.repeat));
        }
        print(line + "}\n");
    }

private:
    const Plan& plan_;
};

}  // namespace

std::unique_ptr<RowPrinter> json_lines_printer(const Plan& plan) {
    return std::make_unique<JsonLinesPrinter>(plan);
}

}  // namespace shapekit::tool
