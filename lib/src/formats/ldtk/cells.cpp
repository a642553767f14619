#include "formats/ldtk/cells.h"

#include <fmt/core.h>
#include <shapekit/text.h>

namespace shapekit::ldtk {

void visit_cells(const Record& layer,
                 FunctionRef<bool(std::int32_t, std::int32_t, std::int64_t)> visit) {
    DocumentReader& reader = layer.reader();
    const auto width = reader.integer(layer.required("__cWid"), 0, INT32_MAX);
    const auto height = reader.integer(layer.required("__cHei"), 0, INT32_MAX);
    // Before LDtk 0.8 only the cells with a value were listed, and values counted from 0.
    const bool is_sparse = !layer["intGridCsv"] && layer["intGrid"];
    const Node cells = layer.required(is_sparse ? "intGrid" : "intGridCsv");
    if (!width || !height || !reader.list(cells)) return;
    const std::int64_t count = *width * *height;
    const std::string label = fmt::format("the layer {} is {} by {} cells",
                                          quote(layer.text("__identifier")), *width, *height);
    if (count > std::int64_t{limits::cells}) {
        reader.report(Rule::limit, cells, label + ", past the limit of 2^26");
        return;
    }
    if (!is_sparse && cells.size() != static_cast<std::size_t>(count)) {
        reader.report(Rule::corrupt, cells,
                      fmt::format("{}, but has data for {}", label, cells.size()),
                      "save the project again in LDtk");
        return;
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const Node cell = cells.item(i);
        if (!is_sparse && cell.text() == "0") continue;
        if (is_sparse && !reader.map(cell)) return;
        const auto index = is_sparse
                               ? reader.integer(reader.required(cell, "coordId"), 0, count - 1)
                               : std::optional{static_cast<std::int64_t>(i)};
        const auto written =
            reader.integer(is_sparse ? reader.required(cell, "v") : cell, -1, INT32_MAX);
        if (!index || !written) return;
        const std::int64_t value = *written + (is_sparse ? 1 : 0);
        if (value > 0 && !visit(static_cast<std::int32_t>(*index % *width),
                                static_cast<std::int32_t>(*index / *width), value))
            return;
    }
}

}  // namespace shapekit::ldtk
