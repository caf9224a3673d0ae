/** The taxonomy. */
import type { Edited, Tag } from '../../contract/annotations.ts';
import { UserError } from '../../contract/errors.ts';
import { listTags, nextTagId, taggingSlots, type StoredTag } from '../../store/annotations.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { edit, type Editor } from './history.ts';
import { tagSlot } from './slots.ts';

function putTag(editor: Editor, { id, name, description, position }: StoredTag): void {
  editor.set(tagSlot(id), JSON.stringify({ name, description, position }));
}

function tagWithId(tags: StoredTag[], id: number): StoredTag {
  const tag = tags.find((other) => other.id === id);
  if (!tag) throw new UserError('not-found', 'That tag is no longer in the workspace.');
  return tag;
}

/** Adds the tag when the taxonomy lacks it. */
export function ensureTag(editor: Editor, name: string, description?: string): StoredTag {
  const tags = listTags(editor.db);
  const known = tags.find((tag) => tag.name === name);
  const tag = known ?? { id: nextTagId(editor.db), name, description: '', position: (tags.at(-1)?.position ?? 0) + 1 };
  tag.description = description ?? tag.description;
  putTag(editor, tag);
  return tag;
}

export function saveTag(workspace: Workspace, input: { id?: number; name: string; description?: string }): Tag {
  const { id, name, description } = input;
  edit(workspace, (editor) => {
    if (id === undefined) return `Save the tag ${ensureTag(editor, name, description).name}`;
    const tags = listTags(editor.db);
    if (tags.some((tag) => tag.name === name && tag.id !== id)) {
      throw new UserError('conflict', `A tag named "${name}" exists already.`);
    }
    const tag = tagWithId(tags, id);
    putTag(editor, { ...tag, name, description: description ?? tag.description });
    return `Edit the tag ${name}`;
  });
  return listTags(workspace.db).find((tag) => tag.name === name)!;
}

export function moveTag(workspace: Workspace, input: { id: number; direction: 'earlier' | 'later' }): Edited {
  return edit(workspace, (editor) => {
    const tags = listTags(editor.db);
    const tag = tagWithId(tags, input.id);
    const neighbour = tags[tags.indexOf(tag) + (input.direction === 'earlier' ? -1 : 1)];
    if (neighbour) {
      putTag(editor, { ...tag, position: neighbour.position });
      putTag(editor, { ...neighbour, position: tag.position });
    }
    return `Move the tag ${tag.name}`;
  });
}

export function removeTag(workspace: Workspace, { id }: { id: number }): Edited {
  return edit(workspace, (editor) => {
    const { name } = tagWithId(listTags(editor.db), id);
    for (const slot of taggingSlots(editor.db, id)) editor.set(slot, null);
    editor.set(tagSlot(id), null);
    return `Delete the tag ${name}`;
  });
}
