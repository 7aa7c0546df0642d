# Makes the shared library export exactly the functions that curve9767.h declares.
set(header "${CMAKE_CURRENT_LIST_DIR}/include/curve9767.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(READ "${header}" declarations)
string(REGEX MATCHALL "curve9767_[a-z0-9_]*[a-z0-9]\\(" functions "${declarations}")
list(TRANSFORM functions REPLACE "\\($" "")
list(REMOVE_DUPLICATES functions)

if(WIN32)
  set(export_file "${CMAKE_CURRENT_BINARY_DIR}/curve9767.def")
  list(JOIN functions "\n" names)
  set(exports "EXPORTS\n${names}\n")
  target_sources(curve9767 PRIVATE "${export_file}")
elseif(APPLE)
  set(export_file "${CMAKE_CURRENT_BINARY_DIR}/curve9767.exports")
  list(JOIN functions "\n_" names)
  set(exports "_${names}\n")
  target_link_options(curve9767 PRIVATE "LINKER:-exported_symbols_list,${export_file}")
else()
  set(export_file "${CMAKE_CURRENT_BINARY_DIR}/curve9767.map")
  list(JOIN functions ";\n" names)
  set(exports "{\nglobal:\n${names};\nlocal: *;\n};\n")
  # Lazy binding would save registers that hold secrets below the stack that a call wipes.
  target_link_options(curve9767 PRIVATE "LINKER:--version-script=${export_file}" "LINKER:-z,now")
endif()
file(CONFIGURE OUTPUT "${export_file}" CONTENT "${exports}")

# Before version 1.0, a minor release may change the ABI.
set_target_properties(curve9767 PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS "${export_file}")
