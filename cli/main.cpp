#include "cli/program.hpp"

int main(int argc, char** argv) { return knightwalk::cli::run_program(argc, argv); }
