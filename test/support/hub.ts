import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { atEnd } from './workspace.ts';

export const COMMIT = 'c0ffee'.padEnd(40, '0');

export async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const filesOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));

/**
 * A hub on this machine, with `repositories[name][file]` as its bytes. Like the real one, it sends weights
 * on to a storage server of another origin. `faults` makes it misbehave, and `requests` lists what both were asked.
 */
export async function startHub(repositories) {
  const hub = { url: '', requests: [], faults: {} };

  const find = (request, server) => {
    const { authorization, range } = request.headers;
    const [, name, file] = /^\/(.+)\/resolve\/[^/]+\/(.+)$/.exec(request.url);
    hub.requests.push({ server, method: request.method, file, authorization, range });
    return { repository: repositories[name], file, bytes: repositories[name]?.[file] };
  };

  const storage = await serve((request, response) => {
    const { bytes } = find(request, 'storage');
    const { breakAfter, ignoreRange, damage } = hub.faults;
    const from = ignoreRange ? 0 : Number(/\d+/.exec(request.headers.range ?? '0')[0]);
    const body = Buffer.from(bytes.subarray(from));
    if (damage) body[body.length - 1] ^= 1;
    response.writeHead(from ? 206 : 200, { 'content-length': body.length });
    if (breakAfter) response.write(body.subarray(0, breakAfter), () => response.socket.end());
    else response.end(body);
  });

  hub.url = await serve((request, response) => {
    const { repository, file, bytes } = find(request, 'hub');
    if (request.headers.authorization === 'Bearer hf_expired') return response.writeHead(401).end();
    if (!repository) return response.writeHead(401, { 'x-error-code': 'RepoNotFound' }).end();
    if (!bytes) return response.writeHead(404, { 'x-error-code': 'EntryNotFound' }).end();
    const headers = { 'x-repo-commit': COMMIT, ...hub.faults.headers };
    if (file.endsWith('.safetensors')) {
      const etag = `"${createHash('sha256').update(bytes).digest('hex')}"`;
      return response.writeHead(302, { 'x-linked-etag': etag, location: storage + request.url, ...headers }).end();
    }
    const etag = `"${createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')}"`;
    response.writeHead(200, { etag, ...headers }).end(bytes);
  });
  return hub;
}
