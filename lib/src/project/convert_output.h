#pragma once

#include <shapekit/convert.h>

#include <optional>

#include "formats/format.h"
#include "formats/template/template.h"

namespace shapekit {

/// The format that a conversion writes, which may be a template's.
class OutputFormat {
public:
    OutputFormat() = default;
    OutputFormat(const OutputFormat&) = delete;
    OutputFormat& operator=(const OutputFormat&) = delete;
    ~OutputFormat() = default;

    /// Fails if the options do not go together, or the template is at fault.
    Result<void> choose(const ConvertOptions& options, bool to_folder, Conversion& said);

    const Format& format() const { return format_; }
    const FormatInfo& info() const { return format_.info; }
    bool has_versions() const { return info().native && info().many_bodies; }
    const Template* mustache() const { return template_ ? &*template_ : nullptr; }

private:
    Result<void> choose_format(const ConvertOptions& options, bool to_folder);
    Result<void> choose_template(const ConvertOptions& options);

    Format format_;
    std::optional<Template> template_;
    std::string extension_;  ///< Of a template's outputs.
};

}  // namespace shapekit
