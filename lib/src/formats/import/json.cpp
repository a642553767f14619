#include "formats/import/json.h"

namespace shapekit {
namespace {

/// A document would drop the CR of each CRLF, and its offsets would then not be the file's.
std::string without_returns(std::string_view text) {
    std::string same_size(text);
    for (std::size_t at = text.find("\r\n"); at != std::string_view::npos;
         at = text.find("\r\n", at + 2))
        same_size[at] = ' ';
    return same_size;
}

}  // namespace

JsonFile::JsonFile(Importer& importer, const ImportedFile& file)
    : importer_(importer),
      id_(file.id),
      document_(Document::parse(without_returns(file.text), std::string(file.path),
                                {.syntax = Syntax::json})) {
    if (document_) {
        reader_ = std::make_unique<DocumentReader>(*document_);
    } else {
        importer.report(document_.error().findings);
    }
}

std::vector<Node> JsonFile::items(Node list) {
    std::vector<Node> nodes(reader().list(list) ? list.size() : 0);
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = list.item(i);
    return nodes;
}

std::vector<Node> JsonFile::maps(Node list) {
    std::vector<Node> nodes = items(list);
    std::erase_if(nodes, [&](Node node) { return !reader().map(node); });
    return nodes;
}

void JsonFile::finish() {
    if (reader_) importer_.report(reader_->take_findings());
}

}  // namespace shapekit
