#include <fmt/core.h>
#include <kainjow/mustache.hpp>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/files.h"
#include "base/findings.h"
#include "base/source.h"
#include "base/unicode.h"
#include "formats/template/template.h"

// Kainjow's parser reads the tags. Its renderer cannot tell where a name is missing or stop at a
// size, so its tree becomes the steps that render.cpp follows.

namespace shapekit {
namespace {

namespace mustache = kainjow::mustache;
using Step = Template::Step;

constexpr std::size_t most_template_bytes = std::size_t{2} << 20;

/// Where sections first nest too deeply for the parser, which recurses; or `npos`.
std::size_t too_deep_at(std::string_view text) {
    constexpr auto npos = std::string_view::npos;
    std::string_view opener = "{{";
    std::size_t depth = 0;
    for (std::size_t tag = text.find(opener), at = 0; tag != npos; tag = text.find(opener, at)) {
        at = text.find_first_not_of(" \t\r\n", tag + opener.size());
        if (at == npos) break;
        if ((text[at] == '#' || text[at] == '^') && ++depth > limits::nesting) return tag;
        if (text[at] == '/' && depth > 0) --depth;
        if (text[at] != '=') continue;
        const std::size_t start = text.find_first_not_of(' ', at + 1);
        at = text.find(' ', start);
        if (at != npos) opener = text.substr(start, at - start);
    }
    return npos;
}

void flatten_tags(const mustache::component<std::string>& parent, std::vector<Step>& steps) {
    using enum mustache::tag_type;
    for (const auto& part : parent.children) {
        const mustache::tag_type type = part.tag.type;
        Step& step = steps.emplace_back(Step{Step::Kind::silent, part.tag.name, part.position});
        if (type == text) step = {Step::Kind::text, part.text, part.position};
        if (type == variable || type == unescaped_variable) step.kind = Step::Kind::variable;
        if (type == partial) step.kind = Step::Kind::partial;
        if (!part.tag.is_section_begin()) continue;
        step.kind = type == section_begin ? Step::Kind::section : Step::Kind::inverted;
        flatten_tags(part, steps);
        steps.push_back({Step::Kind::end});
    }
}

/// A line that has only blanks and tags that write nothing leaves nothing. A partial on it takes
/// its indentation.
void drop_standalone_lines(std::vector<Step>& steps) {
    const auto is_text = [](const Step& step) { return step.kind == Step::Kind::text; };
    const auto ends_line = [&](const Step& step) {
        return is_text(step) && (step.text.ends_with('\n') || step.text == "\r");
    };
    const auto writes = [&](const Step& step) {
        return step.kind == Step::Kind::variable ||
               (is_text(step) && step.text.find_first_not_of(" \t\r\n") != std::string::npos);
    };
    for (auto first = steps.begin(), end = first; first != steps.end(); first = end) {
        end = std::find_if(first, steps.end(), ends_line);
        if (end != steps.end()) ++end;
        if (std::any_of(first, end, writes) || std::all_of(first, end, is_text)) continue;
        const auto partial = std::ranges::find(first, end, Step::Kind::partial, &Step::kind);
        for (auto step = first; step != end; ++step) {
            if (!is_text(*step)) continue;
            if (partial != end && step < partial) partial->indent += step->text;
            step->text.clear();
        }
    }
}

/// Joins runs of text, and links each section to its end.
std::vector<Step> linked(std::vector<Step> steps) {
    std::vector<Step> kept;
    std::vector<std::size_t> open;
    for (Step& step : steps) {
        if (step.kind == Step::Kind::silent) continue;
        if (step.kind == Step::Kind::text && !kept.empty() && kept.back().kind == step.kind) {
            kept.back().text += step.text;
            continue;
        }
        if (step.kind == Step::Kind::section || step.kind == Step::Kind::inverted)
            open.push_back(kept.size());
        if (step.kind == Step::Kind::end) {
            kept[open.back()].link = kept.size();
            open.pop_back();
        }
        kept.push_back(std::move(step));
    }
    return kept;
}

Result<void> parse_steps(Template::File& file) {
    if (const std::size_t at = too_deep_at(file.text); at != std::string_view::npos)
        return file.fault(Rule::limit, at, "sections nest more than the limit of 128 deep");
    mustache::context<std::string> no_data;
    mustache::context_internal<std::string> context(no_data);
    mustache::component<std::string> root;
    std::string error;
    const mustache::parser<std::string> parser(file.text, context, root, error);
    if (!error.empty()) {
        // Such as: Unclosed section "bodies" at 12
        const std::size_t at = error.rfind(" at ");
        const auto offset = parse_integer(std::string_view(error).substr(at + 4)).value_or(0);
        return file.fault(Rule::syntax, static_cast<std::size_t>(offset),
                          lower_case(error.substr(0, 1)) + terminal_text(error.substr(1, at - 1)),
                          "tags are as in {{name}}, and each {{#name}} needs its {{/name}}");
    }
    std::vector<Step> steps;
    flatten_tags(root, steps);
    drop_standalone_lines(steps);
    file.steps = linked(std::move(steps));
    return {};
}

class TemplateLoader {
public:
    explicit TemplateLoader(std::deque<Template::File>& files) : files_(files) {}

