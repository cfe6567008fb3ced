import { expect, test } from 'vitest';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { citing, MIT } from '../../support/upstream.ts';

test('a licence text that is edited together with its hash in the index is an error, and is restored', async () => {
  const { folder, build } = citing({ LICENSE: MIT });
  await build();
  const before = folder.contents();
  const [copy] = folder.texts();
  const edited = MIT.replace('The Widget project', 'Someone Else');
  const edit = () =>
    folder
      .write({ [copy]: edited })
      .replace('licenses/index.json', sha256(MIT), sha256(edited))
      .replace('ATTRIBUTION.md', 'The Widget project', 'Someone Else');

  expect(await edit().json('check')).toMatchObject({
    exit: 1,
    findings: expect.arrayContaining([expect.objectContaining({ code: 'drift', file: copy })]),
  });
  expect((await folder.json('build', '--offline')).codes).toEqual(['license-unfetched']);
  await build();
  expect(folder.contents()).toEqual(before);

  folder.commit();
  await edit().ok('build', '--offline');
  expect(folder.contents()).toEqual(before);
});
