npm run tools -- zig actionlint old-v8 node-arm64 musl node-musl runtimes consumers deployers platformio typedoc wrapped-libraries dependents rollup
