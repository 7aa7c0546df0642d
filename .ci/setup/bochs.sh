# Only a CPU without AVX-512 needs the emulator and its guest's kernel.
if node scripts/requires-bochs.ts; then
  xargs apt-get install -qq -y --no-install-recommends <.ci/setup/bochs.packages >/dev/null
  npm run tools -- linux-kernel
fi
