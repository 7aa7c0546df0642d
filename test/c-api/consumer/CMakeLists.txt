# A project that uses the library as a user's would.
cmake_minimum_required(VERSION 4.4)
project(consumer C)
add_subdirectory(../../.. curve9767)
add_executable(driver driver.c ${EXTRA_SOURCES})
target_include_directories(driver PRIVATE ${CMAKE_BINARY_DIR})
target_link_libraries(driver PRIVATE curve9767::curve9767)
