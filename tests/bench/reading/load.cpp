// Loads a shape file into compounds, as a game would, and prints how many pieces it has.

#include <shapekit/asset.h>

#include <cstdio>
#include <cstdlib>
#include <string>

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::fputs("usage: bench_load FILE THREADS\n", stderr);
        return 2;
    }
    const int threads = std::stoi(argv[2]);
    const auto loaded = shapekit::load_file(argv[1], {.threads = threads});
    std::size_t pieces = 0;
    for (const shapekit::LoadedBody& body : loaded->bodies) pieces += body.compound.pieces().size();
    std::printf("%zu\n", pieces);
    std::exit(0);  // Freeing a million pieces is no part of loading them.
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
