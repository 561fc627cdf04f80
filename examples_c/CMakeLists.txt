# cmake -S . -B build -DCMAKE_PREFIX_PATH=SDK && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(gault_examples C)

find_package(gault 0.1 REQUIRED)

foreach(example push_blade bulldoze)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE gault::gault $<$<BOOL:${UNIX}>:m>)
  if(WIN32)
    # Windows looks for the library beside the program.
    add_custom_command(TARGET ${example} POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy_if_different
      $<TARGET_FILE:gault::gault> $<TARGET_FILE_DIR:${example}> VERBATIM)
  endif()
endforeach()
