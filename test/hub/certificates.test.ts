import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { atEnd, root, tempFolder } from '../support/workspace.ts';

test("the packaged app's downloads trust NODE_EXTRA_CA_CERTS and the system, and nothing else", async ({ skip }) => {
  const folder = tempFolder();
  const at = (name) => join(folder, name);
  const make =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=lab -addext subjectAltName=IP:127.0.0.1';
  skip(
    process.platform !== 'linux' || spawnSync('openssl', make.split(' '), { cwd: folder }).status !== 0,
    'needs Linux and openssl',
  );
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(at(name), 'utf8'));
  writeFileSync(at('bundle'), `${rootCertificates[0]}\n# The lab\n${cert}`);
  const server = createServer({ key, cert }, (_request, response) => response.end('trusted')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  atEnd(() => server.close().closeAllConnections());

  writeFileSync(
    at('fetch.mjs'),
    `import { request } from ${JSON.stringify(join(root, 'src-main/hub/request.ts'))};
    const asked = request('https://127.0.0.1:${server.address().port}', {});
    console.log(await asked.then((response) => response.text(), (error) => error.message));`,
  );
  copyFileSync(join(root, 'build/package/spanwise'), at('spanwise'));
  // As Electron does when NODE_OPTIONS is fused off.
  const app = `#!/bin/sh\nunset NODE_EXTRA_CA_CERTS\nexec '${process.execPath}' fetch.mjs`;
  writeFileSync(at('spanwise-app'), app, { mode: 0o755 });
  const launch = async (variables) => {
    const env = { PATH: process.env.PATH, ...variables };
    return (await promisify(execFile)('sh', [at('spanwise')], { cwd: folder, env })).stdout.trim();
  };

  expect(await launch({ NODE_EXTRA_CA_CERTS: at('bundle') })).toBe('trusted');
  expect(await launch({ SSL_CERT_FILE: at('bundle'), NODE_EXTRA_CA_CERTS: at('absent') })).toBe('trusted');
  expect(await launch({})).toContain('SELF_SIGNED');
});
