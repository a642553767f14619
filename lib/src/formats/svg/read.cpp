#include "formats/foreign.h"

#include "formats/import/unpack.h"
#include "formats/svg/painter.h"

// SVG drawings, whose visible fills are one body.

namespace shapekit {
namespace {

bool is_gzip(std::string_view content) { return content.starts_with("\x1f\x8b"); }

std::optional<ImportedFile> unpacked_drawing(Importer& importer, std::string_view packed) {
    std::string bytes;
    const bool is_sound = unpack_deflate(packed, [&](std::string_view block) {
        if (!importer.may_unpack(block.size(), {})) return false;
        bytes += block;
        return true;
    });
    if (is_sound) return importer.main_file(std::move(bytes));
    if (!importer.is_stopped())
        importer.error(Rule::corrupt, {}, "the compressed drawing is damaged or cut short");
    return std::nullopt;
}

}  // namespace

bool is_svg(const FileContent& file) {
    if (!is_gzip(file.bytes())) return xml_root_name(file) == "svg";
    constexpr std::size_t enough = std::size_t{1} << 16;
    std::string start;
    unpack_deflate(file.bytes(),
                   [&](std::string_view block) { return start.append(block).size() < enough; });
    return xml_root_name({start, {}}) == "svg";
}

void read_svg(Reading& reading) {
    Importer importer(reading, YAxis::down);
    const std::string_view content = reading.request().content;
    const std::optional<ImportedFile> file =
        is_gzip(content) ? unpacked_drawing(importer, content) : importer.main_file();
    if (!file) return;
    svg::Tree tree(importer, *file);
    if (tree.root() == nullptr) return;
    const std::vector<Figure> figures = svg::visible_figures(tree);
    if (const Cut cut = importer.cut(figures, Overlaps::united); !cut.shapes.empty())
        importer.add_body({}, cut);
    importer.finish();
}

}  // namespace shapekit
