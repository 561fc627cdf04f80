#include <cstdio>

#include "support.hpp"

int main(int argc, char **argv) {
  if (argc != 2) return std::fputs("usage: tests SCENE\n", stderr), 2;
  scene_path = argv[1];
  std::size_t failures = 0;
  for (const auto &[name, test] : tests) {
    try {
      test();
    } catch (const std::exception &error) {
      std::fprintf(stderr, "%s: %s\n", name, error.what());
      failures++;
    }
  }
  std::printf("%zu of %zu tests passed\n", tests.size() - failures, tests.size());
  return failures > 0;
}
