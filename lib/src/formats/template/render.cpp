#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "base/limits.h"
#include "formats/export/exporting.h"
#include "formats/template/template.h"

namespace shapekit {
namespace {

const TemplateValue* field_of(const TemplateObject& object, std::string_view name) {
    for (const TemplateValue& value : object) {
        if (value.name == name) return &value;
    }
    return nullptr;
}

class TemplateRenderer {
public:
    using File = Template::File;
    using Kind = Template::Step::Kind;

    TemplateRenderer(const std::deque<File>& files, const TemplateObject& data)
        : files_(files), scopes_{&data} {}

    Result<std::string> run() && {
        const Result<void> done = follow(files_[0], 0, files_[0].steps.size());
        if (!done) return done.error();
        return std::move(text_);
    }

private:
    using Lister = std::function<Result<TemplateList>()>;

    Result<void> follow(const File& file, std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            const Template::Step& step = file.steps[i];
            Result<void> done = take(file, i);
            if (done) done = check_limits(file, step);
            if (!done) return done;
            if (step.kind == Kind::section || step.kind == Kind::inverted) i = step.link;
        }
        return {};
    }

    /// Sections within sections can run for ever and write nothing.
    Result<void> check_limits(const File& file, const Template::Step& step) {
        constexpr std::size_t most_work = 500'000'000;
        constexpr std::size_t most_idle_work = 50'000'000;
        if (text_.size() > limits::file_bytes)
            return file.fault(Rule::limit, step.offset,
                              "the output would pass the limit of 256 MiB",
                              "write fewer bodies to a file");
        if (++work_ > std::min(most_work, most_idle_work + 64 * text_.size()))
            return file.fault(Rule::limit, step.offset, "the template passes the limit on steps",
                              "look for a section within another of the same name");
        return {};
    }

    Result<void> take(const File& file, std::size_t index) {
        const Template::Step& step = file.steps[index];
        if (step.kind == Kind::text) {
            add_lines(step.text);
            return {};
        }
        if (step.kind == Kind::partial) return include_partial(file, step);
        if (step.kind == Kind::section && step.text == "error") return raise_error(file, index);
        const TemplateValue* value = find(step.text, step.kind != Kind::variable);
        if (value == nullptr) return unknown_name(file, step);
        return step.kind == Kind::variable ? write(file, step, *value) : enter(file, index, *value);
    }

    void indent_line() {
        if (text_.empty() || text_.back() == '\n') text_ += indent_;
    }

    void add_lines(std::string_view lines) {
        while (!lines.empty() && text_.size() <= limits::file_bytes) {
            const std::size_t size = std::min(lines.find('\n'), lines.size() - 1) + 1;
            indent_line();
            text_ += lines.substr(0, size);
            lines.remove_prefix(size);
        }
    }

    Result<void> include_partial(const File& file, const Template::Step& step) {
        const std::size_t outer = indent_.size();
        indent_ += step.indent;
        work_ += step.indent.size();
        Result<void> done = nest(file, step, files_[step.link], 0);
        indent_.resize(outer);
        return done;
    }

    /// Follows `inner` from `first` to the end of `step`'s section, or of the file.
    Result<void> nest(const File& file, const Template::Step& step, const File& inner,
                      std::size_t first) {
        if (++depth_ > limits::nesting)
            return file.fault(Rule::limit, step.offset,
                              "sections nest more than the limit of 128 deep");
        Result<void> done =
            follow(inner, first, step.kind == Kind::partial ? inner.steps.size() : step.link);
        --depth_;
        return done;
    }

    Result<void> raise_error(const File& file, std::size_t index) {
        const Template::Step& step = file.steps[index];
        text_.clear();
        indent_.clear();
        if (Result<void> done = nest(file, step, file, index + 1); !done) return done;
        return file.fault(Rule::unsupported, step.offset, terminal_text(text_));
    }

    /// To a section, whatever is inside a value that is false is false too.
    const TemplateValue* find(std::string_view name, bool is_section) const {
        const TemplateValue* value = nullptr;
        for (const TemplateObject* scope : scopes_) {
            if (const TemplateValue* own = field_of(*scope, name.substr(0, name.find('.'))))
                value = own;
        }
        while (value != nullptr && name.find('.') != std::string_view::npos) {
            const auto* flag = std::get_if<bool>(&value->is);
            if (is_section && flag != nullptr && !*flag) break;
            name.remove_prefix(name.find('.') + 1);
            const auto* object = std::get_if<TemplateObject>(&value->is);
            value = object == nullptr ? nullptr : field_of(*object, name.substr(0, name.find('.')));
        }
        return value;
    }

    Error unknown_name(const File& file, const Template::Step& step) const {
        std::vector<std::string_view> names;
        for (const TemplateObject* scope : scopes_) {
            for (const TemplateValue& value : *scope) names.push_back(value.name);
        }
        const std::string_view near = nearest(step.text, names);
        return file.fault(Rule::unknown_name, step.offset,
                          fmt::format("the data has no {} here", quote(step.text)),
                          near.empty() ? "'man 5 shapekit-template' lists the names"
                                       : fmt::format("did you mean {}?", quote(near)));
    }

    Result<void> write(const File& file, const Template::Step& step, const TemplateValue& value) {
        indent_line();
        if (const auto* text = std::get_if<std::string>(&value.is)) {
            text_ += *text;
        } else if (const auto* number = std::get_if<double>(&value.is)) {
            text_ += plain_number(*number);
        } else if (const auto* flag = std::get_if<bool>(&value.is)) {
            text_ += *flag ? "true" : "false";
        } else {
            return file.fault(Rule::bad_value, step.offset,
                              fmt::format("{} is not one value", quote(step.text)),
                              "open it as a section, with # before its name");
        }
        return {};
    }

    Result<void> enter_object(const File& file, std::size_t index, const TemplateObject& object) {
        work_ += object.size();
        scopes_.push_back(&object);
        Result<void> done = nest(file, file.steps[index], file, index + 1);
        scopes_.pop_back();
        return done ? check_limits(file, file.steps[index]) : done;
    }

    Result<void> enter(const File& file, std::size_t index, const TemplateValue& value) {
        const Template::Step& step = file.steps[index];
        const auto* lister = std::get_if<Lister>(&value.is);
        const Result<TemplateList> list = lister != nullptr ? (*lister)() : TemplateList{};
        if (!list) return list.error();
        const auto* flag = std::get_if<bool>(&value.is);
        const bool is_true = lister != nullptr ? list->size > 0 : flag == nullptr || *flag;
        if (is_true == (step.kind == Kind::inverted)) return {};
        if (const auto* object = std::get_if<TemplateObject>(&value.is))
            return enter_object(file, index, *object);
        if (list->size == 0) return nest(file, step, file, index + 1);
        for (std::size_t i = 0; i < list->size; ++i) {
            TemplateObject item = list->item(i);
            item.push_back({"index", static_cast<double>(i)});
            item.push_back({"first", i == 0});
            item.push_back({"last", i + 1 == list->size});
            if (Result<void> done = enter_object(file, index, item); !done) return done;
        }
        return {};
    }

    const std::deque<File>& files_;
    std::vector<const TemplateObject*> scopes_;  ///< The innermost last.
    std::string text_;
    std::string indent_;  ///< Of the partials that are open.
    std::size_t depth_ = 0;
    std::size_t work_ = 0;
};

}  // namespace

Result<std::string> Template::render(const TemplateObject& data) const {
    return TemplateRenderer(files_, data).run();
}

}  // namespace shapekit
