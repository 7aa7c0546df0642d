# The C library, as the target curve9767::curve9767. See docs/embedded.md.
cmake_minimum_required(VERSION 4.4)
file(READ package.json manifest)
string(JSON version GET "${manifest}" version)
project(curve9767 VERSION ${version} LANGUAGES C ASM)

# A toolchain file need not name its system, so the compiler is asked as well.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(probe "${CMAKE_CURRENT_BINARY_DIR}/bare_metal.c")
file(WRITE "${probe}" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/native/src/base/target.h\"\n"
  "typedef char is_bare_metal[BARE_METAL ? 1 : -1];\n")
try_compile(CURVE9767_BARE_METAL "${CMAKE_CURRENT_BINARY_DIR}" "${probe}")
set(bare_metal ${CURVE9767_BARE_METAL})
if(CMAKE_SYSTEM_NAME MATCHES "^(Generic|PICO)")
  set(bare_metal ON)
endif()
option(CURVE9767_FIRMWARE "The small build, with assembly where there is some" ${bare_metal})
option(CURVE9767_COMPACT "In the small build, trade cycles for flash" OFF)

set(tables small medium large)
set(CURVE9767_TABLE medium CACHE STRING "The size of the tables of the base point and of peers, in firmware")
set_property(CACHE CURVE9767_TABLE PROPERTY STRINGS ${tables})
if(NOT CURVE9767_TABLE IN_LIST tables)
  message(FATAL_ERROR "CURVE9767_TABLE must be small, medium or large, not '${CURVE9767_TABLE}'")
endif()

include(native/generated/sources.cmake)

# The options come after the build type's, so a debug build is optimised too: the stack that each
# call wipes is sized for optimised frames.
if(CURVE9767_FIRMWARE OR bare_metal)
  set(sources ${firmware_sources})
  file(STRINGS native/firmware/flags.txt options)
  string(TOUPPER "CURVE9767_TABLE_${CURVE9767_TABLE}" table)
  if(CURVE9767_COMPACT)
    list(APPEND options -DCURVE9767_COMPACT)
  endif()
  if(NOT CURVE9767_FIRMWARE)
    list(FILTER sources EXCLUDE REGEX "\\.S$")
    list(APPEND options -DCURVE9767_PORTABLE)
  endif()
  # The assembly files are empty unless they are built for a Cortex-M, and a toolchain file may
  # select the core in CMAKE_C_FLAGS only.
  if(NOT CMAKE_ASM_FLAGS MATCHES "-m(cpu|arch)=")
    string(REGEX MATCHALL " (-m(cpu|arch|abi|float-abi|fpu)|--target)=[^ ]+| -mthumb" target_flags " ${CMAKE_C_FLAGS}")
    string(APPEND CMAKE_ASM_FLAGS ${target_flags})
  endif()
else()
  set(sources ${host_sources})
  set(options -O2 -fPIC)
  set(CMAKE_C_STANDARD 23)
  set(CMAKE_C_EXTENSIONS OFF)
  set(table CURVE9767_TABLE_LARGE)
endif()

if(BUILD_SHARED_LIBS AND NOT bare_metal)
  add_library(curve9767 SHARED ${sources})
  include(native/shared_library.cmake)
else()
  add_library(curve9767 STATIC ${sources})
endif()
add_library(curve9767::curve9767 ALIAS curve9767)
target_sources(curve9767 PUBLIC FILE_SET HEADERS BASE_DIRS native/include FILES native/include/curve9767.h)
target_compile_definitions(curve9767 PUBLIC ${table})
target_compile_options(curve9767 PRIVATE "$<$<COMPILE_LANGUAGE:C>:${options}>")

option(CURVE9767_INSTALL "Install the library, with its CMake package and pkg-config file" ${PROJECT_IS_TOP_LEVEL})
if(CURVE9767_INSTALL)
  include(GNUInstallDirs)
  include(CMakePackageConfigHelpers)
  set(package "${CMAKE_INSTALL_LIBDIR}/cmake/curve9767")
  install(TARGETS curve9767 EXPORT curve9767 FILE_SET HEADERS)
  install(EXPORT curve9767 NAMESPACE curve9767:: FILE curve9767-config.cmake DESTINATION "${package}")
  write_basic_package_version_file(curve9767-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(FILES "${PROJECT_BINARY_DIR}/curve9767-config-version.cmake" DESTINATION "${package}")

  # Its paths start from its own place, so `cmake --install --prefix` and a moved folder work.
  file(RELATIVE_PATH includes "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  file(CONFIGURE OUTPUT curve9767.pc @ONLY CONTENT [[
Name: curve9767
Description: Signatures, encryption and sessions on Curve9767
Version: @PROJECT_VERSION@
Cflags: -I${pcfiledir}/@includes@ -D@table@
Libs: -L${pcfiledir}/.. -lcurve9767
]])
  install(FILES "${PROJECT_BINARY_DIR}/curve9767.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
