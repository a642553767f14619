#include <CLI/CLI.hpp>

int main(int argc, char** argv) {
    CLI::App app{"Validate, convert, collide and simulate 2D collision shapes", "shapekit"};
    app.set_version_flag("--version", "shapekit " SHAPEKIT_VERSION);
    CLI11_PARSE(app, argc, argv);
}
