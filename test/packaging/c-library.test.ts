/** The C library as its users get it: from the tarball, by each build system. */
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Chip } from '../../native/firmware/emulated/chip.ts';
import { RP2040_FLASH } from '../../native/firmware/toolchain.ts';
import manifest from '../../package.json';
import { describeWith } from '../support/needs.ts';
import {
  createTestDirectory,
  install,
  output,
  pack,
  ROOT,
  run,
  toolPath,
} from '../support/project.ts';
import { debianProgram, pinnedTools } from '../support/tools.ts';

const project = await install((await pack()).path);
const library = join(project, 'node_modules/curve9767');
const shell = (cwd, line, options) => output(cwd, ['sh', '-ec', line], options);
const blocksOf = (page, language) =>
  [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter((match) => match[1] === language)
    .map((match) => match[2]);

const PAGE = 'docs/signed-firmware.md';
const [BOOTLOADER] = blocksOf(PAGE, 'c');
const [MAKE_KEY, BUILD, SIGN] = blocksOf(PAGE, 'sh');
const SLOT = 0x10080000 - RP2040_FLASH;

const CORE = '-mcpu=cortex-m0plus -mthumb';
const EMULATED = join(ROOT, 'native/firmware/emulated');
const LINK = `-nostartfiles -Wl,--gc-sections,--entry=start,--defsym=FLASH_START=${RP2040_FLASH},--defsym=RAM_START=0x20000000 -T${EMULATED}/image.ld ${EMULATED}/start.c`;
const TOOLCHAIN = `set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_FLAGS_INIT "${CORE}")
set(CMAKE_ASM_FLAGS_INIT "${CORE}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "${LINK}")`;
const forArm = {
  ...debianProgram('cmake'),
  ...debianProgram('arm-none-eabi-gcc', 'gcc-arm-none-eabi'),
};

const inProject = (name) => readFileSync(join(project, name));

function write(root, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

beforeAll(async () => {
  write(project, { 'app.bin': 'an application'.repeat(999) });
  await shell(project, MAKE_KEY + SIGN);
});

/** What `main` returns on the emulated Cortex-M0+. */
async function statusOf(elf, update = []) {
  await run(project, ['arm-none-eabi-objcopy', '-O', 'binary', elf, `${elf}.flash`]);
  const chip = new Chip(readFileSync(`${elf}.flash`));
  chip.mcu.flash.set(update, SLOT);
  chip.reset();
  while (!chip.mcu.core.waiting) chip.step();
  return chip.mcu.core.registers[0];
}

/** Checks which of the two products is linked. */
async function expectKernels(elf, isCompact) {
  const symbols = await output(project, ['arm-none-eabi-nm', elf]);
  expect(symbols.match(/(?<=T c9767_)(compact_)?product$/gm)).toEqual([
    isCompact ? 'compact_product' : 'product',
  ]);
}

async function expectBootloader(elf, changes = [100], isCompact = false) {
  const update = inProject('update.img');
  expect(await statusOf(elf, update)).toBe(0);
  for (const at of changes) {
    expect(await statusOf(elf, Uint8Array.from(update).with(at, update.at(at) ^ 1))).toBe(1);
  }
  await expectKernels(elf, isCompact);
}

describeWith(forArm, PAGE, () => {
  test('gives a device that accepts the signed image, and refuses a changed one', async () => {
    const [lists] = blocksOf(PAGE, 'cmake');
    write(project, { 'main.c': BOOTLOADER, 'CMakeLists.txt': lists, 'chip.cmake': TOOLCHAIN });
    await shell(project, BUILD);
    await expectBootloader(join(project, 'build/bootloader'), [0, 20, 255, -1], true);
    await shell(
      project,
      SIGN.replace('--image-version 2', '--image-version 1').replaceAll('update.img', 'old.img'),
    );
    expect(await statusOf(join(project, 'build/bootloader'), inProject('old.img'))).toBe(1);
  });
});

/** Returns 0 if what the command wrote is what C computes. */
const USES_HEADERS = `#include <curve9767.h>
#include <string.h>
#include "hybrid.h"
#include "server.h"
int main(void) {
  static curve9767_prepared_key made;
  static curve9767_hybrid_key hybrid_key;
  curve9767_ecdh_key key;
  uint8_t hybrid_sealed[2 + CURVE9767_HYBRID_SEAL_OVERHEAD];
  uint8_t sealed[2 + CURVE9767_SEAL_OVERHEAD], opened[2], random[32] = {1};
  return curve9767_ecdh_keygen(&key, server_seed, sizeof server_seed) || memcmp(key.public_key, server, 32) ||
         curve9767_ecdh_prepare(&made, server) || made.header != server_prepared.header ||
         curve9767_seal_prepared(sealed, "hi", 2, &server_prepared, NULL, random) ||
         curve9767_open(opened, sealed, sizeof sealed, &key, NULL) || memcmp(opened, "hi", 2) ||
         curve9767_hybrid_keygen(&hybrid_key, hybrid_seed) || memcmp(hybrid_key.public_key, hybrid, sizeof hybrid) ||
         curve9767_hybrid_seal_prepared(hybrid_sealed, "pq", 2, &hybrid_prepared, NULL, random) ||
         curve9767_hybrid_open(opened, hybrid_sealed, sizeof hybrid_sealed, &hybrid_key, NULL) || memcmp(opened, "pq", 2);
}`;

async function usingHeaders(table, files) {
  const keys = createTestDirectory();
  const command = `"${project}/node_modules/.bin/curve9767"`;
  await shell(
    keys,
    `${command} keygen encrypt k; ${command} header k --name server --secret --prepared ${table} --out server.h
     ${command} keygen encrypt h --algorithm mlkem768curve9767; ${command} header h --name hybrid --secret --prepared ${table} --out hybrid.h`,
  );
  return write(keys, { 'main.c': USES_HEADERS, ...files });
}

describeWith(
  { ...debianProgram('cmake'), ...debianProgram('pkg-config') },
  'cmake --install',
  () => {
    const prefix = join(createTestDirectory(), 'moved here');
    beforeAll(async () => {
      const build = createTestDirectory();
      await shell(
        build,
        `cmake "${library}"; cmake --build . --parallel 2; cmake --install . --prefix installed`,
      );
      renameSync(join(build, 'installed'), prefix);
    });

    test('gives a package for find_package', async () => {
      const app = await usingHeaders('large', {
        'CMakeLists.txt': `cmake_minimum_required(VERSION 4.4)
        project(app C)
        find_package(curve9767 ${manifest.version} REQUIRED)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE curve9767::curve9767)`,
      });
      const line = `cmake -B b "-DCMAKE_PREFIX_PATH=${prefix}" >&2; cmake --build b >&2; b/app; echo ran`;
      expect(await shell(app, line)).toBe('ran\n');
    });

    test('gives a file for pkg-config', async () => {
      const app = await usingHeaders('large');
      symlinkSync(prefix, join(app, 'prefix'));
      const file = readdirSync(prefix, { recursive: true }).find((name) => name.endsWith('.pc'));
      const env = { PKG_CONFIG_PATH: dirname(join(app, 'prefix', file)) };
      const line =
        'cc -Wall -Werror main.c $(pkg-config --cflags --libs curve9767); ./a.out; pkg-config --modversion curve9767';
      expect(await shell(app, line, { env })).toBe(`${manifest.version}\n`);
    });
  },
);

/** Zephyr itself is not to be had, so these do what its documentation says of its functions. */
const ZEPHYR = `cmake_minimum_required(VERSION 4.4)
project(app C ASM)
file(STRINGS .config settings REGEX "=y$")
foreach(setting IN LISTS settings)
  string(REPLACE "=y" "" name "\${setting}")
  set(\${name} y)
endforeach()
add_library(zephyr_interface INTERFACE)
macro(zephyr_library_named name)
  set(current \${name})
  add_library(\${name} STATIC)
  target_link_libraries(\${name} PUBLIC zephyr_interface)
endmacro()
function(zephyr_library_sources)
  target_sources(\${current} PRIVATE \${ARGV})
endfunction()
function(zephyr_library_compile_options)
  target_compile_options(\${current} PRIVATE \${ARGV})
endfunction()
function(zephyr_include_directories)
  target_include_directories(zephyr_interface INTERFACE \${ARGV})
endfunction()
function(zephyr_compile_definitions)
  target_compile_definitions(zephyr_interface INTERFACE \${ARGV})
endfunction()
add_subdirectory(\${MODULE} module)
add_executable(app main.c)
target_link_libraries(app curve9767)`;

describeWith({ ...forArm, ...pinnedTools('platformio') }, 'the module for Zephyr', () => {
  test.each([
    ['medium', ''],
    ['small', 'CONFIG_CURVE9767_TABLE_SMALL=y\nCONFIG_CURVE9767_COMPACT=y'],
  ])("builds with the %s table, and takes the command's tables", async (table, choice) => {
    const settings = readFileSync(join(library, 'zephyr/module.yml'), 'utf8');
    const [cmake, kconfig] = ['cmake', 'kconfig'].map((key) =>
      join(library, new RegExp(`^  ${key}: (.*)`, 'm').exec(settings)[1]),
    );
    const app = await usingHeaders(table, {
      'prj.conf': `CONFIG_CURVE9767=y\n${choice}\n`,
      'CMakeLists.txt': ZEPHYR,
      'chip.cmake': TOOLCHAIN,
    });
    const line = `python3 -m defconfig --kconfig "${kconfig}" prj.conf
      cmake -B b --toolchain chip.cmake "-DMODULE=${cmake}"; cmake --build b --parallel 2`;
    await shell(app, line, { env: { PYTHONPATH: toolPath('platformio', '.') } });
    expect(await statusOf(join(app, 'b/app'))).toBe(0);
    await expectKernels(join(app, 'b/app'), choice.includes('COMPACT'));
  });
});

describeWith({ ...forArm, ...pinnedTools('platformio') }, 'PlatformIO', () => {
  test('builds a compact bootloader, on a platform that has only the compiler', async () => {
    const tools = toolPath('platformio', '.');
    const app = write(createTestDirectory(), {
      'platformio.ini': `[env:chip]\nplatform = chip\nlib_deps = symlink://${library}\nbuild_flags = -DCURVE9767_COMPACT\n`,
      'src/main.c': BOOTLOADER,
      'src/release_key.h': inProject('release_key.h'),
      'core/platforms/chip/platform.json': JSON.stringify({
        name: 'chip',
        title: 'chip',
        description: '',
        version: '1.0.0',
      }),
      'core/platforms/chip/builder/main.py': `env = DefaultEnvironment()
env.Replace(CC="arm-none-eabi-gcc", AS="arm-none-eabi-as", AR="arm-none-eabi-ar", RANLIB="arm-none-eabi-ranlib")
env.Append(CCFLAGS="${CORE} -Og".split(), ASPPFLAGS="${CORE}".split(), LINKFLAGS="${CORE} ${LINK}".split())
Default(env.BuildProgram())
`,
    });
    // It would fetch SCons from its registry, so that is put where it looks.
    const scons = /"tool-scons": "~(.*?)"/.exec(
      readFileSync(join(tools, 'platformio/dependencies.py'), 'utf8'),
    )[1];
    const about = { name: 'tool-scons', version: scons };
    write(join(app, 'core/packages/tool-scons'), {
      'package.json': JSON.stringify(about),
      '.piopm': JSON.stringify({
        type: 'tool',
        ...about,
        spec: { owner: 'platformio', name: about.name },
      }),
      'scons.py': 'import SCons.Script\nSCons.Script.main()\n',
    });
    write(app, {
      'core/appstate.json': JSON.stringify({
        last_check: { platformio_upgrade: Date.now() / 1000, prune_system: Date.now() / 1000 },
      }),
    });
    const env = {
      PYTHONPATH: tools,
      PLATFORMIO_CORE_DIR: join(app, 'core'),
      PLATFORMIO_SETTING_ENABLE_TELEMETRY: 'no',
    };
    await shell(app, 'python3 -m platformio run', { env });
    await expectBootloader(join(app, '.pio/build/chip/program'), undefined, true);
  });
});

describeWith({ ...forArm, ...debianProgram('arduino-builder') }, 'Arduino', () => {
  test.each(['default', 'compact'])('builds a %s bootloader as a sketch', async (build) => {
    const compile = (compiler, more = '') =>
      `${compiler} ${CORE} -Os -ffunction-sections -fdata-sections ${more} {includes} "{source_file}" -o`;
    const recipes = {
      'c.o': `${compile('arm-none-eabi-gcc', '-c')} "{object_file}"`,
      'S.o': `${compile('arm-none-eabi-gcc', '-c -x assembler-with-cpp')} "{object_file}"`,
      'cpp.o': `${compile('arm-none-eabi-g++', '-c -fno-exceptions')} "{object_file}"`,
      ar: 'arm-none-eabi-ar rcs "{archive_file_path}" "{object_file}"',
      'c.combine': `arm-none-eabi-gcc ${CORE} ${LINK} {object_files} -o "{build.path}/sketch.elf"`,
    };
    const app = write(createTestDirectory(), {
      'sketch/sketch.ino': BOOTLOADER,
      'sketch/release_key.h': inProject('release_key.h'),
      'hardware/test/chip/boards.txt':
        'chip.name=chip\nchip.build.core=bare\nchip.build.board=CHIP\n',
      'hardware/test/chip/cores/bare/Arduino.h': '',
      'hardware/test/chip/platform.txt': [
        'name=chip\nversion=1.0.0',
        `recipe.preproc.macros=${compile('arm-none-eabi-g++', '-w -x c++ -E -CC')} "{preprocessed_file_path}"`,
        ...Object.entries(recipes).map(([name, line]) => `recipe.${name}.pattern=${line}`),
      ].join('\n'),
      'build/.keep': '',
    });
    cpSync(library, join(app, 'libraries/curve9767'), { recursive: true });
    if (build === 'compact') {
      write(app, { 'libraries/curve9767/src/curve9767_config.h': '#define CURVE9767_COMPACT\n' });
    }
    await shell(
      app,
      `arduino-builder -hardware /usr/share/arduino-builder -hardware hardware -tools /usr/share/arduino-builder -libraries libraries -fqbn test:chip:chip -build-path "$PWD/build" sketch/sketch.ino`,
    );
    await expectBootloader(join(app, 'build/sketch.elf'), undefined, build === 'compact');
  });
});
