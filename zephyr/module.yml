name: curve9767
build:
  cmake: zephyr
  kconfig: zephyr/Kconfig
