# The small build as a Zephyr module. See docs/embedded.md.
if(NOT CONFIG_CURVE9767)
  return()
endif()

set(root "${CMAKE_CURRENT_LIST_DIR}/..")
include("${root}/native/generated/sources.cmake")
list(TRANSFORM firmware_sources PREPEND "${root}/")

zephyr_library_named(curve9767)
zephyr_library_sources(${firmware_sources})
zephyr_include_directories("${root}/native/include")
# The stack that each call wipes is sized for optimised frames, so a debug build is optimised too.
zephyr_library_compile_options(-Os -fno-lto)
if(CONFIG_CURVE9767_COMPACT)
  zephyr_library_compile_options(-DCURVE9767_COMPACT)
endif()
foreach(size SMALL MEDIUM LARGE)
  if(CONFIG_CURVE9767_TABLE_${size})
    zephyr_compile_definitions(CURVE9767_TABLE_${size})
  endif()
endforeach()
