{
  "target_defaults": {
    "defines": [
      "NAPI_VERSION=8"
    ],
    "cflags!": [
      "-O3",
      "-fno-omit-frame-pointer"
    ],
    "cflags": [
      "-O2",
      "-fvisibility=hidden"
    ],
    "cflags_c": [
      "-std=c23"
    ],
    "ldflags": [
      "-s",
      "-Wl,--as-needed",
      "-Wl,-z,now"
    ],
    "xcode_settings": {
      "GCC_C_LANGUAGE_STANDARD": "c23",
      "GCC_OPTIMIZATION_LEVEL": "2",
      "GCC_SYMBOLS_PRIVATE_EXTERN": "YES"
    }
  },
  "includes": [
    "native/generated/addons.gypi"
  ]
}
