#pragma once

#include <shapekit/result.h>

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace shapekit {

struct TemplateValue;

using TemplateObject = std::vector<TemplateValue>;

/// Its items are made as they are wanted, so that a large level takes no more memory.
struct TemplateList {
    std::size_t size = 0;
    std::function<TemplateObject(std::size_t index)> item;
};

struct TemplateValue {
    std::string_view name;
    /// The last is a list that is only worked out if it is used.
    std::variant<bool, double, std::string, TemplateObject, std::function<Result<TemplateList>()>>
        is;
};

/// A Mustache template with its partials, which any thread may render.
class Template {
public:
    /// Fails with `Errc::io` if `path` itself cannot be read, and else with a located finding.
    static Result<Template> load(const std::string& path);

    /// Nothing is escaped. Fails with a located finding for a name that `data` lacks, and if the
    /// output would pass the limit on a file's size.
    Result<std::string> render(const TemplateObject& data) const;

    /// Of the template, and then of its partials.
    std::vector<std::string> paths() const;

    struct Step {
        enum class Kind : std::uint8_t { text, variable, section, inverted, end, partial, silent };

        Kind kind = Kind::text;
        std::string text;        ///< Or the tag's name.
        std::size_t offset = 0;  ///< In its file.
        std::size_t link = 0;    ///< A section's end, or a partial's file.
        std::string indent;      ///< Before each line of a partial.
    };

    struct File {
        std::string path;
        std::string text;
        std::vector<Step> steps;

        Error fault(Rule rule, std::size_t offset, std::string message,
                    std::string help = {}) const;
    };

private:
    std::deque<File> files_;
};

}  // namespace shapekit
