# For FetchContent and add_subdirectory. Cargo builds gault, and this gives the targets that
# find_package(gault) gives from an SDK.
cmake_minimum_required(VERSION 3.16)
project(gault LANGUAGES C)

find_program(GAULT_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT GAULT_CARGO)
  message(FATAL_ERROR "gault is built with Rust, and cargo was not found. Install it from "
                      "rustup.rs, or use gault's SDK with find_package(gault).")
endif()
set(GAULT_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds gault")
set(GAULT_RUST_TARGET "" CACHE STRING "Rust's name for the platform, if it is not Cargo's default")
if(CMAKE_CROSSCOMPILING AND NOT GAULT_RUST_TARGET)
  message(FATAL_ERROR "Set GAULT_RUST_TARGET to cross-compile gault.")
endif()

set(built "${GAULT_CARGO_TARGET_DIR}/release")
set(platform "")
if(GAULT_RUST_TARGET)
  set(built "${GAULT_CARGO_TARGET_DIR}/${GAULT_RUST_TARGET}/release")
  set(platform --target "${GAULT_RUST_TARGET}")
endif()

include(sdk/gault-targets.cmake)
gault_import_targets("${CMAKE_CURRENT_SOURCE_DIR}/include" "${built}" "${built}" gault.dll.lib GLOBAL)

# Always optimised, since physics is unusably slow otherwise.
add_custom_target(gault_cargo
  COMMAND "${GAULT_CARGO}" build --release --locked --workspace ${platform}
          --target-dir "${GAULT_CARGO_TARGET_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS ${gault_files}
  USES_TERMINAL VERBATIM)
foreach(target IN LISTS gault_targets)
  add_dependencies(${target} gault_cargo)
endforeach()
