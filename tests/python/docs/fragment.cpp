// All that the manual's fragments of C++ take for granted.
#include <gault.hpp>

gault_body_state state = {{2.0, 1.0, 0.0}, {1.0, 0.0, 0.0, 0.0}, {}, {}};

int main() {
  // FRAGMENT
}
