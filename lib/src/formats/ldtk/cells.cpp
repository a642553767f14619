#include "formats/ldtk/cells.h"

#include <fmt/core.h>
#include <shapekit/text.h>

namespace shapekit::ldtk {
namespace {

struct GridCell {
    std::int64_t index = 0;  ///< Row after row.
    std::int64_t value = 0;
};

std::optional<GridCell> dense_cell(DocumentReader& reader, Node cell, std::size_t index) {
    const auto value = reader.integer(cell, -1, INT32_MAX);
    if (!value) return {};
    return GridCell{static_cast<std::int64_t>(index), *value};
}

/// Before LDtk 0.8 only the cells with a value were listed, and values counted from 0.
std::optional<GridCell> sparse_cell(DocumentReader& reader, Node cell, std::int64_t count) {
    if (!reader.map(cell)) return {};
    const auto index = reader.integer(reader.required(cell, "coordId"), 0, count - 1);
    const auto value = reader.integer(reader.required(cell, "v"), -1, INT32_MAX);
    if (!index || !value) return {};
    return GridCell{*index, *value + 1};
}

}  // namespace

void visit_cells(const Record& layer,
                 FunctionRef<bool(std::int32_t, std::int32_t, std::int64_t)> visit) {
    DocumentReader& reader = layer.reader();
    const auto width = reader.integer(layer.required("__cWid"), 0, INT32_MAX);
    const auto height = reader.integer(layer.required("__cHei"), 0, INT32_MAX);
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
        if (!is_sparse && cells.item(i).text() == "0") continue;
        const std::optional<GridCell> cell = is_sparse ? sparse_cell(reader, cells.item(i), count)
                                                       : dense_cell(reader, cells.item(i), i);
        if (!cell) return;
        if (cell->value > 0 && !visit(static_cast<std::int32_t>(cell->index % *width),
                                      static_cast<std::int32_t>(cell->index / *width), cell->value))
            return;
    }
}

}  // namespace shapekit::ldtk
