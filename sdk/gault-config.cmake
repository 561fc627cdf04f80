# find_package(gault). The SDK may lie anywhere.
if(NOT TARGET gault::gault)
  include("${CMAKE_CURRENT_LIST_DIR}/gault-targets.cmake")
  get_filename_component(gault_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  gault_import_targets("${gault_prefix}/include" "${gault_prefix}/bin" "${gault_prefix}/lib" gault.lib)
endif()
