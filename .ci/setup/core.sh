npm run tools -- emscripten binaryen clang
