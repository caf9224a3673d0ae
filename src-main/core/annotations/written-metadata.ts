import { spell, spellFields } from '../../domain/metadata.ts';
import type { RawFields } from '../../domain/types.ts';
import { metaFields, MetaWriter, shrinkField, storedTexts } from '../../store/metadata.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Gives a new question its metadata, in a transaction. Each field is written anew, since one value can change its type. */
export function addMetadata({ db, owner }: Workspace, datasetId: number, questionId: number, meta: RawFields): void {
  const values = spellFields(meta);
  const earlier = metaFields(db, datasetId).filter(({ name }) => values.has(name));
  const writer = new MetaWriter(db, datasetId, owner.id);
  for (const { id, name } of earlier) {
    for (const [otherId, text] of storedTexts(db, id)) writer.add(otherId, name, spell(text)!);
  }
  for (const [name, value] of values) writer.add(questionId, name, value);
  writer.show();
  for (const { id } of earlier) while (!shrinkField(db, id));
}
