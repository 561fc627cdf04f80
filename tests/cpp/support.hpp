// Tests register themselves, and a failed check ends its test.
#ifndef GAULT_TESTS_SUPPORT_HPP
#define GAULT_TESTS_SUPPORT_HPP

#include <gault.hpp>

using Test = std::pair<const char *, void (*)()>;
inline std::vector<Test> tests;
// A scene with a terrain "ground" and a coupled "blade" on a path.
inline std::string scene_path;

#define TEST(name)                                                           \
  static void name();                                                        \
  static const bool name##_listed = (tests.emplace_back(#name, name), true); \
  static void name()

#define CHECK(...) require((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

inline void require(bool holds, const char *what, const char *file, int line) {
  if (!holds) throw std::logic_error(file + (':' + std::to_string(line)) + ": " + what);
}

template <class Action>
bool throws(gault_status status, const std::string &words, Action action) {
  try {
    action();
  } catch (const gault::Error &error) {
    return error.status() == status && std::string(error.what()).find(words) != std::string::npos;
  }
  return false;
}

inline bool near(double a, double b, double tolerance = 1e-12) {
  return std::abs(a - b) <= tolerance * std::fmax(1.0, std::abs(b));
}

inline bool near(gault_vec3 a, gault_vec3 b, double tolerance = 1e-12) {
  return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z) <=
         tolerance * std::fmax(1.0, std::hypot(b.x, b.y, b.z));
}

#endif
