#include "draw/page.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include "draw/picture.h"

namespace shapekit::draw {

std::string playback_page(std::string_view title, std::string_view run) {
    constexpr std::string_view title_mark = "TITLE";
    constexpr std::string_view run_mark = "null";
    const std::string_view page = page_template();
    const std::size_t at_title = page.find(title_mark);
    const std::size_t after_title = at_title + title_mark.size();
    const std::size_t at_run = page.find(run_mark, page.find(R"(id="run")"));

    std::string out(page.substr(0, at_title));
    out += xml_text(shortened(title, 200));
    out += page.substr(after_title, at_run - after_title);
    // In JSON a < can only be in a string, where it could otherwise end the element.
    for (const char& c : run)
        out += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
    out += page.substr(at_run + run_mark.size());
    return out;
}

std::string picture_page(std::string_view title, std::string_view svg) {
    return fmt::format(
        "<!doctype html>\n<html lang=\"en\">\n<meta "
        "charset=\"utf-8\">\n<title>{}</title>\n{}</html>\n",
        xml_text(shortened(title, 200)), svg);
}

}  // namespace shapekit::draw
