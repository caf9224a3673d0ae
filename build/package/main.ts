/** `npm run package`: the installable app for this machine's platform, in dist/. */
import { join } from 'node:path';
import { build } from 'electron-builder';
import { appRoot } from '../../src-main/paths.ts';
import { ensureBundle } from '../setup/bundle.ts';
import { ensureElectron } from '../setup/electron.ts';
import { ensureTensorFlow } from '../setup/tensorflow.ts';
import { hasTool } from '../setup/tools.ts';
import { config } from './config.ts';
import { wrapForLinux } from './linux.ts';

const isLinux = process.platform === 'linux';
if (isLinux && !hasTool('dpkg-deb')) {
  console.error('error: Packaging needs dpkg-deb. On Fedora:\n  sudo dnf install dpkg');
  process.exit(1);
}

await ensureElectron();
if (isLinux) await ensureTensorFlow();
ensureBundle();
const built = await build({ projectDir: appRoot, config });
console.log((isLinux ? wrapForLinux(join(appRoot, 'dist')) : built).join('\n'));
