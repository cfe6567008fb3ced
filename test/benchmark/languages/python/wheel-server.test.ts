import { expect, test } from 'vitest';
import { withWheelServer } from '../../../../src/benchmark/languages/python/wheel-server.ts';
import { Folder } from '../../../support/folder.ts';

const WHEEL = 'demo-1.0+local-py3-none-any.whl';

function offering(content) {
  const path = new Folder({ wheel: content }).path('wheel');
  const wheel = { filename: WHEEL, requiresPython: '>=3.8', isYanked: false, fetch: async () => path };
  return async (name) => (name === 'demo' ? [wheel] : []);
}

async function get(url, range) {
  const response = await fetch(url, { headers: range && { range: `bytes=${range}` } });
  return `${response.status} ${await response.text()}`;
}

test('lists wheels, and serves each whole or in part, only under its secret path', () =>
  withWheelServer(offering('0123456789'), async (url) => {
    const { files } = await (await fetch(`${url}demo/`)).json();
    expect(files).toMatchObject([{ filename: WHEEL, 'requires-python': '>=3.8', yanked: false }]);
    const wheel = new URL(files[0].url, `${url}demo/`);
    expect([await get(wheel), await get(wheel, '7-99'), await get(wheel, '10-99')]).toEqual([
      '200 0123456789',
      '206 789',
      '416 ',
    ]);
    for (const path of ['other/', 'demo/other.whl', '/guess/demo/']) expect(await get(new URL(path, url))).toBe('404 ');
    expect(await get(new URL('/%', url))).toBe('400 ');
  }));

test('serves an empty file', async () => {
  expect(await withWheelServer(offering(''), (url) => get(`${url}demo/${WHEEL}`))).toBe('200 ');
});

test("throws the index's error once the job has ended, in place of the job's own", async () => {
  const failing = () => Promise.reject(new Error('the index is down'));
  await expect(withWheelServer(failing, (url) => get(`${url}demo/`))).rejects.toThrow('the index is down');
  const givesUp = (url) => get(`${url}demo/`).then(() => Promise.reject(new Error('cannot be resolved')));
  await expect(withWheelServer(failing, givesUp)).rejects.toThrow('the index is down');
});
