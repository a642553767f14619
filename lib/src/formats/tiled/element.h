#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/import/json.h"
#include "formats/import/xml.h"

namespace shapekit::tiled {

class TiledElement;

/// One parsed file, in either syntax. Its faults go to the importer.
class File {
public:
    File(Importer& importer, const ImportedFile& file);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() = default;

    /// Absent if the file could not be parsed.
    TiledElement root() const;

private:
    friend class TiledElement;

    Importer& importer_;
    std::optional<XmlFile> xml_;
    std::optional<JsonFile> json_;
};

/// An XML element or a JSON value, so that one reader serves both. A field is an attribute or a
/// key. A field of the wrong kind is reported, and then counts as absent.
class TiledElement {
public:
    TiledElement() = default;
    TiledElement(const File& file, pugi::xml_node xml) : file_(&file), xml_(xml) {}
    TiledElement(const File& file, Node json) : file_(&file), json_(json) {}

    explicit operator bool() const { return is_xml() || bool(json_); }
    bool is_xml() const { return !xml_.empty(); }
    pugi::xml_node xml() const { return xml_; }
    Node json() const { return json_; }
    Place place() const;

    /// The tag, or in JSON the `type`.
    std::string_view kind() const;

    /// Empty if absent.
    std::string_view text(const char* field) const;

    /// Within the limit on coordinates.
    std::optional<double> number(const char* field) const;

    std::optional<std::int64_t> integer(const char* field, std::int64_t min,
                                        std::int64_t max) const;

    /// Two numbers, each 0 if absent.
    Vec2 pair(const char* x, const char* y) const;

    /// The child element, or the value under the key unless that is null, false or "".
    TiledElement child(const char* name) const;

    /// The child elements with `tag`, or all if that is null; in JSON, the objects under `key`.
    std::vector<TiledElement> children(const char* tag, const char* key) const;

    /// Another part of the same file.
    TiledElement at(pugi::xml_node xml) const { return {*file_, xml}; }
    TiledElement at(Node json) const { return {*file_, json}; }

    void error(Rule rule, std::string message, std::string help = {}) const;
    void warn(Rule rule, std::string message) const;

    /// Reports `bad-value`: "`width` is 'x', but must be `what`".
    void refuse(const char* field, std::string_view what) const;

private:
    bool has(const char* field) const;

    /// Whether it is null where a number is due, as JSON writers save one that is not finite.
    bool is_null(const char* field) const;

    const File* file_ = nullptr;
    pugi::xml_node xml_;
    Node json_;
};

}  // namespace shapekit::tiled