    /// Gives the file's number.
    Result<std::size_t> load(const std::string& path) {
        const auto [entry, is_new] = numbers_.try_emplace(real_path(path), files_.size());
        if (!is_new) return entry->second;
        const Result<std::string> bytes = read_file(path, most_template_bytes);
        std::string storage;
        const Result<std::string_view> text =
            bytes ? decode_text(*bytes, path, storage) : bytes.error();
        if (!text) return text.error();
        Template::File& file = files_.emplace_back(Template::File{path, std::string(*text)});
        if (const Result<void> parsed = parse_steps(file); !parsed) return parsed.error();
        open_.push_back(entry->first);
        for (Step& step : file.steps) {
            if (step.kind != Step::Kind::partial) continue;
            const Result<std::size_t> partial = load_partial(file, step);
            if (!partial) return partial.error();
            step.link = *partial;
        }
        open_.pop_back();
        return entry->second;
    }

private:
    Result<std::size_t> load_partial(const Template::File& file, const Step& step) {
        std::string path =
            (std::filesystem::path(file.path).parent_path() / step.text).generic_string();
        if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
            path += ".mustache";
        if (std::ranges::find(open_, real_path(path)) != open_.end())
            return file.fault(Rule::limit, step.offset,
                              fmt::format("the template {} includes itself", quote(step.text)),
                              "the data has no tree for it to follow; remove the tag");
        if (open_.size() == limits::nesting)
            return file.fault(Rule::limit, step.offset,
                              "templates include others more than the limit of 128 deep");
        Result<std::size_t> loaded = load(path);
        if (loaded || loaded.error().code != Errc::io) return loaded;
        return file.fault(Rule::missing_file, step.offset, loaded.error().message,
                          "a partial is a file beside the template, with or without .mustache");
    }

    std::deque<Template::File>& files_;
    std::map<std::string, std::size_t> numbers_;  ///< By real path.
    std::vector<std::string> open_;               ///< Those that include the one in hand.
};

}  // namespace

Error Template::File::fault(Rule rule, std::size_t offset, std::string message,
                            std::string help) const {
    return failure(Source(path, text).finding(rule, offset, std::move(message), std::move(help)));
}

Result<Template> Template::load(const std::string& path) {
    Template loaded;
    if (const Result<std::size_t> read = TemplateLoader(loaded.files_).load(path); !read)
        return read.error();
    return loaded;
}

std::vector<std::string> Template::paths() const {
    std::vector<std::string> all;
    all.reserve(files_.size());
    for (const File& file : files_) all.push_back(file.path);
    return all;
}

}  // namespace shapekit
