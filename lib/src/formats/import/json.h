#pragma once

#include <memory>

#include "formats/import/importer.h"
#include "text/document_reader.h"

namespace shapekit {

/// A parsed JSON file whose faults go to an importer.
class JsonFile {
public:
    /// Reports bad syntax, and nesting past the limit; `root()` is then absent.
    JsonFile(Importer& importer, const ImportedFile& file);

    Node root() const { return root_; }
    Place place(Node node) const { return {id_, node.offset()}; }

    /// Only if there is a root.
    DocumentReader& reader() { return *reader_; }

    /// The items of a list; none if it is absent or null, or is reported to be no list.
    std::vector<Node> items(Node list);

    /// The same without those that are reported to be no maps.
    std::vector<Node> maps(Node list);

    /// Hands the importer what `reader()` has found.
    void finish();

private:
    Importer& importer_;
    std::uint32_t id_;
    Node root_;
    std::unique_ptr<DocumentReader> reader_;
};

}  // namespace shapekit
