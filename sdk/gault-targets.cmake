# gault::gault is the shared library, gault::static the static one (not on Windows), and
# gault::command the program.

# Leaves their names in gault_targets, and their files in gault_files.
function(gault_import_targets include bin lib msvc_import)
  add_library(gault::gault SHARED IMPORTED ${ARGN})
  add_executable(gault::command IMPORTED ${ARGN})
  set(targets gault::gault gault::command)
  set(program "${bin}/gault")
  if(WIN32)
    set(program "${bin}/gault.exe")
    set(shared "${bin}/gault.dll")
    set(other "${lib}/libgault.dll.a")
    if(MSVC)
      set(other "${lib}/${msvc_import}")
    endif()
    set_target_properties(gault::gault PROPERTIES IMPORTED_IMPLIB "${other}")
  else()
    set(shared "${lib}/libgault${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(other "${lib}/libgault.a")
    if(APPLE)
      set_target_properties(gault::gault PROPERTIES IMPORTED_SONAME "@rpath/libgault.dylib")
    else()
      set_target_properties(gault::gault PROPERTIES IMPORTED_SONAME "libgault.so.1")
      # A project that installs the library must get the file, and not a link to it.
      if(IS_SYMLINK "${shared}")
        get_filename_component(shared "${shared}" REALPATH)
      endif()
    endif()
    add_library(gault::static STATIC IMPORTED ${ARGN})
    list(APPEND targets gault::static)
    set_target_properties(gault::static PROPERTIES
      IMPORTED_LOCATION "${other}"
      INTERFACE_INCLUDE_DIRECTORIES "${include}"
      INTERFACE_LINK_LIBRARIES "m;pthread;${CMAKE_DL_LIBS}")
  endif()
  set_target_properties(gault::gault PROPERTIES
    IMPORTED_LOCATION "${shared}"
    INTERFACE_INCLUDE_DIRECTORIES "${include}")
  set_target_properties(gault::command PROPERTIES IMPORTED_LOCATION "${program}")
  set(gault_targets ${targets} PARENT_SCOPE)
  set(gault_files "${shared}" "${other}" "${program}" PARENT_SCOPE)
endfunction()
