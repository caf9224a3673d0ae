/** The options that say how to read a user's file. */
import { text as readAll } from 'node:stream/consumers';
import { InvalidArgumentError, Option } from 'commander';
import type { ColumnMapping, ColumnRole } from '../contract/formats.ts';
import { Source } from '../formats/source.ts';

export const encodingOption = (): Option =>
  new Option('--encoding <name>', 'of text that is neither UTF-8 nor marked as UTF-16, such as windows-1252');

export async function readTextFile(path: string, encoding: string | undefined): Promise<string> {
  const source = await Source.open(path, undefined, encoding);
  return readAll(source.text());
}

function columnMapping(value: string, roles: readonly ColumnRole[]): ColumnMapping {
  const pairs = value.split(/,(?=\s*\w+\s*=)/).map((pair) => {
    const [, name = '', header = ''] = /^\s*(\w+)\s*=(.*)$/s.exec(pair) ?? [];
    const role = roles.find((role) => role === name.toLowerCase().replace(/^context$/, 'passage'));
    if (!role) throw new InvalidArgumentError(`Write role=header, with a role of: ${roles.join(', ')}.`);
    return [role, header.trim() || null];
  });
  return Object.fromEntries(pairs);
}

export const columnsOption = (roles: readonly ColumnRole[]): Option =>
  new Option(
    '--columns <role=header,...>',
    `a table's columns, or nested fields by path; roles: ${roles.join(', ')}`,
  ).argParser((value) => columnMapping(value, roles));
