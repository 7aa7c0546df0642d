npm run tools -- valgrind-arm64
