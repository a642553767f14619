// Does nothing but load the C++ library: the least that any such program takes to start.

#include <exception>

int main() { return std::uncaught_exceptions(); }
