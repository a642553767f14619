#include "project/convert_output.h"

#include <fmt/core.h>
#include <shapekit/scene.h>

#include <algorithm>

#include "base/findings.h"
#include "base/words.h"

namespace shapekit {
namespace {

/// The format with the longest extension that fits. Plain .json and .yaml are shapekit's own.
Result<FormatInfo> format_for(const std::string& path) {
    std::string lower = lower_case(path);
    if (lower.ends_with(".yml")) lower.insert(lower.size() - 2, "a");
    std::optional<FormatInfo> best;
    std::size_t longest = 0;
    std::vector<std::string_view> endings;
    for (const FormatInfo& format : formats()) {
        const std::string_view end =
            format.extension.substr(format.native ? format.extension.rfind('.') : 0);
        if (format.writable) endings.push_back(format.extension);
        if (!format.writable || !lower.ends_with(end)) continue;
        if (end.size() > longest || (end.size() == longest && format.native)) best = format;
        longest = std::max(longest, end.size());
    }
    if (best) return *best;
    return bad_argument(
        fmt::format("cannot tell a format from the name {}; end it with {}, or with / for a "
                    "folder, or give --to",
                    quote(path), listed(endings)));
}

}  // namespace

Result<void> OutputFormat::choose_format(const ConvertOptions& options, bool to_folder) {
    std::string_view name = options.format;
    if (name.empty()) {
        const Result<FormatInfo> info =
            format_for(to_folder || options.output == "-" ? ".shape" : options.output);
        if (!info) return info.error();
        name = info->name;
    }
    const Result<const Format*> named = format_named(name);
    if (!named) return named.error();
    const std::vector<FormatInfo> all = formats();
    format_ = **named;
    format_.info = *std::ranges::find(all, name, &FormatInfo::name);
    if (to_folder || !is_scene({}, options.output) || is_scene({}, info().extension)) return {};
    return bad_argument(fmt::format(
        "{} is the name of a scene, and the format is {}; end it with {}, or with .scene.yaml",
        quote(options.output), name, info().extension));
}

Result<void> OutputFormat::choose_template(const ConvertOptions& options) {
    if (!options.format.empty()) return bad_argument("give --to or --template, not both");
    Result<Template> loaded = Template::load(options.template_file);
    if (!loaded) return loaded.error();
    template_ = *std::move(loaded);
    // "bevy.ron.mustache" writes .ron files.
    std::string_view name = options.template_file;
    name.remove_prefix(folder_part(name).size());
    name = name.substr(0, name.rfind('.'));
    extension_ = name.rfind('.') == std::string_view::npos ? ".txt" : name.substr(name.rfind('.'));
    format_ = template_format();
    format_.info.extension = extension_;
    return {};
}

Result<void> OutputFormat::choose(const ConvertOptions& options, bool to_folder, Conversion& said) {
    if (options.output.empty()) return bad_argument("no output was given");
    if (options.max_pieces.value_or(1) < 1) return bad_argument("max_pieces must be 1 or more");
    Result<void> chosen = options.template_file.empty() ? choose_format(options, to_folder)
                                                        : choose_template(options);
    if (!chosen) return chosen;
    if (options.asset_version && !has_versions())
        return bad_argument(fmt::format(
            "--asset-version is for json, yaml and shapeb, and the format is {}", info().name));
    if (!options.outlines || format_.needs.has_chains) return {};
    if (!template_)
        return bad_argument(fmt::format(
            "--outlines is for box2d, godot, love and unity, and the format is {}", info().name));
    said.warnings.emplace_back(
        "--outlines has no effect on a template, which always has `outlines`");
    return {};
}

}  // namespace shapekit
