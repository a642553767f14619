#include "formats/import/json.h"

namespace shapekit {

JsonFile::JsonFile(Importer& importer, const ImportedFile& file)
    : importer_(importer), id_(file.id) {
    if (const Document* document = importer.json(file)) {
        root_ = document->root();
        reader_ = std::make_unique<DocumentReader>(*document);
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
