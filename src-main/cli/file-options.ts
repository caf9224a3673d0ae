/** The options that say how to read a user's file. */
import { Option } from 'commander';

export const encodingOption = (): Option =>
  new Option('--encoding <name>', 'of text that is neither UTF-8 nor marked as UTF-16, such as windows-1252');
