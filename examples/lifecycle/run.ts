/** `npm run lifecycle` takes an emulated device with 32 KB of flash through its updates. */
import { schnorr } from 'curve9767';
import { image } from 'curve9767/image';
import { inRepository } from '../../native/firmware/toolchain.ts';
import { command } from '../command.ts';
import { createBuilder, FLASH_BYTES } from './build.ts';
import { Device } from './device.ts';

/** The number of flash operations after which the example cuts the power. */
const POWER_CUT_WRITE_COUNT = 1000;

await command(async () => {
  const [releaseKey, nextKey] = [schnorr.keygen(), schnorr.keygen()];
  const builder = createBuilder(inRepository('.cache/m0/lifecycle'));
  const bootloader = builder.buildBootloader([releaseKey.publicKey, nextKey.publicKey]);
  const [payload1, payload2] = [builder.buildApplication(1), builder.buildApplication(2)];
  const product = 'thermometer';
  const version1 = image.sign(payload1, releaseKey.secretKey, { product, version: 1 });
  const version2 = image.sign(payload2, nextKey.secretKey, { product, version: 2 });
  const forged = version2.with(-1, (version2.at(-1) as number) ^ 1);
  const foreign = image.sign(payload2, nextKey.secretKey, { product: 'door lock', version: 3 });
  console.log(
    `Flash: a bootloader of ${bootloader.length} and an image of ${version1.length}, in ${FLASH_BYTES} bytes`,
  );

  const device = new Device(bootloader);
  function offerUpdate(description: string, update: Uint8Array): void {
    device.boot({ isButtonPressed: true });
    console.log(`${description}: ${device.sendUpdate(update)}`);
  }
  function printBoot(): void {
    if (device.boot() === 'bootloader') {
      console.log('  Boot: no valid image, waiting for an update');
      return;
    }
    const { bootCount, version, celsius } = device.receiveReading();
    console.log(`  Boot ${bootCount}: version ${version} seals ${celsius.toFixed(1)} °C`);
  }

  offerUpdate('Version 1', version1);
  printBoot();

  let writeCount = 0;
  device.hardware.flashController.onWrite = () => {
    if (++writeCount === POWER_CUT_WRITE_COUNT) device.cutPower();
    return true;
  };
  offerUpdate('Version 2', version2);
  printBoot();
  offerUpdate('Version 2 again', version2);
  printBoot();

  offerUpdate('A forged image', forged);
  offerUpdate('An older image', version1);
  offerUpdate("Another product's image", foreign);
  printBoot();
});
