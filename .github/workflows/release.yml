# Builds every addon with Zig, and packs one tarball for a maintainer to publish.
# actionlint checks this file, but it has not run on GitHub. See docs/installing.md for what is tested.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: npm ci --ignore-scripts
      - run: node scripts/build-js.ts
      - run: npm run release
      - run: npm run check:addon
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: build/release/*.tgz
          if-no-files-found: error
